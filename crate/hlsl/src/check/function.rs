//! Declares functions, and checks their bodies.

use super::reach::UnitId;
use super::scope::{Entity, SpaceId};
use super::statement::can_finish;
use super::template::TemplateId;
use super::{Checker, Value, attribute};
use crate::syntax::{self, Expression, Word};
use crate::types::{Class, Port, RecordId, Ty};
use shaderscope_ir::{Diagnostic, Span, define_id};
use shaderscope_tree::attributes::{FunctionAttributes, Inlining};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Block, Direction, Function, FunctionId, Storage, Symbol, VariableId};

define_id! { pub struct OverloadsId; }

#[derive(Clone, Copy)]
pub enum Callee {
    Plain(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub word: Word,
    pub ty: Ty,
    pub direction: Direction,
    pub port: Port,
    pub default: Option<&'a Expression>,
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub written: &'a syntax::Function,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Ty,
    /// The struct that `this` is.
    pub receiver: Option<RecordId>,
    pub is_member: bool,
    /// Where it is declared.
    pub space: SpaceId,
    pub unit: UnitId,
    /// Whether its body has been checked, or waits for that.
    pub is_requested: bool,
    pub is_called: bool,
    /// The positions, among what it is passed, of the buffers whose counters it is passed too.
    pub counted: Vec<usize>,
}

impl Signature<'_> {
    pub fn types(&self) -> Vec<Ty> {
        self.parameters
            .iter()
            .map(|parameter| parameter.ty)
            .collect()
    }
}

/// What is known of the function whose body is being checked.
#[derive(Default)]
pub struct Body {
    pub unit: Option<UnitId>,
    pub result: Option<Ty>,
    pub function: Option<FunctionId>,
    pub this: Option<Value>,
    /// Each parameter whose counter is used, with the hidden one that points to that.
    pub counters: Vec<(VariableId, VariableId)>,
    /// The expression that is all of the statement at hand.
    pub statement: Option<Span>,
    /// The count of work at the start of each open loop.
    pub loops_started_at: Vec<usize>,
    /// The space of the innermost `switch`.
    pub switch_space: Option<SpaceId>,
    pub calls: Vec<(FunctionId, Span)>,
    pub can_break: bool,
    pub can_continue: bool,
    pub loop_variables: Vec<VariableId>,
    pub is_in_loop_start: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn overloads_named(&mut self, word: Word) -> OverloadsId {
        if let Some(Entity::Functions(id)) = self.own_entry(word.name).map(|entry| entry.entity) {
            return id;
        }
        let id = self.overloads.push(Vec::new());
        self.declare(word, Entity::Functions(id));
        id
    }

    pub(super) fn function(&mut self, written: &'a syntax::Function, record: Option<RecordId>) {
        let word = written.path.last.word;
        let Ok(holder) = self.holder(&written.path) else {
            return;
        };
        let is_operator = self
            .text(word.name)
            .strip_prefix("operator")
            .is_some_and(|rest| {
                rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_')
            });
        if is_operator && (self.options.is_2018 || (record.is_none() && holder.is_none())) {
            self.report.error(
                word.span,
                "an operator can be overloaded only by a method, in HLSL 2021",
            );
        }
        self.in_space(holder.unwrap_or(self.space), |checker| {
            let mut id = checker.add_function(written, record);
            let overloads = checker.overloads_named(word);
            match checker.earlier_declaration(overloads, id) {
                Some(earlier) => {
                    checker.redeclare(earlier, id);
                    id = earlier;
                }
                None if holder.is_some() => checker.report.error(
                    word.span,
                    "no function with these parameters is declared there",
                ),
                None => {
                    checker.check_defaults(id);
                    checker.overloads[overloads].push(Callee::Plain(id));
                    checker.tell_editor(word, Symbol::Function(id));
                }
            }
            // The methods of a template's instance are checked only if they are called.
            if !record.is_some_and(|record| checker.instances.origins.contains_key(&record)) {
                checker.request_body(id);
            }
        });
    }

