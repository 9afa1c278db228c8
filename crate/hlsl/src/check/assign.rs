//! Assignments, and what can be assigned.

use super::{Checker, Value};
use crate::types::{Kind, Ty};
use shaderscope_ir::{Op, Span};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::{BinaryOperator, ExpressionKind, Storage};

/// What HLSL can assign to, though it is no place in the tree. Its expression only reads it.
#[derive(Clone)]
pub enum Indirect {
    /// A swizzle of a matrix that spans several rows.
    Cells(Vec<Value>),
    Texel {
        image: Value,
        coordinate: Value,
    },
    Bits {
        word: Value,
        first: Value,
        count: Value,
    },
    /// Some lanes of another of these.
    Lanes(Value, Vec<u8>),
}

impl Checker<'_> {
    pub(super) fn note_lanes(&mut self, part: Value, whole: Value, lanes: &[u8]) {
        if self.indirect.contains_key(&whole.id) && !has_repeats(lanes) {
            self.indirect
                .insert(part.id, Indirect::Lanes(whole, lanes.to_vec()));
        }
    }

    /// Where the variable lives that `place` is a part of.
    pub(super) fn storage_of(&self, place: Value) -> Option<Storage> {
        match self.tree[self.tree.path(place.id).last()?].kind {
            ExpressionKind::Variable(id) => Some(self.tree[id].storage),
            ExpressionKind::Dereference(pointer) => {
                Some(self.tree.types.as_pointer(self.tree[pointer].ty)?.storage)
            }
            _ => None,
        }
    }

    pub(super) fn read_only_reason(&self, place: Value) -> Option<String> {
        match self.indirect.get(&place.id) {
            Some(Indirect::Texel { .. }) => return None,
            Some(Indirect::Cells(cells)) => return self.read_only_reason(cells[0]),
            Some(&Indirect::Bits { word: whole, .. } | &Indirect::Lanes(whole, _)) => {
                return self.read_only_reason(whole);
            }
            None => {}
        }
        for part in self.tree.path(place.id) {
            match self.tree[part].kind {
                ExpressionKind::Swizzle(_, ref lanes) if has_repeats(lanes) => {
                    return Some("the swizzle has a component twice".into());
                }
                ExpressionKind::Variable(id) => {
                    let variable = &self.tree[id];
                    let name = self.text(variable.name);
                    return match variable.storage {
                        Storage::Uniform => {
                            Some("a global is a uniform unless it is `static`".into())
                        }
                        _ if variable.attributes.memory.is_read_only => {
                            Some(format!("`{name}` can only be read"))
                        }
                        _ if variable.attributes.is_constant => {
                            Some(format!("`{name}` is `const`"))
                        }
                        _ => None,
                    };
                }
                ExpressionKind::Dereference(pointer) => {
                    let can_write = self
                        .tree
                        .types
                        .as_pointer(self.tree[pointer].ty)
                        .is_some_and(|pointer| pointer.can_write);
                    return if can_write {
                        None
                    } else {
                        Some("the buffer can only be read".into())
                    };
                }
                _ => {}
            }
        }
        Some("it is not a variable".into())
    }

    pub(super) fn check_writable(&mut self, place: Value) -> bool {
        if place.ty == Ty::Error {
            return false;
        } else if self.types.has_objects(place.ty) {
            self.unsupported(
                place.span,
                "assigning to a resource; give it its value where it is declared",
            );
            return false;
        }
        let Some(reason) = self.read_only_reason(place) else {
            return true;
        };
        if matches!(
            self.tree[place.id].kind,
            ExpressionKind::Assign {
                gives_old: false,
                ..
            }
        ) {
            self.unsupported(place.span, "assigning to the result of an assignment");
        } else if self
            .tree
            .path(place.id)
            .any(|part| part != place.id && self.indirect.contains_key(&part))
        {
            self.unsupported(
                place.span,
                "assigning to a computed component of a texel or of a matrix swizzle",
            );
        } else {
            self.report
                .error(place.span, format!("this cannot be assigned: {reason}"));
        }
        false
    }

    /// The same target, fit to be both read and written. It may hold values.
    pub(super) fn stabilize(&mut self, target: Value) -> Value {
        if !self.indirect.contains_key(&target.id) {
            self.pin(target)
        } else if self.has_effects(target) {
            self.unsupported(target.span, "side effects in the index of a texel, a bit field or a matrix swizzle that is changed")
        } else {
            target
        }
    }

    pub(super) fn assign(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Value,
        value: Value,
        span: Span,
    ) -> Value {
        if !self.check_writable(target) || value.ty == Ty::Error {
            return self.poison(span);
        }
        match operator {
            None => self.store(target, value, span),
            Some(operator) if matches!(target.ty, Ty::Record(_)) => {
                let symbol = operator.text();
                let message = format!("a struct has no `{symbol}=`: write `a = a {symbol} b`");
                self.fail(span, message)
            }
            Some(operator) => self.update(operator, target, value, false, span),
        }
    }

    pub(super) fn step(
        &mut self,
        operator: BinaryOperator,
        target: Value,
        gives_old: bool,
        span: Span,
    ) -> Value {
        if !self.check_writable(target) {
            return self.poison(span);
        } else if target
            .ty
            .numeric()
            .is_none_or(|numeric| numeric.kind == Kind::Bool)
        {
            return self.fail(
                span,
                format!(
                    "`{}` cannot be counted up or down",
                    self.types.name(target.ty)
                ),
            );
        }
        let one = self.integer(Kind::LiteralInt, 1, span);
        self.update(operator, target, one, gives_old, span)
    }

    fn update(
        &mut self,
        operator: BinaryOperator,
        target: Value,
        value: Value,
        gives_old: bool,
        span: Span,
    ) -> Value {
        if let (Some(left), Some(right)) = (target.ty.numeric(), value.ty.numeric())
            && matches!(
                operator,
                BinaryOperator::Add
                    | BinaryOperator::Subtract
                    | BinaryOperator::Multiply
                    | BinaryOperator::Divide
            )
            && left.kind != Kind::Bool
            && left.kind.common(right.kind) == left.kind
            && !left.form.is_grid()
            && !self.indirect.contains_key(&target.id)
        {
            let value = self.convert(value, target.ty);
            let kind = ExpressionKind::Assign {
                operator: Some(operator),
                target: target.id,
                value: value.id,
                gives_old,
            };
            return self.add(kind, target.ty, span);
        }
        self.holding(|checker| {
            let value = checker.hold(value);
            let target = checker.stabilize(target);
            let old = checker.hold(target);
            let new = checker.binary(operator, old, value, span);
            let stored = checker.store(target, new, span);
            if gives_old {
                checker.sequence(&[stored, old], span)
            } else {
                stored
            }
        })
    }

    /// Converts `value` and stores it in `target`, which can be written.
    pub(super) fn store(&mut self, target: Value, value: Value, span: Span) -> Value {
        let value = self.convert(value, target.ty);
        let Some(indirect) = self.indirect.get(&target.id).cloned() else {
            let kind = ExpressionKind::Assign {
                operator: None,
                target: target.id,
                value: value.id,
                gives_old: false,
            };
            return self.add(kind, target.ty, span);
        };
        self.holding(|checker| {
            let value = checker.hold(value);
            if !matches!(indirect, Indirect::Texel { .. })
                && checker.stabilize(target).ty == Ty::Error
                || value.ty == Ty::Error
            {
                return checker.poison(span);
            }
            let mut steps = Vec::new();
            match indirect {
                Indirect::Texel { image, coordinate } => {
                    steps.push(checker.write_texel(image, coordinate, value, span))
                }
                Indirect::Cells(cells) => {
                    for (cell, lane) in cells.into_iter().zip(checker.leaves(value)) {
                        steps.push(checker.store(cell, lane, span));
                    }
                }
                Indirect::Bits { word, first, count } => {
                    let bits = checker.cast(value, Ty::UINT);
                    let merged = checker.built_in(
                        "bit field",
                        Intrinsic::Plain(Op::BitFieldInsert),
                        &[word, bits, first, count],
                        Ty::UINT,
                        span,
                    );
                    steps.push(checker.store(word, merged, span));
                    // The value of the assignment is what fits in the field.
                    return checker.sequence(&[steps[0], target], span);
                }
                Indirect::Lanes(whole, lanes) => {
                    let copy = checker.temporary(whole);
                    let part = checker.swizzle(copy, &lanes, span);
                    steps.push(checker.store(part, value, span));
                    steps.push(checker.store(whole, copy, span));
                }
            }
            steps.push(value);
            checker.sequence(&steps, span)
        })
    }

    /// Stores what an intrinsic gives in an `out` argument.
    pub(super) fn store_result(&mut self, target: Value, value: Value) -> Value {
        if self.check_writable(target) {
            self.store(target, value, target.span)
        } else {
            self.poison(target.span)
        }
    }
}

fn has_repeats(lanes: &[u8]) -> bool {
    (1..lanes.len()).any(|position| lanes[..position].contains(&lanes[position]))
}
