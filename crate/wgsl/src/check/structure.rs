//! Structs, with the sizes and alignments that their members ask for.

use super::Checker;
use super::port::PORT_ATTRIBUTES;
use crate::builtins::signature::Record;
use crate::syntax::{Attribute, Typed, Word};
use crate::types::{self, ABSTRACT_FLOAT, ABSTRACT_INT};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::types::layout::Rules;
use shaderscope_tree::types::{Member, Type};

impl<'a> Checker<'a> {
    pub(super) fn structure(&mut self, name: Word, written: &'a [Typed]) -> Type {
        let mut members = Vec::new();
        let mut ports = Vec::new();
        let mut earlier = FxHashMap::default();
        for (position, typed) in written.iter().enumerate() {
            let word = typed.name;
            if let Some(first) = earlier.insert(word.name, word.span) {
                let message = format!("there is already a member `{}`", self.text(word));
                self.report
                    .add(Diagnostic::error(word.span, message).label(first, "here"));
            }
            let ty = self.member_type(typed, position + 1 == written.len());
            let [a, b, c, d, e] = PORT_ATTRIBUTES;
            let allowed = ["align", "size", a, b, c, d, e];
            let [align, size, of_port @ ..] =
                self.attributes(&typed.attributes, "a member", allowed);
            let mut member = Member::new(word.name, word.span, ty);
            member.attributes.placement = self.placement(ty, align, size);
            members.push(member);
            ports.push(self.port(word, ty, of_port));
        }
        self.check_distinct(ports.iter().filter(|port| port.has_location()));
        self.check_blend_sources(&ports);
        let id = self.tree.types.add_struct(Some(name.name), name.span, None);
        self.tree.types.set_members(id, members);
        self.member_ports.insert(id, ports);
        self.within_limits(Type::Struct(id), name.span)
    }

    fn member_type(&mut self, typed: &Typed, is_last: bool) -> Type {
        let ty = self.specifier(typed.ty);
        let span = self.span(typed.ty);
        if self.tree.types.is_unsized(ty) {
            if !is_last {
                return self.no_type(span, "only the last member can be an array with no length");
            }
        } else if !types::is_plain(ty) || self.tree.types.contents(ty).has_open_length {
            return self.no_type(
                span,
                format!("a struct cannot hold `{}`", self.type_name(ty)),
            );
        }
        ty
    }

    fn placement(
        &mut self,
        ty: Type,
        align: Option<&Attribute>,
        size: Option<&Attribute>,
    ) -> Placement {
        let extent = self.measurer.extent(&self.tree.types, ty, Rules::WEBGPU);
        let mut placement = Placement::default();
        if let Some(attribute) = align
            && let Some(bytes) = self.attribute_number(attribute, 1, u32::MAX)
        {
            if !bytes.is_power_of_two() {
                self.report
                    .error(attribute.span, "an alignment must be a power of two");
            } else if u64::from(bytes) < extent.alignment && ty != Type::Error {
                let name = self.type_name(ty);
                let message = format!(
                    "`{name}` must be aligned to {} bytes or more",
                    extent.alignment
                );
                self.report.error(attribute.span, message);
            }
            placement.alignment = Some(bytes);
        }
        if let Some(attribute) = size
            && let Some(bytes) = self.attribute_number(attribute, 1, u32::MAX)
        {
            if self.tree.types.is_unsized(ty) {
                self.report.error(
                    attribute.span,
                    "an array with no length cannot be given a size",
                );
            } else if u64::from(bytes) < extent.size && ty != Type::Error {
                let message = format!("`{}` takes {} bytes", self.type_name(ty), extent.size);
                self.report.error(attribute.span, message);
            }
            placement.size = Some(bytes);
        }
        placement
    }

    /// The struct that a built-in function gives, where its first member has this shape.
    pub(super) fn record(&mut self, record: Record, shape: Shape) -> Type {
        if let Some(&ty) = self.records.get(&(record, shape)) {
            return ty;
        }
        let exponent = if shape.scalar == ABSTRACT_FLOAT {
            ABSTRACT_INT
        } else {
            Scalar::Int
        };
        let (name, names, second) = match record {
            Record::Frexp => ("frexp", ["fract", "exp"], exponent),
            Record::Modf => ("modf", ["fract", "whole"], shape.scalar),
            Record::Exchange => ("exchange", ["old_value", "exchanged"], Scalar::Bool),
        };
        let types = [shape.scalar, second].map(|scalar| Type::vector(scalar, shape.rows));
        let mut members = Vec::new();
        for (name, ty) in names.into_iter().zip(types) {
            members.push(Member::new(self.tree.names.intern(name), Span::NOWHERE, ty));
        }
        let name = self
            .tree
            .names
            .intern(&format!("{name}_result_{}", types::shape_name(shape)));
        let id = self.tree.types.add_struct(Some(name), Span::NOWHERE, None);
        self.tree.types.set_members(id, members);
        self.records.insert((record, shape), Type::Struct(id));
        Type::Struct(id)
    }

    /// The reverse of [`Self::record`].
    pub(super) fn as_record(&self, ty: Type) -> Option<(Record, Shape)> {
        let found = self.records.iter().find(|&(_, &own)| own == ty);
        found.map(|(&key, _)| key)
    }
}