    fn check_defaults(&mut self, id: FunctionId) {
        let mut from_first_default = self.signatures[&id]
            .parameters
            .iter()
            .skip_while(|parameter| parameter.default.is_none());
        if let Some(parameter) = from_first_default.find(|parameter| parameter.default.is_none()) {
            self.report.error(
                parameter.word.span,
                "this needs a default, as a parameter before it has one",
            );
        }
    }

    fn earlier_declaration(
        &mut self,
        overloads: OverloadsId,
        id: FunctionId,
    ) -> Option<FunctionId> {
        if !self.spend(self.overloads[overloads].len(), self.tree[id].span) {
            return None;
        }
        let own = &self.signatures[&id].parameters;
        let is_same = |(a, b): (&Parameter, &Parameter)| {
            a.ty == b.ty
                && a.ty != Ty::Error
                && (a.direction == Direction::In) == (b.direction == Direction::In)
        };
        self.overloads[overloads].iter().find_map(|&callee| {
            let Callee::Plain(other) = callee else {
                return None;
            };
            let theirs = &self.signatures[&other].parameters;
            if theirs.len() == own.len() && theirs.iter().zip(own).all(is_same) {
                Some(other)
            } else {
                None
            }
        })
    }

    fn redeclare(&mut self, earlier: FunctionId, id: FunctionId) {
        let Some(mut new) = self.signatures.remove(&id) else {
            return;
        };
        let mut old = self.signatures[&earlier].clone();
        let span = self.tree[id].span;
        let name = self.text(self.tree[id].name);
        let problem = if old.result != new.result {
            format!("`{name}` is already declared with these parameters, and another result")
        } else if old.written.body.is_some() && new.written.body.is_some() {
            format!("`{name}` is already defined")
        } else if old
            .parameters
            .iter()
            .zip(&new.parameters)
            .any(|(a, b)| a.default.is_some() && b.default.is_some())
        {
            format!("`{name}` already has its default arguments")
        } else {
            for (parameter, first) in new.parameters.iter_mut().zip(&old.parameters) {
                parameter.default = parameter.default.or(first.default);
            }
            if new.written.body.is_none() {
                for (first, parameter) in old.parameters.iter_mut().zip(&new.parameters) {
                    first.default = parameter.default;
                }
                self.signatures.insert(earlier, old);
            } else {
                self.units[old.unit].names.push(new.unit);
                self.tree.functions[earlier].span = span;
                self.signatures.insert(
                    earlier,
                    Signature {
                        written: new.written,
                        parameters: new.parameters,
                        ..old
                    },
                );
                if old.is_requested {
                    self.unchecked.push(earlier);
                }
            }
            return;
        };
        self.report.add(
            Diagnostic::error(span, problem).label(self.tree[earlier].span, "first declared here"),
        );
    }

    /// Adds a function with its signature, and no name in any space.
    pub(super) fn add_function(
        &mut self,
        written: &'a syntax::Function,
        record: Option<RecordId>,
    ) -> FunctionId {
        self.in_new_unit(|checker| {
            let word = written.path.last.word;
            checker.check_attributes(&written.attributes);
            checker.forbid_modifiers(
                &written.result,
                &[
                    "groupshared",
                    "uniform",
                    "in",
                    "out",
                    "inout",
                    "shared",
                    "volatile",
                ],
                "a function",
            );
            let result = checker.specifier(&written.result);
            let mut result = checker.with_lengths(result, &written.result_lengths, word.span);
            if let Some(object) = checker.types.as_object(result)
                && matches!(object.class, Class::Constant | Class::TextureBuffer)
            {
                result = object.element;
            }
            let parameters = written
                .parameters
                .iter()
                .map(|parameter| checker.parameter(parameter))
                .collect();
            let id = checker.add_empty_function(word, result);
            checker.tree.functions[id].attributes.is_precise =
                written.result.modifiers.has("precise");
            if attribute::find(&written.attributes, "noinline").is_some() {
                checker.tree.functions[id].attributes.inlining = Inlining::Never;
            }
            let signature = Signature {
                written,
                parameters,
                result,
                receiver: record.filter(|_| !written.result.modifiers.has("static")),
                is_member: record.is_some(),
                space: checker.space,
                unit: checker.unit,
                is_requested: false,
                is_called: false,
                counted: Vec::new(),
            };
            checker.signatures.insert(id, signature);
            id
        })
    }

