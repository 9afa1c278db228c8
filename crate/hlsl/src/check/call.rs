//! Calls: finds the callee, ranks its overloads, and passes the arguments.

use super::function::{Callee, OverloadsId, Parameter};
use super::scope::{Entity, Found};
use super::template::{Given, TemplateId, function_of};
use super::value::any_failed;
use super::{Checker, Value};
use crate::library;
use crate::syntax::{self, Base, Expression, ExpressionKind as Written, Segment};
use crate::types::{Kind, Ty};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::{Arguments, Direction, ExpressionKind, FunctionId};
use std::cmp::Ordering;

/// The costs of conversions, as DXC orders them. Any number of one costs less than one of the next.
const SPREAD: u64 = 1 << 8;
const PROMOTION: u64 = 1 << 16;
const DEMOTION: u64 = 1 << 24;
const OTHER_FAMILY: u64 = 1 << 32;
const TRUNCATION: u64 = 1 << 40;
const UNSUPPORTED: u64 = 1 << 48;

/// A call whose arguments have been checked.
#[derive(Clone, Copy)]
pub struct Call<'v, 'a> {
    pub name: &'a Segment,
    pub written: &'a [Expression],
    pub arguments: &'v [Value],
    pub span: Span,
}

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a Expression,
        written: &'a [Expression],
        span: Span,
    ) -> Value {
        if let Written::Name(path) = &*callee.kind
            && self.text(path.last.word.name) == "printf"
            && matches!(self.resolve(path), Found::Nothing)
        {
            return self.print(written, span);
        }
        let receiver = match &*callee.kind {
            Written::Name(_) => None,
            Written::Member(whole, _) => Some(self.expression(whole)),
            _ => Some(self.expression(callee)),
        };
        let arguments: Vec<Value> = written
            .iter()
            .map(|argument| self.expression(argument))
            .collect();
        match (&*callee.kind, receiver) {
            (_, Some(receiver)) if receiver.ty == Ty::Error => receiver,
            (Written::Member(_, path), Some(receiver)) => {
                let call = Call {
                    name: &path.last,
                    written,
                    arguments: &arguments,
                    span,
                };
                match self.member_entity(receiver, path) {
                    Found::Entity(Entity::Functions(overloads)) => {
                        self.call_overloads(overloads, Some(receiver), call)
                    }
                    Found::Entity(_) => {
                        let member = self.member(receiver, path, callee.span);
                        self.call_value(member, &arguments, span)
                    }
                    Found::Nothing if any_failed(&arguments) => self.poison(span),
                    Found::Nothing => {
                        let all = [&[receiver], &arguments[..]].concat();
                        self.distribute(&all, span, &mut |checker, chosen| {
                            let arguments = &chosen[1..];
                            checker.holding(|checker| {
                                checker.method(chosen[0], Call { arguments, ..call })
                            })
                        })
                    }
                    Found::Failed => self.poison(span),
                }
            }
            (Written::Name(path), _) => {
                let call = Call {
                    name: &path.last,
                    written,
                    arguments: &arguments,
                    span,
                };
                match self.resolve(path) {
                    Found::Entity(Entity::Functions(overloads)) => {
                        self.call_overloads(overloads, None, call)
                    }
                    Found::Entity(Entity::Type(ty, _)) => self.constructor(ty, &arguments, span),
                    Found::Entity(entity) => {
                        let value = self.entity_value(entity, path.last.word, path.span);
                        self.call_value(value, &arguments, span)
                    }
                    Found::Nothing => match self.overloads_by_arguments(call) {
                        Some(overloads) => self.call_overloads(overloads, None, call),
                        None => self.intrinsic(call),
                    },
                    Found::Failed => self.poison(span),
                }
            }
            (_, Some(receiver)) => self.call_value(receiver, &arguments, span),
            _ => self.poison(span),
        }
    }

    /// As in C++, a function is also found in the namespace of an argument's struct.
    fn overloads_by_arguments(&mut self, call: Call) -> Option<OverloadsId> {
        for argument in call.arguments {
            if let Ty::Record(id) = argument.ty
                && let Some(space) = self
                    .record_spaces
                    .get(&id)
                    .and_then(|&own| self.spaces[own].parent)
                && let Some(Entity::Functions(overloads)) = self
                    .entry_in(space, call.name.word.name)
                    .map(|entry| entry.entity)
            {
                return Some(overloads);
            }
        }
        None
    }

    fn call_value(&mut self, value: Value, arguments: &[Value], span: Span) -> Value {
        match self.call_operator("()", value, arguments, span) {
            Some(result) => result,
            None if value.ty == Ty::Error => value,
            None => self.fail(
                value.span,
                format!(
                    "a value of type `{}` cannot be called",
                    self.types.name(value.ty)
                ),
            ),
        }
    }

    /// Calls the method that overloads an operator, if `receiver` has one.
    pub(super) fn call_operator(
        &mut self,
        symbol: &str,
        receiver: Value,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let Ty::Record(record) = receiver.ty else {
            return None;
        };
        let name = self.tree.names.find(&format!("operator{symbol}"))?;
        let Entity::Functions(overloads) = self
            .entry_in(*self.record_spaces.get(&record)?, name)?
            .entity
        else {
            return None;
        };
        let ranked = self.rank(overloads, &[], arguments, span);
        Some(
            match self.choose(
                &ranked,
                overloads,
                &format!("operator{symbol}"),
                arguments,
                span,
            ) {
                Some(function) => self.call_function(function, Some(receiver), arguments, span),
                None => self.poison(span),
            },
        )
    }

    fn call_overloads(
        &mut self,
        overloads: OverloadsId,
        receiver: Option<Value>,
        call: Call<'_, 'a>,
    ) -> Value {
        let Call {
            name,
            arguments,
            span,
            ..
        } = call;
        let Some(explicit) = self.template_arguments(name.arguments.as_deref().unwrap_or_default())
        else {
            return self.poison(span);
        };
        let mut ranked = if any_failed(arguments) {
            Vec::new()
        } else {
            self.rank(overloads, &explicit, arguments, span)
        };
        if name.arguments.is_some() {
            ranked.retain(|&(cost, _)| cost % 2 == 1);
        }
        // The source's functions overload an intrinsic of the same name, and do not hide it.
        let text = self.text(name.word.name).to_string();
        if let (Some(intrinsic), None) = (library::find(&text), receiver) {
            let best = ranked.first();
            let is_method = best.is_some_and(|(_, function)| self.signatures[function].is_member);
            let own_cost = self.intrinsic_cost(intrinsic, arguments);
            if best.is_none_or(|&(cost, _)| {
                !is_method && own_cost.is_some_and(|own| own < cost & !(SPREAD - 1))
            }) {
                return self.intrinsic(call);
            }
        }
        match self.choose(&ranked, overloads, &text, arguments, span) {
            Some(function) => self.call_function(function, receiver, arguments, span),
            None => self.poison(span),
        }
    }

    /// The overloads that can take the arguments, each after its cost, with the best first. Only a
    /// template's cost is odd, so that it loses a tie.
    fn rank(
        &mut self,
        overloads: OverloadsId,
        explicit: &[Given],
        arguments: &[Value],
        span: Span,
    ) -> Vec<(u64, FunctionId)> {
        let types: Vec<Ty> = arguments.iter().map(|argument| argument.ty).collect();
        let mut ranked = Vec::new();
        if any_failed(arguments) || !self.spend(self.overloads[overloads].len(), span) {
            return ranked;
        }
        for callee in self.overloads[overloads].clone() {
            let (function, extra) = match callee {
                Callee::Plain(function) => (Some(function), 0),
                Callee::Template(id) => (
                    self.function_instance(id, explicit, &types, span),
                    1 + 2 * self.generality(id),
                ),
            };
            if let Some(function) = function
                && let Some(cost) = self.call_cost(&self.signatures[&function].parameters, &types)
            {
                ranked.push((cost.saturating_add(extra), function));
            }
        }
        ranked.sort_by_key(|&(cost, _)| cost);
        ranked
    }

    /// How many of a template's parameters are a bare `T`. One with fewer is more special, and one
    /// that has its body comes before its own prototype.
    fn generality(&self, id: TemplateId) -> u64 {
        let template = self.templates[id].written;
        let Some(function) = function_of(template) else {
            return 0;
        };
        let is_bare = |parameter: &&syntax::Parameter| match &parameter.specifier.base {
            Base::Named(path) => {
                parameter.declarator.lengths.is_empty()
                    && template
                        .parameters
                        .iter()
                        .any(|own| own.name.name == path.last.word.name)
            }
            _ => false,
        };
        2 * function.parameters.iter().filter(is_bare).count().min(16) as u64
            + u64::from(function.body.is_none())
    }

    fn call_cost(&self, parameters: &[Parameter], types: &[Ty]) -> Option<u64> {
        if parameters
            .get(types.len()..)?
            .iter()
            .any(|parameter| parameter.default.is_none())
        {
            return None;
        }
        let mut cost: u64 = 0;
        for (parameter, &ty) in parameters.iter().zip(types) {
            if parameter.direction != Direction::Out {
                cost = cost.saturating_add(self.conversion_cost(ty, parameter.ty)?);
            }
            if parameter.direction != Direction::In {
                cost = cost.saturating_add(self.conversion_cost(parameter.ty, ty)?);
            }
        }
        Some(cost)
    }

    pub(super) fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        if from == to {
            return Some(0);
        } else if from == Ty::Error || to == Ty::Error {
            return Some(UNSUPPORTED);
        } else if !self.converts_implicitly(from, to) {
            return None;
        }
        let (Some(given), Some(wanted)) = (self.underlying(from).numeric(), to.numeric()) else {
            return Some(PROMOTION);
        };
        let of_form = match given.form.count().cmp(&wanted.form.count()) {
            Ordering::Less => SPREAD,
            Ordering::Greater => TRUNCATION,
            Ordering::Equal => 2 * u64::from(given.form != wanted.form),
        };
        let is_same_family =
            given.kind.is_float() == wanted.kind.is_float() && wanted.kind != Kind::Bool;
        let of_kind = match given.kind {
            kind if kind.settled() == wanted.kind => 0,
            Kind::LiteralInt if wanted.kind == Kind::Float => OTHER_FAMILY,
            _ if !is_same_family => {
                OTHER_FAMILY
                    + if matches!(wanted.kind, Kind::Float | Kind::Int) {
                        0
                    } else {
                        2
                    }
            }
            kind if kind.is_literal() => {
                PROMOTION
                    + if wanted.kind == Kind::Uint {
                        0
                    } else {
                        2 * (Kind::Double as u64 - wanted.kind as u64) + 2
                    }
            }
            kind if kind < wanted.kind => PROMOTION + 2 * (wanted.kind as u64 - kind as u64),
            kind => DEMOTION + 2 * (kind as u64 - wanted.kind as u64),
        };
        Some(of_form + of_kind)
    }

    fn choose(
        &mut self,
        ranked: &[(u64, FunctionId)],
        overloads: OverloadsId,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<FunctionId> {
        let problem = match *ranked {
            [(first, _), (second, _), ..] if first == second && first < UNSUPPORTED => {
                "has several overloads that fit equally well"
            }
            [(_, function), ..] => return Some(function),
            [] if any_failed(arguments) || !self.report.has_room() => return None,
            [] => "cannot be called",
        };
        let mut error = Diagnostic::error(
            span,
            format!("`{name}` {problem} with ({})", self.type_list(arguments)),
        );
        for &callee in self.overloads[overloads].iter().take(8) {
            if let Callee::Plain(function) = callee {
                let types: Vec<String> = self.signatures[&function]
                    .types()
                    .into_iter()
                    .map(|ty| self.types.name(ty))
                    .collect();
                error = error.note(format!("there is `{name}({})`", types.join(", ")));
            }
        }
        self.report.add(error);
        None
    }

    pub(super) fn type_list(&self, values: &[Value]) -> String {
        let names: Vec<String> = values
            .iter()
            .map(|value| format!("`{}`", self.types.name(value.ty)))
            .collect();
        names.join(", ")
    }

    pub(super) fn call_function(
        &mut self,
        function: FunctionId,
        receiver: Option<Value>,
        arguments: &[Value],
        span: Span,
    ) -> Value {
        let signature = self.signatures[&function].clone();
        self.request_body(function);
        if let Some(own) = self.signatures.get_mut(&function) {
            own.is_called = true;
        }
        self.depend_on(signature.unit);
        if self.types.has_objects(signature.result) {
            return self.inline_call(&signature, receiver, arguments, span);
        }
        self.note_call(function, span);
        self.holding(|checker| {
            let mut passed = Vec::new();
            if let Some(record) = signature.receiver {
                let whole = receiver.unwrap_or_else(|| checker.this(span));
                let object = checker.convert(whole, Ty::Record(record));
                for member in checker.unbundle(object) {
                    passed.push(checker.pass_by_reference(member));
                }
            } else if let Some(receiver) =
                receiver.filter(|&receiver| checker.has_effects(receiver))
            {
                checker.hold(receiver);
            }
            // Each pair is an argument, and the variable that stands in for it during the call.
            let mut copies = Vec::new();
            for (position, parameter) in signature.parameters.iter().enumerate() {
                let argument = match (arguments.get(position), parameter.default) {
                    (Some(&argument), _) => argument,
                    (_, Some(default)) => checker.in_space(signature.space, |checker| {
                        checker.initializer(default, parameter.ty)
                    }),
                    _ => checker.poison(span),
                };
                let argument = checker.pass(argument, parameter, &mut copies);
                passed.append(&mut checker.unbundle(argument));
            }
            let mut result = checker.distribute(&passed, span, &mut |checker, chosen| {
                let mut ids: Arguments = chosen.iter().map(|argument| argument.id).collect();
                for &buffer in signature
                    .counted
                    .iter()
                    .filter_map(|&position| chosen.get(position))
                {
                    let counter = checker.counter_of(buffer, span);
                    ids.push(checker.address_of(counter).id);
                }
                checker.add(ExpressionKind::Call(function, ids), signature.result, span)
            });
            // The result of a call is no place, whichever resources were chosen for it.
            checker.indirect.remove(&result.id);
            if copies.is_empty() {
                return result;
            }
            let mut steps = Vec::new();
            if result.ty == Ty::Void {
                steps.push(result);
            } else {
                result = checker.hold(result);
            }
            for (argument, copy) in copies {
                steps.push(checker.store(argument, copy, span));
            }
            if result.ty == Ty::Void {
                return checker.actions(&steps, span);
            }
            steps.push(result);
            checker.sequence(&steps, span)
        })
    }

    /// `this`, or a member of it if it is a bundle. A method may change the numbers, but no resource.
    fn pass_by_reference(&mut self, mut member: Value) -> Value {
        if member.ty == Ty::Error || self.types.has_objects(member.ty) {
            return member;
        } else if self.read_only_reason(member).is_some() || self.indirect.contains_key(&member.id)
        {
            member = self.temporary(member);
        }
        self.address_of(member)
    }

    fn pass(
        &mut self,
        argument: Value,
        parameter: &Parameter,
        copies: &mut Vec<(Value, Value)>,
    ) -> Value {
        if parameter.ty == Ty::Error {
            self.spoil(argument, argument.span);
        }
        if parameter.direction == Direction::In {
            return self.convert(argument, parameter.ty);
        } else if !self.check_writable(argument) {
            return self.poison(argument.span);
        }
        let is_direct = !self.indirect.contains_key(&argument.id);
        if is_direct && self.lower(parameter.ty) == self.tree[argument.id].ty {
            return argument;
        }
        let argument = self.stabilize(argument);
        let first = if parameter.direction == Direction::InOut {
            self.convert(argument, parameter.ty)
        } else {
            self.zero(parameter.ty, argument.span)
        };
        let copy = self.temporary(first);
        copies.push((argument, copy));
        copy
    }

    pub(super) fn note_call(&mut self, function: FunctionId, span: Span) {
        if self.body.result.is_some() {
            self.body.calls.push((function, span));
        } else {
            self.globals.calls.push((self.unit, function, span));
        }
    }
}
