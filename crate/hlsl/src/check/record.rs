//! Structs, classes and enums.

use super::Checker;
use super::bit_field::Bits;
use super::scope::{Entity, Field};
use crate::syntax::{self, Declaration, Variables, Word};
use crate::types::{Class, Enumeration, Form, Kind, Numeric, Part, Port, Record, RecordId, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::types::Member;

/// What messages call a struct that has no name.
pub const UNNAMED: &str = "unnamed";

/// A struct's parts so far.
pub struct Draft {
    id: RecordId,
    pub parts: Vec<Part>,
    members: Vec<Member>,
    fields: Vec<Field>,
    pub has_bit_fields: bool,
    /// The bits that are taken of the last part, if that is a word of bit fields.
    pub used_bits: Option<u32>,
}

impl<'a> Checker<'a> {
    pub(super) fn record(&mut self, written: &'a syntax::Record) -> Ty {
        let word = match &written.name {
            Some(segment) => segment.word,
            None => self.made_up_word("", written.span),
        };
        let id = match self.own_entry(word.name) {
            Some(entry)
                if written.members.is_none() && matches!(entry.entity, Entity::Type(..)) =>
            {
                return Ty::Void;
            }
            Some(entry) => match entry.entity {
                Entity::Type(Ty::Record(id), _) if !self.types.records[id].is_complete => {
                    // What has named it so far depends on its definition too.
                    self.units[entry.unit].names.push(self.unit);
                    id
                }
                _ => self.add_record(word),
            },
            None => self.add_record(word),
        };
        self.declare(word, Entity::Type(Ty::Record(id), None));
        self.define_record(id, written)
    }

    pub(super) fn add_record(&mut self, word: Word) -> RecordId {
        let name = match self.text(word.name) {
            "" => UNNAMED,
            name => name,
        };
        let name = name.to_string();
        let lowered =
            self.tree
                .types
                .add_struct(Some(self.tree.names.intern(&name)), word.span, None);
        self.types.records.push(Record {
            name,
            lowered,
            base: None,
            parts: Vec::new(),
            is_complete: false,
            is_interface: false,
            has_objects: false,
            components: 0,
            weight: 0,
        })
    }

    pub(super) fn define_record(&mut self, id: RecordId, written: &'a syntax::Record) -> Ty {
        let Some(declarations) = &written.members else {
            return Ty::Record(id);
        };
        let space = self.add_scope(written.span);
        self.record_spaces.insert(id, space);
        let mut draft = Draft {
            id,
            parts: Vec::new(),
            members: Vec::new(),
            fields: Vec::new(),
            has_bit_fields: false,
            used_bits: None,
        };
        for path in &written.bases {
            match self.named_type(path).0 {
                Ty::Record(base) if self.types.records[base].is_interface => {}
                Ty::Record(_) if !draft.parts.is_empty() => self
                    .report
                    .error(path.span, "a struct can have only one base"),
                Ty::Record(base) if self.is_complete(Ty::Record(base), path.span) => {
                    self.types.records[id].base = Some(base);
                    self.spaces[space].opened.push(self.record_spaces[&base]);
                    let word = self.made_up_word("base", path.span);
                    self.add_part(
                        &mut draft,
                        Part {
                            word,
                            ty: Ty::Record(base),
                            port: Port::default(),
                            is_row_major: false,
                        },
                    );
                    draft.fields.push(Field {
                        record: id,
                        position: 0,
                        ty: Ty::Record(base),
                        bits: None,
                    });
                }
                Ty::Error | Ty::Record(_) => {}
                _ => self
                    .report
                    .error(path.span, "a base must be a struct or a class"),
            }
        }
        self.in_space(space, |checker| {
            for declaration in declarations {
                match declaration {
                    Declaration::Variables(variables)
                        if !variables.specifier.modifiers.has("static") =>
                    {
                        checker.fields(&mut draft, variables)
                    }
                    Declaration::Buffer(buffer) => checker
                        .report
                        .error(buffer.name.span, "a struct cannot hold a `cbuffer`"),
                    Declaration::Namespace(..) => checker
                        .report
                        .error(written.span, "a struct cannot hold a namespace"),
                    _ => checker.declaration(declaration, Some(id)),
                }
            }
        });

        for &Field { ty, .. } in &draft.fields {
            let components = self.types.components(ty);
            let weight = self.types.weight(ty);
            let has_objects = self.types.has_objects(ty);

            let record = &mut self.types.records[id];
            record.components = record.components.saturating_add(components);
            record.weight = record.weight.saturating_add(weight);
            record.has_objects |= has_objects;
        }
        if draft.has_bit_fields {
            self.packed_fields.insert(id, draft.fields);
        }
        self.tree
            .types
            .set_members(self.types.records[id].lowered, draft.members);
        let record = &mut self.types.records[id];
        record.is_interface = written.is_interface;
        // A struct that is past a limit stays incomplete, so that nothing can hold it.
        let ty = self.within_limits(Ty::Record(id), written.span);
        if ty != Ty::Error {
            self.types.records[id].parts = draft.parts;
            self.types.records[id].is_complete = true;
        }
        ty
    }

    pub(super) fn add_part(&mut self, draft: &mut Draft, part: Part) {
        let mut member = Member::new(part.word.name, part.word.span, self.lower(part.ty));
        // The tree has each matrix transposed.
        member.attributes.placement.is_row_major = Some(!part.is_row_major);
        member.attributes.is_precise = part.port.modifiers.has("precise");
        draft.members.push(member);
        draft.parts.push(part);
        draft.used_bits = None;
    }

    /// Declares a member that the last part holds.
    pub(super) fn add_field(&mut self, draft: &mut Draft, part: Part, bits: Option<Bits>) {
        let field = Field {
            record: draft.id,
            position: draft.parts.len() as u32 - 1,
            ty: part.ty,
            bits,
        };
        draft.fields.push(field);
        self.declare(part.word, Entity::Field(field));
    }

    fn fields(&mut self, draft: &mut Draft, variables: &'a Variables) {
        let specifier = &variables.specifier;
        self.forbid_storage(specifier, "volatile", "a member");
        let (base, order) = self.ordered_specifier(specifier);
        for declarator in &variables.declarators {
            let word = declarator.word();
            let annotations = &declarator.annotations;
            if let Some(initializer) = &declarator.initializer {
                self.report
                    .error(initializer.span, "a member cannot have an initializer");
            }
            let mut ty = self.with_lengths(base, &declarator.lengths, word.span);
            if !self.is_complete(ty, word.span) {
                ty = Ty::Error;
            }
            if self
                .types
                .as_object(self.types.innermost(ty))
                .is_some_and(|object| {
                    matches!(
                        object.class,
                        Class::Constant
                            | Class::TextureBuffer
                            | Class::InputPatch
                            | Class::OutputPatch
                            | Class::Stream(_)
                    )
                })
            {
                self.types.records[draft.id].has_objects = true;
                ty = self
                    .unsupported(
                        word.span,
                        "constant buffers, patches and streams in structs",
                    )
                    .ty;
            }
            let port = self.port(&variables.attributes, specifier, annotations);
            let part = Part {
                word,
                ty,
                port,
                is_row_major: order.unwrap_or(specifier.is_row_major_by_default),
            };
            if let Some(width) = &annotations.width {
                self.bit_field(draft, part, width);
                continue;
            }
            self.forbid_placement(annotations, "a member");
            let position = draft.parts.len() as u32;
            self.add_part(draft, part);
            draft.members[position as usize].attributes.placement.offset =
                self.number_in(&variables.attributes, "vk::offset");
            self.add_field(draft, part, None);
        }
    }

    /// The integer that holds an enum. Any other type is itself.
    pub(super) fn underlying(&self, ty: Ty) -> Ty {
        match ty {
            Ty::Enumeration(id) => Ty::new(self.types.enumerations[id].underlying, Form::Scalar),
            _ => ty,
        }
    }

    pub(super) fn enumeration(&mut self, written: &'a syntax::Enumeration, span: Span) -> Ty {
        let underlying = match written
            .underlying
            .as_ref()
            .map(|specifier| self.specifier(specifier))
        {
            None | Some(Ty::Error) => Kind::Int,
            Some(Ty::Numeric(Numeric {
                kind,
                form: Form::Scalar,
            })) if !kind.is_float() => kind,
            Some(_) => return self.no_type(span, "an enum must be held in an integer"),
        };
        let name = written
            .name
            .map_or("enum", |word| self.text(word.name))
            .into();
        let id = self.types.enumerations.push(Enumeration {
            name,
            underlying,
            is_scoped: written.is_scoped,
        });
        let ty = Ty::Enumeration(id);
        if let Some(word) = written.name {
            self.declare(word, Entity::Type(ty, None));
        }
        let space = self.add_space();
        self.spaces[self.global_space]
            .enumerations
            .push((id, space));
        let mut next = 0;
        for (word, given) in &written.values {
            if let Some(given) = given {
                next = self
                    .in_space(space, |checker| {
                        checker.constant_integer(given, "an enumerator")
                    })
                    .unwrap_or(next);
            }
            let mut value = self.integer(underlying, next, word.span);
            value.ty = ty;
            self.in_space(space, |checker| {
                checker.declare(*word, Entity::Alias(value))
            });
            if !written.is_scoped {
                self.declare(*word, Entity::Alias(value));
            }
            next = next.wrapping_add(1);
        }
        ty
    }
}
