//! The module as a whole: its directives, and each global in turn.

use super::Checker;
use crate::syntax::{Global, GlobalKind, Node};
use crate::words::{EXTENSIONS, LANGUAGE_FEATURES};
use shaderscope_ir::{Diagnostic, sort_by_ranks};
use shaderscope_tree::Symbol;
use shaderscope_tree::types::Type;

/// What a global means until it has been checked, or if it could not be.
const UNKNOWN: Symbol = Symbol::Type(Type::Error);

impl<'a> Checker<'a> {
    pub(super) fn module(&mut self, order: &[usize]) {
        let syntax = self.syntax;
        for &word in &syntax.extensions {
            self.choose(
                word,
                "an extension of WGSL",
                &EXTENSIONS.map(|name| (name, ())),
            );
            self.extensions.insert(word.name);
        }
        for &word in &syntax.language_features {
            let known = LANGUAGE_FEATURES.map(|name| (name, ()));
            self.choose(word, "a language feature that Shaderscope has", &known);
        }
        self.push_filters(syntax.filters.iter().copied(), true);

        let mut bindings = Vec::new();
        for global in &syntax.globals {
            bindings.push(global.name.map(|word| self.declare(word, UNKNOWN)));
        }
        for &position in order {
            let symbol = self.global(&syntax.globals[position]);
            if let Some(binding) = bindings[position] {
                self.tree.bindings[binding].symbol = symbol;
            }
        }
        self.number_overrides();
        let functions = &self.tree.functions;
        sort_by_ranks(&mut self.tree.entry_points, |entry| {
            functions[entry.function].span.ranks()
        });
    }

    fn global(&mut self, global: &'a Global) -> Symbol {
        self.body = Default::default();
        let attributes = &global.attributes;
        match (&global.kind, global.name) {
            (GlobalKind::Variable(variable), _) => {
                Symbol::Variable(self.global_variable(variable, attributes))
            }
            (GlobalKind::Function(function), Some(name)) => {
                Symbol::Function(self.function(name, function, attributes))
            }
            (GlobalKind::Struct(members), Some(name)) => {
                self.attributes(attributes, "a struct", []);
                Symbol::Type(self.structure(name, members))
            }
            (&GlobalKind::Alias(ty), _) => {
                self.attributes(attributes, "an alias", []);
                Symbol::Type(self.specifier(ty))
            }
            (&GlobalKind::Assertion(condition), _) => {
                self.attributes(attributes, "an assertion", []);
                self.assertion(condition);
                UNKNOWN
            }
            _ => UNKNOWN,
        }
    }

    pub(super) fn assertion(&mut self, condition: Node) {
        let value = self.condition(condition);
        let message = match self.tree.fixed_constant(value) {
            _ if self.ty(value) == Type::Error => return,
            Some([0]) => "this assertion is false",
            Some(_) => return,
            None => "`const_assert` needs a constant",
        };
        self.report
            .add(Diagnostic::error(self.span(condition), message));
    }
}
