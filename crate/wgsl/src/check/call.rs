//! Calls: whether one is of a function or of a type, and those of the source's own functions.

use super::Checker;
use crate::builtins::{self, Needs};
use crate::syntax::{ExpressionKind as Written, Node};
use crate::types::{self, Predeclared};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::report::count;
use shaderscope_tree::types::Type;
use shaderscope_tree::{Arguments, ExpressionId, ExpressionKind, FunctionId, Symbol};

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: Node, written: &[Node], span: Span) -> ExpressionId {
        let Written::Name(word, ref template) = self.syntax.expressions[callee].kind else {
            return self.poison(span);
        };
        let arguments = self.values(written);
        let symbol = self.look_up(word);
        let name = self.text(word);
        match (symbol, types::predeclared(name), builtins::find(name)) {
            (Some(Symbol::Function(_)), ..) if !template.is_empty() => self.fail(
                self.span(callee),
                format!("`{name}` takes no template list"),
            ),
            (Some(Symbol::Function(function)), ..) => self.own_call(function, &arguments, span),
            (None, _, Some(function)) => self.built_in(function, template, &arguments, span),
            (None, Some(Predeclared::Shaped(columns, rows)), _) if template.is_empty() => {
                self.construct_inferred_shape(columns, rows, &arguments, span)
            }
            (None, Some(Predeclared::Array), _) if template.is_empty() => {
                self.construct_inferred_array(&arguments, span)
            }
            (Some(Symbol::Type(_)), ..) | (None, Some(_), _) => {
                let ty = self.specifier(callee);
                self.construct(ty, &arguments, span)
            }
            _ => {
                let error = self.not_a(word, "a function");
                self.refuse(error)
            }
        }
    }

    fn own_call(
        &mut self,
        function: FunctionId,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let callee = &self.tree[function];
        let name = &self.tree.names[callee.name];
        let message = if self.body.result.is_none() {
            format!("`{name}` can be called only inside a function")
        } else if self.summaries[function].is_entry_point {
            format!("`{name}` is an entry point, which only a pipeline can call")
        } else if arguments.len() != callee.parameters.len() {
            let wanted = count(callee.parameters.len(), "argument");
            format!("`{name}` takes {wanted}, but is given {}", arguments.len())
        } else {
            let mut converted = Arguments::new();
            for (position, &argument) in arguments.iter().enumerate() {
                let parameter = self.tree[function].parameters[position];
                converted.push(self.expect(argument, self.tree[parameter].ty));
            }
            self.note_call(function, &converted, span);
            return self.add(
                ExpressionKind::Call(function, converted),
                self.tree[function].result,
                span,
            );
        };
        self.refuse(Diagnostic::error(span, message).label(callee.span, "declared here"))
    }

    /// Whether it is an error to make a statement of this call.
    pub(super) fn must_be_used(&self, call: ExpressionId) -> bool {
        match self.tree[call].kind {
            _ if matches!(self.ty(call), Type::Void | Type::Error) => false,
            ExpressionKind::Call(function, _) => self.summaries[function].must_use,
            ExpressionKind::BuiltIn(overload, _) => builtins::find(self.tree[overload].name)
                .is_some_and(|function| function.needs != Needs::Memory),
            _ => true,
        }
    }
}
