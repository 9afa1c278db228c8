//! Reads attributes. As in DXC, one that is not known is passed over.

use super::Checker;
use crate::syntax::{Annotations, Attribute, Expression, ExpressionKind, Specifier};
use crate::types::Port;
use shaderscope_ir::Name;

pub fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.name == name)
}

impl<'a> Checker<'a> {
    /// The value of a constant integer that is not negative. `what` names it in an error.
    pub(super) fn count(&mut self, written: &'a Expression, what: &str) -> Option<u32> {
        let number = self.constant_integer(written, what)?;
        if !(0..=i32::MAX.into()).contains(&number) {
            self.report
                .error(written.span, format!("{what} cannot be {number}"));
            return None;
        }
        Some(number as u32)
    }

    pub(super) fn attribute_number(
        &mut self,
        attribute: &'a Attribute,
        position: usize,
    ) -> Option<u32> {
        let Some(argument) = attribute.arguments.get(position) else {
            self.report.error(
                attribute.span,
                format!("`{}` has too few arguments", attribute.name),
            );
            return None;
        };
        self.count(argument, "an attribute's argument")
    }

    pub(super) fn number_in(&mut self, attributes: &'a [Attribute], name: &str) -> Option<u32> {
        self.attribute_number(find(attributes, name)?, 0)
    }

    pub(super) fn text_in(&mut self, attributes: &'a [Attribute], name: &str) -> Option<Name> {
        let attribute = find(attributes, name)?;
        if let [only] = &attribute.arguments[..]
            && let ExpressionKind::Text(text) = *only.kind
        {
            return Some(text);
        }
        self.report
            .error(attribute.span, format!("`{name}` takes one string"));
        None
    }

    /// Refuses the attributes of Vulkan that would change the output, and are not obeyed.
    pub(super) fn check_attributes(&mut self, attributes: &'a [Attribute]) {
        const OBEYED: [&str; 10] = [
            "binding",
            "counter_binding",
            "location",
            "index",
            "builtin",
            "offset",
            "constant_id",
            "push_constant",
            "image_format",
            "input_attachment_index",
        ];
        for attribute in attributes {
            if attribute
                .name
                .strip_prefix("vk::")
                .is_some_and(|name| !OBEYED.contains(&name))
            {
                self.unsupported(attribute.span, &format!("`[[{}]]`", attribute.name));
            }
        }
    }

    pub(super) fn port(
        &mut self,
        attributes: &'a [Attribute],
        specifier: &Specifier,
        annotations: &Annotations,
    ) -> Port {
        self.check_attributes(attributes);
        Port {
            semantic: annotations.semantic,
            modifiers: specifier.modifiers,
            location: self.number_in(attributes, "vk::location"),
            blend_source: self.number_in(attributes, "vk::index"),
            built_in: self.text_in(attributes, "vk::builtin"),
        }
    }

    /// `place` is such as "a local variable".
    pub(super) fn forbid_modifiers(
        &mut self,
        specifier: &Specifier,
        forbidden: &[&'static str],
        place: &str,
    ) {
        if let Some(word) = specifier.modifiers.find(forbidden) {
            self.report
                .error(specifier.span, format!("{place} cannot be `{word}`"));
        }
    }

    /// Refuses the words that only a global or a parameter can have, and one more.
    pub(super) fn forbid_storage(
        &mut self,
        specifier: &Specifier,
        other: &'static str,
        place: &str,
    ) {
        let words = [
            "uniform",
            "extern",
            "groupshared",
            "shared",
            "in",
            "out",
            "inout",
            other,
        ];
        self.forbid_modifiers(specifier, &words, place);
    }

    /// Refuses `register` and `packoffset`, and the width of a bit field.
    pub(super) fn forbid_placement(&mut self, annotations: &Annotations, place: &str) {
        if let Some(register) = annotations.registers.first() {
            self.report
                .error(register.span, format!("{place} has no register"));
        }
        if let Some((_, span)) = annotations.offset {
            self.report
                .error(span, "only a member of a `cbuffer` can have `packoffset`");
        }
        self.forbid_width(annotations);
    }

    pub(super) fn forbid_width(&mut self, annotations: &Annotations) {
        if let Some(width) = &annotations.width {
            self.report.error(
                width.span,
                "only a member that is not `static` can be a bit field",
            );
        }
    }
}
