//! Declares functions, and checks their bodies.

use super::reach::UnitId;
use super::scope::{Entity, SpaceId};
use super::statement::can_finish;
use super::template::TemplateId;
use super::{Checker, attribute};
use crate::syntax::{self, Expression, Word};
use crate::types::{Class, Port, RecordId, Ty};
use shaderscope_ir::{Diagnostic, Span, define_id};
use shaderscope_tree::attributes::{FunctionAttributes, Inlining};
use shaderscope_tree::types::{Pointer, Type};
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
    /// The pointer to what `this` is.
    pub this: Option<(VariableId, RecordId)>,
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
        let old = self.signatures[&earlier].clone();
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
            if new.written.body.is_some() {
                for (parameter, first) in new.parameters.iter_mut().zip(&old.parameters) {
                    parameter.default = parameter.default.or(first.default);
                }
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
                Class::Constant | Class::TextureBuffer if !is_array => ty = object.element,
                Class::Constant | Class::TextureBuffer => {
                    ty = self
                        .unsupported(word.span, "arrays of buffers as parameters")
                        .ty
                }
                _ => {}
            }
            // Nothing can be assigned to an object, so there is nothing to copy back.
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
            result: Some(result),
            ..Body::default()
        };
        let mut variables = Vec::new();
        if let Some(record) = signature.receiver {
            if self.types.records[record].has_objects {
                self.unsupported(span, "methods of structs that hold resources");
            }
            let word = self.made_up_word("this", span);
            let this =
                self.add_variable(word, Ty::Record(record), Storage::Parameter(Direction::In));
            let pointer = Pointer {
                pointee: self.tree[this].ty,
                storage: Storage::Local,
                can_write: true,
            };
            self.tree.variables[this].ty = self.tree.types.pointer(pointer);
            self.written.variables[this] = None;
            self.body.this = Some((this, record));
            variables.push(this);
        }
        for parameter in &signature.parameters {
            let is_sound = self
                .types
                .as_object(self.types.innermost(parameter.ty))
                .is_some()
                || self.is_complete(parameter.ty, parameter.word.span);
            let ty = if is_sound { parameter.ty } else { Ty::Error };
            let value = self.make_bundle(parameter.word, ty, &mut |checker, word, ty| {
                let ty = checker.passable(ty, word.span);
                let variable =
                    checker.add_variable(word, ty, Storage::Parameter(parameter.direction));
                let attributes = &mut checker.tree.variables[variable].attributes;
                attributes.is_constant = parameter.port.modifiers.has("const");
                attributes.is_precise = parameter.port.modifiers.has("precise");
                variables.push(variable);
                checker.variable(variable, ty, word.span)
            });
            match variables.last() {
                Some(&variable) if !self.is_bundle(ty) => {
                    self.declare(parameter.word, Entity::Variable(variable, value.ty))
                }
                _ => self.declare(parameter.word, Entity::Alias(value)),
            }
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
        let function = &mut self.tree.functions[id];
        function.parameters = variables;
        function.body = Some(Block {
            scope: self.spaces[self.space].scope,
            statements,
        });
        function.calls = std::mem::take(&mut self.body).calls;
    }
}
