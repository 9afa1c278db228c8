//! The names that Skia keeps from a runtime effect, even those of functions that only
//! `#version 300` may call.

use crate::builtins::{EVAL, FunctionRow, layers};
use crate::check::Checker;
use crate::profile::Profile;
use crate::syntax::Identifier;
use shaderscope_ir::{Diagnostic, Name, Span};
use shaderscope_tree::Function;

impl Checker<'_> {
    fn intrinsics(&self, name: Name) -> (Profile, Vec<&'static FunctionRow>) {
        let latest = Profile {
            version: 300,
            ..self.profile
        };
        let text = self.text(name);
        let rows = layers(&latest).flat_map(|layer| layer.functions);
        (
            latest,
            rows.filter(|row| row.name == text && text != EVAL && latest.has(row.feature))
                .collect(),
        )
    }

    fn report_intrinsic(&mut self, name: Name, span: Span) {
        let message = format!("`{}` is a built-in function in SkSL", self.text(name));
        self.report
            .add(Diagnostic::error(span, message).help("choose another name"));
    }

    /// For a global that is not a function.
    pub(in crate::check) fn check_global_name(&mut self, Identifier { name, span }: Identifier) {
        if !self.intrinsics(name).1.is_empty() {
            self.report_intrinsic(name, span);
        }
    }

    /// A function may overload an intrinsic, but not take the same types.
    pub(in crate::check) fn check_against_intrinsics(&mut self, function: &Function) {
        let types: Vec<_> = function
            .parameters
            .iter()
            .map(|&parameter| self.tree[parameter].ty)
            .collect();
        let (latest, rows) = self.intrinsics(function.name);
        let mut is_taken = false;
        for row in rows {
            row.expand(&latest, &mut self.tree.types, |overload| {
                is_taken |= overload.parameters.iter().map(|each| &each.ty).eq(&types);
            });
        }
        if is_taken {
            self.report_intrinsic(function.name, function.span);
        }
    }
}