    pub(super) fn add_empty_function(&mut self, word: Word, result: Ty) -> FunctionId {
        let lowered = self.lower(result);
        let id = self.tree.functions.push(Function {
            name: word.name,
            span: word.span,
            result: lowered,
            attributes: FunctionAttributes::default(),
            parameters: Vec::new(),
            body: None,
            subroutine_types: Vec::new(),
            calls: Vec::new(),
        });
        self.written.results[id] = Some(result);
        id
    }

    fn parameter(&mut self, written: &'a syntax::Parameter) -> Parameter<'a> {
        let syntax::Parameter {
            attributes,
            specifier,
            declarator,
        } = written;
        let word = declarator.word();
        let modifiers = specifier.modifiers;
        self.forbid_modifiers(specifier, &["static", "extern", "shared"], "a parameter");
        if modifiers.has("groupshared") {
            self.unsupported(specifier.span, "`groupshared` parameters");
        }
        let base = self.specifier(specifier);
        let mut ty = self.with_lengths(base, &declarator.lengths, word.span);
        let mut direction = match (modifiers.has("in"), modifiers.has("out")) {
            _ if modifiers.has("inout") => Direction::InOut,
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            _ => Direction::In,
        };
        if let Some(object) = self.types.as_object(self.types.innermost(ty)) {
            let is_array = self.types.as_array(ty).is_some();
            match object.class {
                Class::Stream(_) if direction != Direction::InOut => self
                    .report
                    .error(word.span, "a stream must be an `inout` parameter"),
                _ if direction == Direction::Out => {
                    ty = self
                        .unsupported(word.span, "`out` parameters that are resources")
                        .ty
                }
                Class::Constant | Class::TextureBuffer if !is_array => ty = object.element,
                Class::Constant | Class::TextureBuffer => {
                    ty = self
                        .unsupported(word.span, "arrays of buffers as parameters")
                        .ty
                }
                _ => {}
            }
            // An `inout` resource cannot be assigned here, so there is nothing to copy back.
            direction = Direction::In;
        } else if (ty == Ty::Void || self.types.is_unsized(ty)) && !self.is_complete(ty, word.span)
        {
            ty = Ty::Error;
        } else if direction != Direction::In && self.types.has_objects(ty) {
            ty = self
                .unsupported(word.span, "`out` parameters that hold resources")
                .ty;
        }
        let port = self.port(attributes, specifier, &declarator.annotations);
        Parameter {
            word,
            ty,
            direction,
            port,
            default: declarator.initializer.as_ref(),
        }
    }

    pub(super) fn request_body(&mut self, id: FunctionId) {
        if let Some(signature) = self.signatures.get_mut(&id)
            && !self.types.has_objects(signature.result)
            && !std::mem::replace(&mut signature.is_requested, true)
        {
            self.unchecked.push(id);
        }
    }

    pub(super) fn check_bodies(&mut self) {
        while let Some(id) = self.unchecked.pop() {
            let signature = self.signatures[&id].clone();
            if let (Some(body), None) = (&signature.written.body, &self.tree[id].body) {
                let outer = std::mem::replace(&mut self.unit, signature.unit);
                let span = self.tree[id].span.to(body.span);
                let space = self.in_space(signature.space, |checker| checker.add_scope(span));
                self.in_space(space, |checker| checker.define(id, &signature, body));
                self.unit = outer;
            }
        }
    }

    fn define(&mut self, id: FunctionId, signature: &Signature<'a>, body: &'a syntax::Block) {
        let span = self.tree[id].span;
        let mut result = signature.result;
        if result != Ty::Void && !self.is_complete(result, span) {
            result = Ty::Error;
        }
        self.body = Body {
            unit: Some(self.unit),
            function: Some(id),
            result: Some(result),
            ..Body::default()
        };
        let mut variables = Vec::new();
        if let Some(record) = signature.receiver {
            let word = self.made_up_word("this", span);
            let this = self.make_bundle(
                word,
                Ty::Record(record),
                Self::is_split,
                &mut |checker, word, ty| {
                    let variable = checker.add_parameter(word, ty, Direction::In, &mut variables);
                    if checker.types.has_objects(ty) {
                        return checker.variable(variable, ty, span);
                    }
                    checker.make_pointer(variable, Storage::Local);
                    checker.dereference(variable, ty, span)
                },
            );
            self.body.this = Some(this);
        }
        for parameter in &signature.parameters {
            self.declare_parameter(parameter, &mut variables);
        }
        let statements = self.statements(&body.statements);
        if !matches!(self.tree[id].result, Type::Void | Type::Error)
            && can_finish(&self.tree, &statements)
        {
            let brace = Span {
                start: body.span.end.saturating_sub(1),
                ..body.span
            };
            let message = format!(
                "`{}` can reach its end without returning a value",
                self.text(self.tree[id].name)
            );
            self.report
                .add(Diagnostic::error(brace, message).label(span, "declared here"));
        }
        self.add_counter_parameters(id, &mut variables);
        let function = &mut self.tree.functions[id];
        function.parameters = variables;
        function.body = Some(Block {
            scope: self.spaces[self.space].scope,
            statements,
        });
        function.calls = std::mem::take(&mut self.body).calls;
    }

    fn add_parameter(
        &mut self,
        word: Word,
        ty: Ty,
        direction: Direction,
        all: &mut Vec<VariableId>,
    ) -> VariableId {
        let ty = self.passable(ty, word.span);
        let id = self.add_variable(word, ty, Storage::Parameter(direction));
        all.push(id);
        id
    }

    /// `variables` gets one for the parameter, or one for each member if it is a bundle.
    fn declare_parameter(&mut self, parameter: &Parameter, variables: &mut Vec<VariableId>) {
        let Parameter {
            word,
            mut ty,
            direction,
            port,
            ..
        } = *parameter;
        let is_resource = self.types.as_object(self.types.innermost(ty)).is_some();
        if !is_resource && !self.is_complete(ty, word.span) {
            ty = Ty::Error;
        }
        // What is assigned to a resource would not reach the caller.
        let is_assignable = port.modifiers.find(&["out", "inout", "const"]).is_none();
        let value = self.make_bundle(word, ty, Self::is_split, &mut |checker, word, ty| {
            let id = checker.add_parameter(word, ty, direction, variables);
            let attributes = &mut checker.tree.variables[id].attributes;
            attributes.is_constant = port.modifiers.has("const");
            attributes.is_precise = port.modifiers.has("precise");
            let value = checker.variable(id, ty, word.span);
            if checker.types.has_objects(ty) && is_assignable {
                checker.add_local_resource(word, ty, vec![value])
            } else {
                value
            }
        });
        match variables.last() {
            Some(&id) if !self.types.has_objects(ty) => {
                self.declare(word, Entity::Variable(id, ty))
            }
            _ => self.declare_resource(word, value),
        }
    }

    fn add_counter_parameters(&mut self, id: FunctionId, variables: &mut Vec<VariableId>) {
        let mut counted = Vec::new();
        for (buffer, counter) in std::mem::take(&mut self.body.counters) {
            if self.signatures[&id].is_called {
                self.unsupported(self.tree[buffer].span, "the counter of a parameter, in a template or a function that is called before it is defined");
            }
            counted.extend(variables.iter().position(|&each| each == buffer));
            variables.push(counter);
        }
        if let Some(signature) = self.signatures.get_mut(&id) {
            signature.counted = counted;
        }
    }
}
