//! Attributes in general: where each may stand, its arguments, and `@diagnostic`.

use super::Checker;
use crate::builtins::Needs;
use crate::syntax::{Attribute, Node, Word};
use crate::words::ATTRIBUTES;
use crate::{literal, types};
use shaderscope_ir::{Diagnostic, Name, Severity};
use shaderscope_tree::report::{count, suggest};
use shaderscope_tree::types::Type;

/// A rule, and how severe it is. `None` is off.
pub type Filter = (Name, Option<Severity>);

/// We have no milder kind of message than a warning, so `info` gives one.
const SEVERITIES: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Warning)),
    ("off", None),
];

impl<'a> Checker<'a> {
    /// Finds each of the `allowed` attributes, and reports any other. `place` is a noun with its
    /// article. `@diagnostic`, which can stand several times, is left to [`Self::with_filters`].
    pub(super) fn attributes<const N: usize>(
        &mut self,
        written: &'a [Attribute],
        place: &str,
        allowed: [&str; N],
    ) -> [Option<&'a Attribute>; N] {
        let mut found = [None; N];
        for attribute in written {
            let known = ATTRIBUTES.map(|(name, least, most, _)| (name, (name, least, most)));
            let Some((name, least, most)) = self.choose(attribute.name, "an attribute", &known)
            else {
                continue;
            };
            let given = attribute.arguments.len() + attribute.words.len();
            let message = match allowed.iter().position(|&each| each == name) {
                None => format!("`@{name}` does not apply to {place}"),
                Some(_) if least == most && given != most => {
                    format!("`@{name}` takes {}", count(most, "argument"))
                }
                Some(_) if given < least || given > most => {
                    format!("`@{name}` takes {least} to {most} arguments")
                }
                Some(position) if found[position].is_some() && name != "diagnostic" => {
                    format!("`@{name}` is given twice")
                }
                Some(position) => {
                    found[position] = Some(attribute);
                    continue;
                }
            };
            self.report.error(attribute.span, message);
        }
        found
    }

    /// The argument of an attribute that takes a constant from `least` to `most`.
    pub(super) fn attribute_number(
        &mut self,
        attribute: &Attribute,
        least: u32,
        most: u32,
    ) -> Option<u32> {
        let what = format!("the argument of `@{}`", self.text(attribute.name));
        self.constant_number(attribute.arguments[0], &what, least, most)
    }

    fn constant_number(&mut self, node: Node, what: &str, least: u32, most: u32) -> Option<u32> {
        let value = self.value(node);
        let ty = self.ty(value);
        let scalar = ty.shape().map(|shape| shape.scalar);
        let message = match (scalar, self.tree.fixed_constant(value)) {
            _ if ty == Type::Error => return None,
            (Some(scalar), Some(&[bits])) if scalar.is_integer() => {
                let number = literal::integer(bits, scalar);
                // An abstract number becomes an `i32` here.
                let most = if types::is_abstract(scalar) {
                    most.min(i32::MAX as u32)
                } else {
                    most
                };
                if (least.into()..=most.into()).contains(&number) {
                    return Some(number as u32);
                }
                format!("{what} must be from {least} to {most}, not {number}")
            }
            (_, Some(_)) => format!(
                "{what} must be `i32` or `u32`, not `{}`",
                self.type_name(ty)
            ),
            _ => format!("{what} must be a constant"),
        };
        self.report.error(self.span(node), message);
        None
    }

    /// Puts in force the filters of one directive list or one attribute list.
    pub(super) fn push_filters(
        &mut self,
        written: impl Iterator<Item = [Word; 2]>,
        may_repeat: bool,
    ) {
        let mut seen = rustc_hash::FxHashMap::default();
        for [severity_word, rule] in written {
            let Some(severity) = self.choose(severity_word, "a severity", &SEVERITIES) else {
                continue;
            };
            let name = self.text(rule);
            if let Some(earlier) = seen.insert(rule.name, severity_word.name)
                && (earlier != severity_word.name || !may_repeat)
            {
                let message = format!("`{name}` is already given a severity here");
                self.report.error(rule.span, message);
                continue;
            }
            let rules =
                [Needs::Neighbours, Needs::Subgroup].map(|needs| needs.rule().unwrap_or_default());
            if rules.contains(&name) {
                self.filters.push((rule.name, severity));
            } else if !name.contains('.') {
                let warning = Diagnostic::warning(rule.span, format!("there is no rule `{name}`"));
                self.report.add(suggest(warning, name, rules));
            }
        }
    }

    /// Runs `check` with the `@diagnostic`s among the attributes in force.
    pub(super) fn with_filters<T>(
        &mut self,
        attributes: &[Attribute],
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let count = self.filters.len();
        let mut written = Vec::new();
        for attribute in attributes {
            if let ("diagnostic", &[severity, rule]) =
                (self.text(attribute.name), &attribute.words[..])
            {
                written.push([severity, rule]);
            }
        }
        self.push_filters(written.into_iter(), false);
        let outcome = check(self);
        self.filters.truncate(count);
        outcome
    }

    /// How severe it is here to call, outside uniform control flow, a function with these needs.
    pub(super) fn severity(&self, needs: Needs) -> Option<Severity> {
        let is_its_rule = |&&(rule, _): &&Filter| Some(&self.tree.names[rule]) == needs.rule();
        match self.filters.iter().rfind(is_its_rule) {
            Some(&(_, severity)) => severity,
            None => Some(Severity::Error),
        }
    }
}
