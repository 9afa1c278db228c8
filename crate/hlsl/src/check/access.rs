//! Members, swizzles and indexes.

use super::assign::Indirect;
use super::choice::Choice;
use super::scope::{Entity, Field, Found};
use super::{Checker, Value};
use crate::syntax::{Expression, ExpressionKind as Written, Path, Word};
use crate::types::{Class, Form, Kind, Numeric, Ty};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::ExpressionKind;

use shaderscope_tree::report::suggest;

/// The rows and columns that a swizzle such as `_m00_m11` or `_11_22` chooses.
fn cells(name: &str) -> Option<Vec<(u8, u8)>> {
    let counts_from_zero = name.starts_with("_m");
    let cell = |text: &str| match (text.as_bytes(), counts_from_zero) {
        (&[b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'], true) => {
            Some((row - b'0', column - b'0'))
        }
        (&[row @ b'1'..=b'4', column @ b'1'..=b'4'], false) => Some((row - b'1', column - b'1')),
        _ => None,
    };
    name.strip_prefix('_')?.split('_').map(cell).collect()
}

fn lanes(name: &str) -> Option<Vec<u8>> {
    ["xyzw", "rgba"].into_iter().find_map(|set| {
        name.chars()
            .map(|letter| Some(set.find(letter)? as u8))
            .collect()
    })
}

impl<'a> Checker<'a> {
    /// What `whole.path` names, if `whole` is a struct.
    pub(super) fn member_entity(&mut self, whole: Value, path: &'a Path) -> Found {
        let Ty::Record(id) = whole.ty else {
            return Found::Nothing;
        };
        if !path.holders.is_empty() {
            return self.resolve(path);
        }
        let word = path.last.word;
        let space = self.record_spaces.get(&id).copied();
        if let Some(entry) = space.and_then(|space| self.entry_in(space, word.name)) {
            if !matches!(entry.entity, Entity::Functions(_)) {
                self.depend_on(entry.unit);
            }
            return Found::Entity(entry.entity);
        }
        let name = self.text(word.name);
        let error = Diagnostic::error(
            word.span,
            format!("`{}` has no member `{name}`", self.types.name(whole.ty)),
        );
        let members = self.types.records[id]
            .parts
            .iter()
            .map(|part| self.text(part.word.name));
        let error = if self.report.has_room() {
            suggest(error, name, members)
        } else {
            error
        };
        self.report.add(error);
        Found::Failed
    }

    pub(super) fn member(&mut self, whole: Value, path: &'a Path, span: Span) -> Value {
        let word = path.last.word;
        match (self.member_entity(whole, path), self.underlying(whole.ty)) {
            (Found::Entity(Entity::Field(field)), _) => self.field(whole, field, span),
            (Found::Entity(_), _) if self.has_effects(whole) => {
                self.unsupported(span, "a static member of a value that has side effects")
            }
            (Found::Entity(entity), _) => self.entity_value(entity, word, span),
            (Found::Failed, _) | (_, Ty::Error) => self.poison(span),
            (
                _,
                Ty::Numeric(Numeric {
                    kind,
                    form: Form::Matrix(rows, columns),
                }),
            ) => self.matrix_swizzle(whole, kind, (rows, columns), word, span),
            (_, Ty::Numeric(numeric)) => match lanes(self.text(word.name)) {
                Some(lanes)
                    if lanes.len() <= 4
                        && lanes.iter().all(|&lane| lane < numeric.form.count()) =>
                {
                    self.swizzle(
                        Value {
                            ty: Ty::Numeric(numeric),
                            ..whole
                        },
                        &lanes,
                        span,
                    )
                }
                _ => self.no_member(whole, word),
            },
            _ => self.no_member(whole, word),
        }
    }

    fn no_member(&mut self, whole: Value, word: Word) -> Value {
        self.fail(
            word.span,
            format!(
                "`{}` has no member `{}`",
                self.types.name(whole.ty),
                self.text(word.name)
            ),
        )
    }

    pub(super) fn field(&mut self, whole: Value, field: Field, span: Span) -> Value {
        let owner = self.convert(whole, Ty::Record(field.record));
        if owner.ty == Ty::Error || field.ty == Ty::Error || !self.is_complete(owner.ty, span) {
            return self.poison(span);
        }
        let word = self.part(Value { span, ..owner }, field.position);
        match field.bits {
            Some(bits) => self.read_bits(word, bits, field.ty),
            None => word,
        }
    }

    fn matrix_swizzle(
        &mut self,
        whole: Value,
        kind: Kind,
        size: (u8, u8),
        word: Word,
        span: Span,
    ) -> Value {
        let fits = |cells: &Vec<(u8, u8)>| {
            cells.len() <= 4 && cells.iter().all(|cell| cell.0 < size.0 && cell.1 < size.1)
        };
        let Some(cells) = cells(self.text(word.name)).filter(fits) else {
            return self.no_member(whole, word);
        };
        if cells.iter().all(|cell| cell.0 == cells[0].0) {
            let row = self.part(whole, cells[0].0.into());
            let lanes: Vec<u8> = cells.iter().map(|cell| cell.1).collect();
            return self.swizzle(row, &lanes, span);
        }
        let choose = |checker: &mut Self, matrix: Value| -> Vec<Value> {
            let mut chosen = Vec::new();
            for &(row, column) in &cells {
                let row = checker.part(matrix, row.into());
                chosen.push(checker.part(row, column.into()));
            }
            chosen
        };
        let value = self.holding(|checker| {
            let matrix = checker.share(whole);
            let chosen = choose(checker, matrix);
            checker.construct(Ty::lanes(kind, cells.len() as u8), &chosen, span)
        });
        if (1..cells.len()).all(|position| !cells[..position].contains(&cells[position])) {
            let places = choose(self, whole);
            self.indirect.insert(value.id, Indirect::Cells(places));
        }
        value
    }

    pub(super) fn written_index(
        &mut self,
        whole: &'a Expression,
        index: &'a Expression,
        span: Span,
    ) -> Value {
        // `image.mips[level][position]` and `image.sample[number][position]` are each one lookup.
        if let Written::Index(inner, level) = &*whole.kind
            && let Written::Member(owner, path) = &*inner.kind
            && matches!(self.text(path.last.word.name), "mips" | "sample")
        {
            let [owner, level, index] = [owner, level, index].map(|part| self.expression(part));
            if self.types.as_object(owner.ty).is_some() {
                return self.distribute(&[owner], span, &mut |checker, chosen| {
                    checker.texel(chosen[0], index, Some(level), None, span)
                });
            }
            let member = self.member(owner, path, inner.span);
            let element = self.index(member, level, whole.span);
            return self.index(element, index, span);
        }
        let [whole, index] = [whole, index].map(|part| self.expression(part));
        self.index(whole, index, span)
    }

    pub(super) fn index(&mut self, whole: Value, index: Value, span: Span) -> Value {
        if whole.ty == Ty::Error || index.ty == Ty::Error {
            return self.poison(span);
        } else if let Some(result) = self.call_operator("[]", whole, &[index], span) {
            return result;
        } else if let Some(choice) = self.choice_in(whole) {
            return self.by_options(&choice, span, &mut |checker, position| {
                checker.index(choice.options[position], index, span)
            });
        }
        let whole = if whole.ty.numeric().is_some() {
            self.settle(whole)
        } else {
            whole
        };
        let (element, length) = match (whole.ty, self.types.as_object(whole.ty)) {
            (Ty::Array(id), _) => self.types.arrays[id],
            (Ty::Numeric(numeric), _) if numeric.form != Form::Scalar => (
                self.types.part(whole.ty, 0),
                Some(self.types.part_count(whole.ty)),
            ),
            (_, Some(object)) if matches!(object.class, Class::InputPatch | Class::OutputPatch) => {
                (object.element, Some(object.count))
            }
            (_, Some(object)) if object.class == Class::Heap => return self.descriptor(index),
            (_, Some(object))
                if matches!(object.class, Class::Structured | Class::Texture(_))
                    && self.is_storage(object) =>
            {
                return self.buffer_element(whole, index, span);
            }
            (_, Some(object)) if matches!(object.class, Class::Texture(_)) => {
                return self.texel(whole, index, None, None, span);
            }
            _ => {
                return self.fail(
                    span,
                    format!("`{}` cannot be indexed", self.types.name(whole.ty)),
                );
            }
        };
        let index = self.as_index(index);
        if let Some(position) = self.as_integer(index) {
            if !(0..=i32::MAX.into()).contains(&position)
                || length.is_some_and(|length| position >= length.into())
            {
                let error = Diagnostic::error(
                    index.span,
                    format!(
                        "the index {position} is outside `{}`",
                        self.types.name(whole.ty)
                    ),
                );
                return self.refuse(error);
            } else if whole.ty.numeric().is_some() || self.bundles.contains_key(&whole.id) {
                return self.part(Value { span, ..whole }, position as u32);
            }
        }
        // Nothing in the tree can be indexed to reach the parts of these.
        let is_scattered = self.indirect.contains_key(&whole.id) && whole.ty.numeric().is_some();
        if self.bundles.contains_key(&whole.id) || (is_scattered && !self.has_effects(index)) {
            let choice = Choice {
                selector: Some(index),
                options: self.parts(whole),
            };
            return self.by_options(&choice, span, &mut |_, position| choice.options[position]);
        }
        if whole.ty.numeric().is_some() && length == Some(1) {
            let only = self.part(whole, 0);
            return if self.has_effects(index) {
                self.sequence(&[index, only], span)
            } else {
                only
            };
        }
        let Some(object) = self
            .types
            .as_object(element)
            .filter(|&object| self.is_buffer(object))
        else {
            return self.add(ExpressionKind::Index(whole.id, index.id), element, span);
        };
        // Each buffer of an array is a block, with its contents as the one member.
        let Some((block, _)) = self.tree.types.indexed(self.tree[whole.id].ty) else {
            return self.poison(span);
        };
        let id = self.add_lowered(ExpressionKind::Index(whole.id, index.id), block, span);
        let contents = self.buffer_contents(object);
        let id = self.add_lowered(ExpressionKind::Member(id, 0), contents, span);
        self.bound_object(Value {
            id,
            ty: element,
            span,
        })
    }

    /// An index as an `int` or a `uint`.
    pub(super) fn as_index(&mut self, index: Value) -> Value {
        let is_signed = self
            .underlying(index.ty)
            .numeric()
            .is_some_and(|numeric| numeric.kind.scalar().is_signed() || numeric.kind.is_float());
        if self.types.components(index.ty) > 1 {
            return self.fail(
                index.span,
                format!(
                    "an index must be one number, and this is `{}`",
                    self.types.name(index.ty)
                ),
            );
        }
        self.convert(index, if is_signed { Ty::INT } else { Ty::UINT })
    }
}
