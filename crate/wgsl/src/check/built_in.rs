//! Calls of built-in functions.

use super::Checker;
use super::usage::Access;
use crate::builtins::signature::{self, Match, Outcome, either_integer, fits};
use crate::builtins::textures::{Form, Texture, Wanted};
use crate::builtins::{Action, Function, Needs, domain};
use crate::syntax::Node;
use crate::types::{self, ABSTRACT_INT};
use shaderscope_ir::{Diagnostic, Op, Scalar, Shape, Span};
use shaderscope_tree::intrinsic::{Intrinsic, Overload, Parameter, Use};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Arguments, ExpressionId, ExpressionKind, Storage, formula};

/// The overload that a call has been matched with.
struct Chosen {
    intrinsic: Intrinsic,
    parameters: Vec<(Type, Use)>,
    result: Type,
}

impl Chosen {
    fn of_values(intrinsic: Intrinsic, parameters: &[Type], result: Type) -> Self {
        Self {
            intrinsic,
            parameters: parameters.iter().map(|&ty| (ty, Use::Value)).collect(),
            result,
        }
    }
}

impl Checker<'_> {
    pub(super) fn built_in(
        &mut self,
        function: &'static Function,
        template: &[Node],
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let quoted = format!("`{}`", function.name);
        if function.needs == Needs::Subgroup {
            self.require_extension("subgroups", &quoted, span);
        }
        self.body
            .summary
            .restrict(|stage| function.needs.allows_stage(stage), &quoted, span);
        if self.any_failed(arguments) {
            return self.poison(span);
        }
        let types: Vec<Type> = arguments
            .iter()
            .map(|&argument| self.ty(argument))
            .collect();
        let chosen = match (function.action, template) {
            (Action::Bitcast, &[to]) => {
                let to = self.specifier(to);
                if to == Type::Error {
                    return self.poison(span);
                }
                bitcast(&types, to)
            }
            (Action::Bitcast, _) => {
                return self.fail(span, "`bitcast` needs one type, as in `bitcast<u32>(x)`");
            }
            (_, [_, ..]) => return self.fail(span, format!("{quoted} takes no template list")),
            (Action::Plain(intrinsic), _) => {
                self.by_signature(function, intrinsic, arguments, &types)
            }
            (Action::Texture(form), _) => self.by_texture(form, arguments, &types),
            (Action::UniformLoad, _) => self.uniform_load(&types),
            (Action::ArrayLength, _) => match self.array_length_of(arguments, span) {
                Some(length) => return length,
                None => None,
            },
        };
        match chosen {
            Some(chosen) => self.apply(function, chosen, arguments, span),
            None => self.refuse(self.no_overload(function, arguments, span)),
        }
    }

    fn by_signature(
        &mut self,
        function: &Function,
        intrinsic: Intrinsic,
        arguments: &[ExpressionId],
        types: &[Type],
    ) -> Option<Chosen> {
        let is_constant = intrinsic.can_fold()
            && arguments
                .iter()
                .all(|&id| self.tree.fixed_constant(id).is_some());
        let matching = |text: &&str| {
            signature::matching(text, function.kinds, &self.tree.types, types, is_constant)
        };
        let Match { parameters, result } = function.signatures.iter().find_map(matching)?;
        let result = match result {
            Outcome::Type(ty) => ty,
            Outcome::Record(record, shape) => self.record(record, shape),
        };
        Some(Chosen::of_values(intrinsic, &parameters, result))
    }

    fn by_texture(
        &mut self,
        form: &Form,
        arguments: &[ExpressionId],
        types: &[Type],
    ) -> Option<Chosen> {
        let signature = form.signature(types.iter().find_map(|&ty| Texture::of(ty))?)?;
        let most = signature.parameters.len();
        let least = most - usize::from(signature.parameters.last()?.is_optional);
        if !(least..=most).contains(&arguments.len()) {
            return None;
        }
        let mut parameters = Vec::new();
        for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
            let ty = match parameter.wanted {
                Wanted::Integers(lanes) => either_integer(self.ty(argument), lanes)?,
                Wanted::Type(ty) if fits(self.ty(argument), ty) => ty,
                Wanted::Type(_) => return None,
            };
            parameters.push((ty, parameter.usage));
            if let Some((least, most)) = parameter.range {
                let numbers = self.numbers(argument);
                let is_in_range = |number: &f64| (least.into()..=most.into()).contains(number);
                if numbers.is_empty() || !numbers.iter().all(is_in_range) {
                    let message = format!(
                        "`{}` must be a constant from {least} to {most}",
                        parameter.name
                    );
                    self.report.error(self.tree[argument].span, message);
                }
            }
        }
        Some(Chosen {
            intrinsic: Intrinsic::Image(signature.access),
            parameters,
            result: signature.result,
        })
    }

    fn uniform_load(&self, types: &[Type]) -> Option<Chosen> {
        let &[only] = types else { return None };
        let pointer = self.tree.types.as_pointer(only)?;
        let result = match pointer.pointee {
            _ if pointer.storage != Storage::Shared => return None,
            Type::Atomic(scalar) => Type::vector(scalar, 1),
            ty if types::is_constructible(&self.tree.types, ty) => ty,
            _ => return None,
        };
        Some(Chosen::of_values(Intrinsic::UniformLoad, types, result))
    }

    fn array_length_of(&mut self, arguments: &[ExpressionId], span: Span) -> Option<ExpressionId> {
        let &[pointer] = arguments else { return None };
        let pointee = self.tree.types.as_pointer(self.ty(pointer))?.pointee;
        if !self.tree.types.is_unsized(pointee) {
            return None;
        }
        let array = self.add(ExpressionKind::Dereference(pointer), pointee, span);
        Some(self.add(ExpressionKind::Length(array), Type::UINT, span))
    }

    fn apply(
        &mut self,
        function: &Function,
        chosen: Chosen,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let mut converted = Arguments::new();
        for (&argument, &(ty, _)) in arguments.iter().zip(&chosen.parameters) {
            converted.push(self.expect(argument, ty));
        }
        if self.any_failed(&converted) {
            return self.poison(span);
        }
        if let Some(check) = function.domain
            && let Some(shape) = self.ty(converted[0]).shape()
        {
            let call = domain::Call {
                scalar: shape.scalar,
                arguments: converted
                    .iter()
                    .map(|&argument| self.numbers(argument))
                    .collect(),
            };
            if let Err(reason) = check(&call) {
                let message = format!("in this call of `{}`, {reason}", function.name);
                return self.cannot_evaluate(chosen.result, span, message);
            }
        }
        match chosen.intrinsic {
            Intrinsic::UniformLoad | Intrinsic::Atomic(Op::AtomicLoad) => {
                self.note_access(converted[0], Access::READ)
            }
            Intrinsic::Atomic(_) => self.note_access(converted[0], Access::READ.or(Access::WRITE)),
            _ => {}
        }
        let parameter = |(ty, usage)| Parameter {
            ty,
            usage,
            is_constant: false,
        };
        let overload = self.tree.overloads.push(Overload {
            name: function.name,
            intrinsic: chosen.intrinsic,
            result: chosen.result,
            parameters: chosen.parameters.into_iter().map(parameter).collect(),
        });
        let call = self.add(
            ExpressionKind::BuiltIn(overload, converted),
            chosen.result,
            span,
        );
        if !matches!(function.needs, Needs::Nothing | Needs::Memory) {
            self.uniformity
                .demands
                .insert(call, (function.needs, self.severity(function.needs)));
        }
        call
    }

    fn no_overload(
        &self,
        function: &Function,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Diagnostic {
        const MOST_NOTES: usize = 6;
        let names: Vec<String> = arguments
            .iter()
            .map(|&id| self.type_name(self.ty(id)))
            .collect();
        let message = format!("`{}` does not take `({})`", function.name, names.join(", "));
        let mut error = Diagnostic::error(span, message);
        let mut overloads = function.overloads();
        if let Action::Texture(form) = function.action
            && let Some(texture) = arguments.iter().find_map(|&id| Texture::of(self.ty(id)))
            && let Some(signature) = form.signature(texture)
        {
            overloads = vec![signature.text(function.name)];
        }
        for overload in overloads.into_iter().take(MOST_NOTES) {
            error = error.note(format!("it takes `{overload}`"));
        }
        error
            .notes
            .extend(signature::legend(function.signatures, function.kinds));
        if function.name == "atan" && arguments.len() == 2 {
            return error.help("the one with two arguments is `atan2`");
        }
        self.with_repair(error, function, arguments)
    }

    /// Adds a fix, if the call would match with one argument changed to the type of another.
    fn with_repair(
        &self,
        error: Diagnostic,
        function: &Function,
        arguments: &[ExpressionId],
    ) -> Diagnostic {
        let found: Vec<Type> = arguments.iter().map(|&id| self.ty(id)).collect();
        let is_possible = |text: &&&str| signature::parameter_count(text) == found.len();
        let Action::Plain(_) = function.action else {
            return error;
        };
        for text in function.signatures.iter().filter(is_possible) {
            for position in (0..found.len()).rev() {
                let as_floats = found[position].shape().map(|shape| {
                    Type::Shaped(Shape {
                        scalar: Scalar::Float,
                        ..shape
                    })
                });
                for candidate in found.iter().copied().chain(as_floats) {
                    let mut changed = found.clone();
                    changed[position] = candidate;
                    if let Some(matched) =
                        signature::matching(text, function.kinds, &self.tree.types, &changed, false)
                    {
                        let repaired = self.with_conversion(
                            error.clone(),
                            arguments[position],
                            matched.parameters[position],
                        );
                        if repaired.fix.is_some() {
                            return repaired;
                        }
                    }
                }
            }
        }
        error
    }
}

/// Both types must be numbers, of as many bits. An abstract integer can be all that a `u32` can.
fn bitcast(types: &[Type], to: Type) -> Option<Chosen> {
    let &[Type::Shaped(mut from)] = types else {
        return None;
    };
    let result = to.shape()?;
    from.scalar = match (from.scalar, result.scalar) {
        (ABSTRACT_INT, Scalar::Uint) => Scalar::Uint,
        (scalar, _) => types::concrete(scalar),
    };
    let bits = |shape: Shape| shape.scalar.width() * u32::from(shape.rows);
    let is_numbers = |shape: Shape| !shape.is_matrix() && shape.scalar != Scalar::Bool;
    if !is_numbers(from) || !is_numbers(result) || bits(from) != bits(result) {
        return None;
    }
    Some(Chosen::of_values(
        Intrinsic::Formula(formula::reinterpret),
        &[Type::Shaped(from)],
        to,
    ))
}
