//! Names and their scopes.

use super::Checker;
use crate::syntax::Word;
use crate::{builtins, types, words};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::report::suggest;
use shaderscope_tree::{Binding, BindingId, Scope, ScopeId, Symbol};

impl Checker<'_> {
    /// Runs `check` in a new scope, and gives that scope too.
    pub(super) fn in_scope<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (ScopeId, T) {
        let outer = self.scope;
        let count = self.open_bindings.len();
        let inner = self.tree.scopes.push(Scope {
            parent: Some(outer),
            span,
        });
        self.scope = inner;
        let outcome = check(self);
        for id in self.open_bindings.split_off(count).into_iter().rev() {
            let binding = &self.tree.bindings[id];
            match binding.hides {
                Some(hidden) => self.meanings.insert(binding.name, hidden),
                None => self.meanings.remove(&binding.name),
            };
        }
        self.scope = outer;
        (inner, outcome)
    }

    pub(super) fn declare(&mut self, word: Word, symbol: Symbol) -> BindingId {
        let hides = self.meanings.get(&word.name).copied();
        let id = self.tree.bindings.push(Binding {
            name: word.name,
            span: word.span,
            scope: self.scope,
            symbol,
            hides,
        });
        match hides.map(|hidden| &self.tree.bindings[hidden]) {
            Some(earlier) if earlier.scope == self.scope => {
                let message = format!("`{}` is already declared", self.text(word));
                let error = Diagnostic::error(word.span, message);
                self.report
                    .add(error.label(earlier.span, "first declared here"));
            }
            _ => {
                self.meanings.insert(word.name, id);
                self.open_bindings.push(id);
            }
        }
        id
    }

    /// What the source has declared the name to be. It may also be built in.
    pub(super) fn look_up(&mut self, word: Word) -> Option<Symbol> {
        let id = *self.meanings.get(&word.name)?;
        self.check_not_skipped(id, word);
        Some(self.tree.bindings[id].symbol)
    }

    /// The error for a name that is not `wanted`, which is a noun with its article.
    pub(super) fn not_a(&mut self, word: Word, wanted: &str) -> Diagnostic {
        let symbol = self.look_up(word);
        let name = self.text(word);
        let what = match symbol {
            Some(Symbol::Function(_)) => "a function",
            Some(Symbol::Type(_)) => "a type",
            Some(_) => "a value",
            None if types::predeclared(name).is_some() => "a type",
            None if builtins::exists(name) => "a function",
            None if words::is_enumerant(name) => "a word for template lists",
            None => return self.undeclared(word),
        };
        let error = Diagnostic::error(word.span, format!("`{name}` is {what}, not {wanted}"));
        let Some(&id) = self.meanings.get(&word.name) else {
            return error;
        };
        let label = if words::is_predeclared(name) {
            "this hides the built-in name"
        } else {
            "declared here"
        };
        error.label(self.tree.bindings[id].span, label)
    }

    fn undeclared(&self, word: Word) -> Diagnostic {
        let name = self.text(word);
        let error = Diagnostic::error(word.span, format!("`{name}` is not declared"));
        if let Some(own) = words::instead_of(name) {
            return error
                .help(format!("WGSL calls it `{own}`"))
                .fix(word.span, own);
        }
        if !self.report.has_room() {
            return error;
        }
        let type_names = types::predeclared_names();
        let declared = self.meanings.keys().map(|&name| &self.tree.names[name]);
        let functions = builtins::all().iter().map(|function| function.name);
        let built_in = functions.chain(type_names.iter().map(String::as_str));
        suggest(error, name, declared.chain(built_in))
    }

    /// The meaning of a word that must be one of `choices`, such as an attribute's argument. `what`
    /// is a noun with its article.
    pub(super) fn choose<T: Copy>(
        &mut self,
        word: Word,
        what: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let text = self.text(word);
        if let Some(&(_, meaning)) = choices.iter().find(|&&(name, _)| name == text) {
            return Some(meaning);
        }
        let names = choices.iter().map(|&(name, _)| name);
        let error = Diagnostic::error(word.span, format!("`{text}` is not {what}"));
        let mut error = suggest(error, text, names.clone());
        if error.help.is_none() {
            let listed: Vec<String> = names.map(|name| format!("`{name}`")).collect();
            error = error.help(format!("it can be {}", listed.join(", ")));
        }
        self.report.add(error);
        None
    }
}
