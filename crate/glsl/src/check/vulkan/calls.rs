//! Calls that need more than their row says, and the statements and variables that stand for calls.

use super::Given;
use crate::builtins::{STATEMENTS, layers};
use crate::check::Checker;
use crate::profile::words::Keyword;
use crate::qualifiers::Layout;
use crate::syntax::{self, ExpressionKind as Written, Identifier};
use shaderscope_ir::{Diagnostic, Effect, Span, spirv};
use shaderscope_tree::intrinsic::{Formula, ImageAccess, Intrinsic, Overload};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Arguments, ExpressionId, OverloadId, VariableId};

impl Checker<'_> {
    /// Whether an expression is a statement such as `demote;`.
    pub(in crate::check) fn is_statement_word(&self, written: syntax::ExpressionId) -> bool {
        let Written::Name(name) = self.syntax.expressions[written].kind else {
            return false;
        };
        STATEMENTS.contains(&self.text(name))
            && self.bindings(name).next().is_none()
            && self.profile.may_be_for_vulkan()
    }

    pub(in crate::check) fn statement_word(
        &mut self,
        written: syntax::ExpressionId,
    ) -> ExpressionId {
        let span = self.syntax.expressions[written].span;
        match self.syntax.expressions[written].kind {
            Written::Name(name) => {
                self.call_by_name(Identifier { name, span }, Arguments::new(), span)
            }
            _ => self.poison(span),
        }
    }

    /// What `formula` makes of the built-in variable `from`.
    pub(in crate::check) fn derived_value(
        &mut self,
        name: &'static str,
        from: &str,
        formula: Formula,
        ty: Type,
    ) -> Option<ExpressionId> {
        let from = self.tree.names.intern(from);
        let variable = self.built_in_variable(from, Span::NOWHERE)?;
        let value = Given::Value(self.variable_use(variable, Span::NOWHERE));
        Some(self.fitted_call(
            name,
            Intrinsic::Formula(formula),
            &[value],
            ty,
            Span::NOWHERE,
        ))
    }

    /// A call of a function on cooperative matrices or on tensors, if `name` is one.
    pub(in crate::check) fn generic_call(
        &mut self,
        name: Identifier,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let mut rows = layers(&self.profile).flat_map(|layer| layer.functions);
        let row = rows.find(|row| row.name == self.text(name.name) && self.has(row.feature))?;
        if arguments
            .iter()
            .any(|&argument| self.ty(argument) == Type::Error)
        {
            return Some(self.poison(span));
        }
        let call = match row.name {
            "coopMatLoad" | "coopMatStore" => self.transfer_cooperative(row, arguments, span),
            "coopMatMulAdd" => self.multiply_cooperative(row, arguments, span),
            "tensorReadARM" | "tensorWriteARM" | "tensorSizeARM" => {
                self.tensor_call(row, arguments, span)
            }
            _ => return None,
        };
        Some(call.unwrap_or_else(|| {
            let types: Vec<String> = arguments
                .iter()
                .map(|&argument| self.type_name(self.ty(argument)))
                .collect();
            let message = format!(
                "`{}` cannot be called with `({})`",
                row.name,
                types.join(", ")
            );
            let form = row.signature.replacen('(', &format!(" {}(", row.name), 1);
            self.fail(Diagnostic::error(name.span, message).note(format!("candidate: `{form}`")))
        }))
    }

    /// Checks a call whose overload has been chosen. Gives another call to stand for it, if it must.
    pub(in crate::check) fn later_call(
        &mut self,
        id: OverloadId,
        written: Identifier,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let Overload {
            name, intrinsic, ..
        } = self.tree[id];
        if STATEMENTS.contains(&name) && written.span != span {
            let error = Diagnostic::error(span, format!("`{name}` is a statement, not a function"));
            return Some(self.fail(error.help("remove the parentheses").fix(span, name)));
        }
        let payload = match intrinsic {
            Intrinsic::Instruction(spirv::Op::TraceRayKHR) => {
                self.located(arguments, [Keyword::RayPayload, Keyword::RayPayloadIn])
            }
            Intrinsic::Instruction(spirv::Op::ExecuteCallableKHR) => {
                self.located(arguments, [Keyword::CallableData, Keyword::CallableDataIn])
            }
            Intrinsic::Exit(spirv::Op::EmitMeshTasksEXT) => {
                let mut ids = self.tree.variables.ids();
                Some(ids.find(|&id| self.variable_qualifiers[id].has(Keyword::TaskPayload))?)
            }
            _ => {
                self.check_later_call(id, arguments, span);
                return None;
            }
        };
        let Some(payload) = payload else {
            return Some(self.poison(span));
        };
        let mut given: Vec<Given> = arguments.iter().copied().map(Given::Value).collect();
        if !intrinsic.ends_invocation() {
            given.pop();
        }
        given.push(Given::Place(self.variable_use(payload, span)));
        Some(self.fitted_call(name, intrinsic, &given, Type::Void, span))
    }

    /// The variable of one of these kinds whose location is the last argument.
    fn located(&mut self, arguments: &[ExpressionId], kinds: [Keyword; 2]) -> Option<VariableId> {
        let argument = *arguments.last()?;
        let location = self.literal_argument(argument)?;
        let found = self.tree.variables.ids().find(|&id| {
            let qualifiers = &self.variable_qualifiers[id];
            qualifiers.layout(Layout::Location) == Some(location)
                && kinds.iter().any(|&kind| qualifiers.has(kind))
        });
        if found.is_none() {
            let message = format!("no `{}` has the location {location}", kinds[0].text());
            self.error(self.span(argument), message);
        }
        found
    }

    fn check_later_call(&mut self, id: OverloadId, arguments: &[ExpressionId], span: Span) {
        let Overload {
            name,
            intrinsic,
            ref parameters,
            ..
        } = self.tree[id];
        let first_constant = parameters
            .iter()
            .position(|parameter| parameter.is_constant);
        let constants = &arguments[first_constant.unwrap_or(arguments.len())..];
        match (intrinsic, constants) {
            (Intrinsic::Subgroup(..), &[size])
                if self
                    .tree
                    .fixed_constant(size)
                    .is_some_and(|size| !size[0].is_power_of_two()) =>
            {
                self.error(self.span(size), "a cluster's size must be a power of two")
            }
            (Intrinsic::Atomic(_) | Intrinsic::Image(ImageAccess::Atomic(_)), [_, ..]) => {
                self.check_scopes(name, constants)
            }
            (Intrinsic::Action(_), _) if name.ends_with("Barrier") => {
                self.check_scopes(name, constants)
            }
            (Intrinsic::Instruction(_) | Intrinsic::Action(_), &[committed, ..]) => {
                _ = self.literal_argument(committed)
            }
            (Intrinsic::Plain(op), _)
                if op.effect() == Effect::Derivative
                    && self.profile.kind.has_workgroups()
                    && !self.stage_qualifiers.has_layout(Layout::DerivativeGroup) =>
            {
                let error = Diagnostic::error(
                    span,
                    format!("`{name}` needs to know which invocations are neighbours"),
                );
                self.report
                    .add(error.help("declare `layout(derivative_group_quadsKHR) in;` first"));
            }
            _ => {}
        }
    }
}
