//! Calls: of the user's functions, of built-ins, of subroutines and of methods.

use super::Checker;
use super::overload::Candidate;
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{self, ExpressionKind as Written, Identifier};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Op, Role, Scalar, Span};
use shaderscope_tree::intrinsic::{ImageAccess, Intrinsic, Overload, Parameter, Use};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{
    Arguments, Direction, ExpressionId, ExpressionKind, FunctionId, OverloadId, Storage, Symbol,
};
use smallvec::SmallVec;

/// `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
const TEXEL_OFFSETS: std::ops::RangeInclusive<f64> = -8.0..=7.0;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: syntax::ExpressionId,
        written: &[syntax::ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let mut arguments: Arguments = written
            .iter()
            .map(|&argument| self.expression(argument))
            .collect();
        if let Some(ty) = self.spelled_type(callee) {
            for argument in &mut arguments {
                *argument = self.read(*argument);
            }
            return self.construct(ty, arguments, span);
        }
        let at = self.syntax.expressions[callee].span;
        match self.syntax.expressions[callee].kind {
            Written::Name(name) if !self.names_variable(name) => {
                self.call_by_name(Identifier { name, span: at }, arguments, span)
            }
            Written::Field(base, method) => self.method(base, method, arguments, span),
            _ => self.call_value(callee, arguments, span),
        }
    }

    fn names_variable(&self, name: shaderscope_ir::Name) -> bool {
        self.bindings(name).next().is_some_and(|binding| {
            matches!(binding.symbol, Symbol::Variable(_) | Symbol::Member(..))
        })
    }

    fn method(
        &mut self,
        base: syntax::ExpressionId,
        method: Identifier,
        arguments: Arguments,
        span: Span,
    ) -> ExpressionId {
        let base = self.expression(base);
        match (self.ty(base), self.text(method.name)) {
            (Type::Error, _) => base,
            (Type::Opaque(Opaque::Child(_)), "eval") => {
                self.evaluate_child(base, method, arguments, span)
            }
            (_, "length") if arguments.is_empty() => self.length(base, span),
            (ty, name) => self.fail_at(
                method.span,
                format!(
                    "{} has no method `{name}` that takes these arguments",
                    self.quoted(ty)
                ),
            ),
        }
    }

    /// A call of a variable, which is allowed only for a subroutine uniform.
    fn call_value(
        &mut self,
        callee: syntax::ExpressionId,
        mut arguments: Arguments,
        span: Span,
    ) -> ExpressionId {
        let selector = self.value(callee);
        let ty = self.ty(selector);
        let at = self.span(selector);
        let Type::Subroutine(id) = ty else {
            if ty == Type::Error {
                return selector;
            }
            let mut error =
                Diagnostic::error(at, format!("this is {}, not a function", self.quoted(ty)));
            if let Some(variable) = self.tree.root(selector)
                && self.tree[variable].span.file.is_some()
            {
                let label = "this variable hides any function of its name";
                error = error.label(self.tree[variable].span, label);
            }
            return self.fail(error);
        };
        let name = Identifier {
            name: self.tree[id].name,
            span: at,
        };
        if self
            .choose(name, &[Candidate::Function(id)], &mut arguments, span)
            .is_none()
        {
            return self.poison(span);
        }
        self.note_call(id, span);
        arguments.insert(0, selector);
        self.add(
            ExpressionKind::SubroutineCall(id, arguments),
            self.tree[id].result,
            span,
        )
    }

    pub(super) fn call_by_name(
        &mut self,
        name: Identifier,
        mut arguments: Arguments,
        span: Span,
    ) -> ExpressionId {
        let mut candidates: SmallVec<[Candidate; 32]> =
            self.overloads(name.name).map(Candidate::Function).collect();
        if candidates.is_empty() || !self.gives_way(name.name) {
            candidates.extend(self.built_in_functions(name.name).map(Candidate::BuiltIn));
        }
        if self.profile.follows(sksl_rule::IMPLICIT_CHILD_POSITION)
            && self.text(name.name) == "process"
        {
            self.add_pixel_position(&mut arguments);
        }
        if self.profile.follows(sksl_rule::SINGLE_MAIN)
            && self.text(name.name) == "main"
            && name.span.file.is_some()
        {
            return self.fail_at(name.span, "`main` cannot be called");
        }
        if IS_COMPLETE
            && candidates.is_empty()
            && let Some(call) = self.generic_call(name, &arguments, span)
        {
            return call;
        }
        match candidates[..] {
            [] => self.unknown(name, "function"),
            [Candidate::BuiltIn(only)] => {
                candidates[0] = Candidate::BuiltIn(self.fit_to_call(only, &arguments))
            }
            _ => {}
        }
        match self.choose(name, &candidates, &mut arguments, span) {
            Some(Candidate::Function(id)) => {
                self.note_call(id, span);
                self.add(
                    ExpressionKind::Call(id, arguments),
                    self.tree[id].result,
                    span,
                )
            }
            Some(Candidate::BuiltIn(id)) => {
                self.check_built_in_call(id, &arguments, span);
                if IS_COMPLETE && let Some(call) = self.later_call(id, name, &arguments, span) {
                    return call;
                }
                if matches!(self.tree.overloads[id].intrinsic, Intrinsic::Assert) {
                    self.note_assertion();
                }
                self.add(
                    ExpressionKind::BuiltIn(id, arguments),
                    self.tree[id].result,
                    span,
                )
            }
            None => self.poison(span),
        }
    }

    fn note_call(&mut self, callee: FunctionId, span: Span) {
        if let Some(caller) = self.function {
            self.tree.functions[caller].calls.push((callee, span));
        }
    }

    /// Resolves the call, then converts the arguments that are read and checks those that are
    /// written.
    fn choose(
        &mut self,
        name: Identifier,
        candidates: &[Candidate],
        arguments: &mut Arguments,
        span: Span,
    ) -> Option<Candidate> {
        if candidates.is_empty()
            || arguments
                .iter()
                .any(|&argument| self.ty(argument) == Type::Error)
        {
            return None;
        }
        let chosen = self.resolve(name, candidates, arguments, span)?;
        // These built-ins take the variable itself, but do not write to it.
        let only_reads = match chosen {
            Candidate::BuiltIn(id) => matches!(
                self.tree[id].intrinsic,
                Intrinsic::Interpolate(_) | Intrinsic::Atomic(Op::AtomicLoad)
            ),
            Candidate::Function(_) => false,
        };
        let only_writes =
            matches!(chosen, Candidate::BuiltIn(id) if self.tree[id].name == "atomicStore");
        for (position, argument) in arguments.iter_mut().enumerate() {
            let (ty, direction) = self.parameter_of(chosen, position);
            if direction == Direction::In || (direction != Direction::Out && !only_writes) {
                *argument = self.read(*argument);
            }
            if ty == Type::Error || self.ty(*argument) == Type::Error {
                return None;
            } else if direction == Direction::In {
                *argument = self.convert(*argument, ty);
            } else if !only_reads {
                self.write(*argument);
            }
        }
        Some(chosen)
    }

    /// A few built-ins take any type. For those, this adds an overload that takes these arguments.
    fn fit_to_call(&mut self, id: OverloadId, arguments: &[ExpressionId]) -> OverloadId {
        let Overload {
            name, intrinsic, ..
        } = self.tree[id];
        let types: SmallVec<[Type; 4]> = arguments
            .iter()
            .map(|&argument| self.ty(argument))
            .collect();
        let result = match (intrinsic, &types[..]) {
            (Intrinsic::NonUniform, &[ty]) if ty != Type::Void => ty,
            (Intrinsic::Print, [Type::Text, values @ ..])
                if values.iter().all(|ty| ty.shape().is_some()) =>
            {
                Type::Void
            }
            _ => return id,
        };
        let parameters = types
            .into_iter()
            .map(|ty| Parameter {
                ty,
                usage: Use::Value,
                is_constant: false,
            })
            .collect();
        self.tree.overloads.push(Overload {
            name,
            intrinsic,
            result,
            parameters,
        })
    }

    fn check_built_in_call(&mut self, id: OverloadId, arguments: &[ExpressionId], span: Span) {
        let Overload {
            name, intrinsic, ..
        } = self.tree[id];
        for (position, &argument) in arguments.iter().enumerate() {
            if self.tree[id].parameters[position].is_constant {
                self.check_constant_argument(
                    id,
                    self.tree[id].parameters[position].usage,
                    argument,
                );
            }
        }
        let Some(&first) = arguments.first() else {
            return;
        };
        let is_swizzled = matches!(self.tree[first].kind, ExpressionKind::Swizzle(..));
        let problem = match intrinsic {
            Intrinsic::Atomic(_)
                if !matches!(
                    self.storage_of(first),
                    Some(Storage::Buffer | Storage::Shared)
                ) =>
            {
                "a `buffer` or `shared` variable"
            }
            Intrinsic::Interpolate(_) if self.storage_of(first) != Some(Storage::Input) => {
                "one of the shader's inputs"
            }
            Intrinsic::Interpolate(_)
                if is_swizzled && !self.has(feature::SWIZZLED_INTERPOLANTS) =>
            {
                "an input without a swizzle"
            }
            Intrinsic::Image(ImageAccess::Read | ImageAccess::Atomic(_))
                if name != "imageAtomicStore" && self.is_qualified(first, Keyword::WriteOnly) =>
            {
                "an image that is not `writeonly`"
            }
            Intrinsic::Image(ImageAccess::Atomic(Op::AtomicLoad)) => return,
            Intrinsic::Image(ImageAccess::Write | ImageAccess::Atomic(_))
                if self.is_qualified(first, Keyword::ReadOnly) =>
            {
                "an image that is not `readonly`"
            }
            Intrinsic::Plain(op) | Intrinsic::Spread(op) => {
                return self.warn_of_undefined_result(op, arguments, span);
            }
            _ => return,
        };
        self.error(self.span(first), format!("`{name}` needs {problem}"));
    }

    fn check_constant_argument(&mut self, id: OverloadId, usage: Use, argument: ExpressionId) {
        let Overload {
            name, intrinsic, ..
        } = self.tree[id];
        let span = self.span(argument);
        let Some(components) = self.tree.constant(argument) else {
            return self.error(
                span,
                format!("this argument of `{name}` must be a constant expression"),
            );
        };
        let range = match usage {
            Use::Role(Role::Offset | Role::Offsets)
                if matches!(intrinsic, Intrinsic::Image(ImageAccess::Gather)) =>
            {
                return;
            }
            Use::Role(Role::Offset) => TEXEL_OFFSETS,
            Use::Role(_) => 0.0..=3.0,
            // The number of a vertex stream.
            _ if matches!(intrinsic, Intrinsic::Plain(_)) => 0.0..=3.0,
            _ => return,
        };
        if components
            .iter()
            .any(|&bits| !range.contains(&Scalar::Int.decode(bits)))
        {
            self.error(
                span,
                format!(
                    "this argument of `{}` must be from {} to {}",
                    name,
                    range.start(),
                    range.end()
                ),
            );
        }
    }

    /// Warns of constant arguments for which GPUs give different results.
    fn warn_of_undefined_result(&mut self, op: Op, arguments: &[ExpressionId], span: Span) {
        let numbers = |position: usize| {
            let scalar = self.ty(arguments[position]).shape()?.scalar;
            Some(
                self.tree
                    .fixed_constant(arguments[position])?
                    .iter()
                    .map(move |&bits| scalar.decode(bits)),
            )
        };
        let warning = match op {
            Op::Pow if numbers(0).is_some_and(|mut bases| bases.any(|base| base < 0.0)) => {
                Diagnostic::warning(span, "`pow` of a negative number differs between GPUs")
                    .help("take `abs` of the base, or multiply it by itself")
            }
            Op::Smoothstep
                if numbers(0)
                    .zip(numbers(1))
                    .is_some_and(|(low, high)| low.zip(high).any(|(low, high)| low >= high)) =>
            {
                Diagnostic::warning(
                    span,
                    "`smoothstep` with its first edge not below its second differs between GPUs",
                )
                .help("for a falling edge, write `1.0 - smoothstep(low, high, x)`")
            }
            _ => return,
        };
        self.report.add(warning);
    }
}
