//! Names and decorations, and the tagged operands that decorations share with opaque instructions.

use super::{Emitter, Id, Words};
use crate::words;
use rspirv::spirv::{self, Op, StorageClass};
use shaderscope_ir::{Decoration, Decorations, Name, Operand, Type, TypeKind, Value};

pub(super) fn names_an_id(operands: &[Operand]) -> bool {
    operands
        .iter()
        .any(|operand| !matches!(operand, Operand::Literal(_) | Operand::Text(_)))
}

impl Emitter<'_> {
    pub fn name(&mut self, id: Id, name: Option<Name>) {
        if let Some(name) = name {
            // glslang puts a function's signature in its name, as in `map(vf3;`, which WGSL would
            // spell out.
            let name = &self.module.names[name];
            let name = match name.split_once('(') {
                Some((bare, _)) if self.for_naga() => bare,
                _ => name,
            };
            self.sections
                .names
                .push_with_text(Op::Name, &[id], name, &[]);
        }
    }

    /// Makes `id` the value's id, with the value's name and decorations.
    pub fn define(&mut self, value: Value, id: Id) {
        self.values[value] = id;
        self.name(id, self.module[value].name);
        self.decorate(id, None, self.module.decorations(value));
    }

    /// Writes decorations of `id`, or of one of its members.
    pub fn decorate(&mut self, id: Id, member: Option<u32>, decorations: &[Decoration]) {
        for decoration in decorations {
            self.requirements.decoration(decoration, member.is_some());
            let is_text = matches!(
                decoration.operands[..],
                [Operand::Text(_)] | [Operand::Text(_), Operand::Text(_)]
            );
            let (whole, of_member) = if names_an_id(&decoration.operands) {
                (Op::DecorateId, Op::MemberDecorateIdEXT)
            } else if is_text {
                (Op::DecorateString, Op::MemberDecorateString)
            } else {
                (Op::Decorate, Op::MemberDecorate)
            };
            if whole == Op::DecorateId {
                // glslang writes descriptor heaps into modules of 1.0, which has no such
                // instruction.
                self.minor_version = self.minor_version.max(2);
            }
            let kind = decoration.kind as u32;
            let operands = self.tagged_operands(&decoration.operands, &[]);
            match member {
                Some(member) => {
                    self.sections
                        .annotations
                        .push_parts(of_member, &[id, member, kind], &operands)
                }
                None => self
                    .sections
                    .annotations
                    .push_parts(whole, &[id, kind], &operands),
            }
        }
    }

    /// Declares the types and constants that these decorations name, which must come before what
    /// they decorate.
    pub fn declare_operands_of(&mut self, decorations: &[Decoration]) {
        for decoration in decorations {
            if names_an_id(&decoration.operands) {
                self.tagged_operands(&decoration.operands, &[]);
            }
        }
    }

    /// A variable or parameter that holds a buffer address has to say whether that may alias
    /// another.
    pub fn declare_aliasing(&mut self, value: Value, id: Id) {
        use spirv::Decoration::{Aliased, AliasedPointer, Restrict, RestrictPointer};
        let ty = self.module.ty(value);
        let choices = match self.module.types.pointee(ty) {
            _ if self.holds_addresses(ty) => [Aliased, Restrict],
            Some(pointee) if self.holds_addresses(pointee) => [AliasedPointer, RestrictPointer],
            _ => return,
        };
        if !choices
            .iter()
            .any(|&choice| self.module.decorations(value).has(choice))
        {
            self.decorate(id, None, &[Decoration::flag(choices[0])]);
        }
    }

    fn holds_addresses(&self, ty: Type) -> bool {
        match self.module.types.kind(ty) {
            TypeKind::Pointer { class, .. } => class == StorageClass::PhysicalStorageBuffer,
            TypeKind::Array { element, .. } => self.holds_addresses(element),
            _ => false,
        }
    }

    /// Encodes the operands of a decoration, a mode or an opaque instruction. `values` fill the
    /// places of [`Operand::Next`], in order.
    pub fn tagged_operands(&mut self, operands: &[Operand], values: &[Value]) -> Words {
        let mut words = Words::new();
        let mut values = values.iter();
        for &operand in operands {
            match operand {
                Operand::Literal(word) => words.push(word),
                Operand::Text(text) => words.extend(words::encode_string(&self.module.names[text])),
                Operand::String(text) => words.push(self.string(text)),
                Operand::Type(ty) => words.push(self.type_id(ty)),
                Operand::Function(function) => words.push(self.callee(function)),
                Operand::Global(value) => words.push(self.value(value)),
                Operand::Next => words.extend(values.next().map(|&value| self.value(value))),
            }
        }
        words
    }

    /// The id of the `OpString` with this text, which is written only once.
    pub fn string(&mut self, text: Name) -> Id {
        if let Some(&id) = self.strings.get(&text) {
            return id;
        }
        let id = self.new_string(&self.module.names[text]);
        self.strings.insert(text, id);
        id
    }

    pub fn new_string(&mut self, text: &str) -> Id {
        let id = self.fresh_id();
        self.sections
            .strings
            .push_with_text(Op::String, &[id], text, &[]);
        id
    }
}
