//! The attributes of an input or an output, as far as they can be judged without knowing its stage.

use super::Checker;
use crate::syntax::{Attribute, Word};
use crate::words::{BUILT_IN_VALUES, BuiltInValue};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Diagnostic, Scalar, Span};
use shaderscope_tree::attributes::{Interpolation, Varying};
use shaderscope_tree::types::{Length, Type};

pub const PORT_ATTRIBUTES: [&str; 5] = [
    "location",
    "builtin",
    "interpolate",
    "invariant",
    "blend_src",
];

/// A parameter, a result or a member, with what its attributes say.
#[derive(Clone)]
pub struct Declared {
    pub word: Word,
    pub ty: Type,
    pub built_in: Option<&'static BuiltInValue>,
    pub varying: Varying,
    /// It is flat, and may come from any vertex.
    pub is_from_either_vertex: bool,
    /// Where its first such attribute is, if it has any.
    pub attribute: Option<Span>,
    /// Whether it has `@location` or `@builtin`, even one with an error.
    pub is_bound: bool,
}

impl Declared {
    pub fn has_location(&self) -> bool {
        self.varying.location.is_some()
    }
}

impl Checker<'_> {
    /// `attributes` are those of [`PORT_ATTRIBUTES`].
    pub(super) fn port(
        &mut self,
        word: Word,
        ty: Type,
        attributes: [Option<&Attribute>; 5],
    ) -> Declared {
        let [location, built_in, interpolate, invariant, blend_source] = attributes;
        let mut port = Declared {
            word,
            ty,
            built_in: built_in.and_then(|attribute| self.built_in_value(attribute, ty)),
            varying: Varying::default(),
            is_from_either_vertex: false,
            attribute: attributes
                .into_iter()
                .flatten()
                .next()
                .map(|first| first.span),
            is_bound: location.is_some() || built_in.is_some(),
        };
        if let Some(attribute) = location {
            port.varying.location = self.attribute_number(attribute, 0, u32::MAX);
            let is_numbers = ty
                .shape()
                .is_some_and(|shape| !shape.is_matrix() && shape.scalar != Scalar::Bool);
            if built_in.is_some() {
                self.report
                    .error(attribute.span, "a built-in has no location");
            } else if !is_numbers && ty != Type::Error {
                let message = format!("a location cannot hold `{}`", self.type_name(ty));
                let error = Diagnostic::error(attribute.span, message);
                self.report
                    .add(error.note("it holds a number, or a vector of numbers"));
            }
        }
        for attribute in [interpolate, blend_source].into_iter().flatten() {
            if location.is_none() {
                let message = format!("`@{}` needs a `@location`", self.text(attribute.name));
                self.report.error(attribute.span, message);
            }
        }
        if let Some(attribute) = interpolate {
            self.interpolation(attribute, &mut port);
        }
        if let Some(attribute) = invariant {
            port.varying.is_invariant = true;
            if port
                .built_in
                .is_none_or(|value| value.built_in != BuiltIn::Position)
            {
                self.report
                    .error(attribute.span, "only `@builtin(position)` can be invariant");
            }
        }
        if let Some(attribute) = blend_source {
            self.require_extension("dual_source_blending", "`@blend_src`", attribute.span);
            port.varying.blend_source = self.attribute_number(attribute, 0, 1);
        }
        port
    }

    fn built_in_value(&mut self, attribute: &Attribute, ty: Type) -> Option<&'static BuiltInValue> {
        let choices = BUILT_IN_VALUES.each_ref().map(|value| (value.name, value));
        let value = self.choose(attribute.words[0], "a built-in value", &choices)?;
        if let Some(extension) = value.extension {
            self.require_extension(extension, &format!("`{}`", value.name), attribute.span);
        }
        let mut wanted = format!("`{}`", self.type_name(value.ty));
        let mut fits = ty == value.ty;
        if value.built_in == BuiltIn::ClipDistance {
            wanted = format!("an array of up to eight {wanted}");
            fits = self.tree.types.as_array(ty).is_some_and(|array| {
                array.element == value.ty && matches!(array.length, Length::Fixed(..=8))
            });
        }
        if !fits && ty != Type::Error {
            let message = format!("`{}` is {wanted}, not `{}`", value.name, self.type_name(ty));
            self.report.error(attribute.span, message);
        }
        Some(value)
    }

    fn interpolation(&mut self, attribute: &Attribute, port: &mut Declared) {
        let kinds = ["perspective", "linear", "flat"].map(|name| (name, name));
        let Some(kind) = self.choose(attribute.words[0], "a kind of interpolation", &kinds) else {
            return;
        };
        let mut sampling = None;
        if let Some(&word) = attribute.words.get(1) {
            let names: &[&str] = if kind == "flat" {
                &["first", "either"]
            } else {
                &["center", "centroid", "sample"]
            };
            let choices: Vec<_> = names.iter().map(|&name| (name, name)).collect();
            sampling = self.choose(word, &format!("a way to sample what is `{kind}`"), &choices);
        }
        port.is_from_either_vertex = sampling == Some("either");
        port.varying.interpolation = Interpolation {
            is_flat: kind == "flat",
            is_linear: kind == "linear",
            is_at_centroid: sampling == Some("centroid"),
            is_at_sample: sampling == Some("sample"),
            is_explicit: false,
        };
        if kind != "flat"
            && port
                .ty
                .shape()
                .is_some_and(|shape| shape.scalar.is_integer())
        {
            self.report
                .error(attribute.span, "an integer can only be `flat`");
        }
    }

    /// No two ports may have the same location, or be the same built-in.
    pub(super) fn check_distinct<'p>(&mut self, ports: impl Iterator<Item = &'p Declared>) {
        let mut holders = FxHashMap::default();
        for port in ports {
            let slot = match (port.built_in, port.varying.location) {
                (Some(value), _) => format!("`@builtin({})`", value.name),
                (_, Some(location)) => format!("`@location({location})`"),
                _ => continue,
            };
            let message = format!("{slot} is used twice");
            if let Some(first) = holders.insert((slot, port.varying.blend_source), port.word.span) {
                let error = Diagnostic::error(port.word.span, message);
                self.report.add(error.label(first, "first used here"));
            }
        }
    }

    /// A struct with `@blend_src` has just the two sources as its locations.
    pub(super) fn check_blend_sources(&mut self, ports: &[Declared]) {
        let is_source = |port: &&Declared| port.varying.blend_source.is_some();
        let Some(first) = ports.iter().find(is_source) else {
            return;
        };
        let located: Vec<&Declared> = ports.iter().filter(|port| port.has_location()).collect();
        let is_twin = |port: &&Declared| {
            is_source(port) && port.varying.location == Some(0) && port.ty == first.ty
        };
        if located.len() != 2 || !located.iter().all(is_twin) {
            let message =
                "dual-source blending takes two members of one type, both at `@location(0)`";
            self.report.error(first.word.span, message);
        }
    }
}
