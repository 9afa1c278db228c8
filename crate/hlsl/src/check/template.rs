//! Templates. An instance is the template's syntax, checked with its parameters bound.

use super::Checker;
use super::function::Callee;
use super::reach::UnitId;
use super::scope::{Entity, Entry, Found, SpaceId};
use crate::syntax::{
    self, Argument, Base, Declaration, Expression, ExpressionKind, Path, Segment, Specifier,
    TemplateParameter,
};
use crate::types::{Form, Kind, Numeric, RecordId, Ty};
use crate::words;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Span, define_id};
use shaderscope_tree::FunctionId;

define_id! { pub struct TemplateId; }

/// What making one instance counts as, against the checker's limit on work.
const INSTANCE_WORK: usize = 400;

/// A template argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Given {
    Type(Ty),
    Number(i64),
}

pub struct Template<'a> {
    pub written: &'a syntax::Template,
    pub space: SpaceId,
    /// The struct of which it is a method.
    pub record: Option<RecordId>,
    specializations: Vec<&'a syntax::Template>,
}

#[derive(Default)]
pub struct Instances {
    types: FxHashMap<(TemplateId, Vec<Given>), (Ty, UnitId)>,
    functions: FxHashMap<(TemplateId, Vec<Given>), FunctionId>,
    pub origins: FxHashMap<RecordId, (TemplateId, Vec<Given>)>,
}

/// What is known so far of a template's parameters.
struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    given: Vec<Option<Given>>,
    /// How many of them the source wrote out. Those are not deduced.
    explicit: usize,
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter], explicit: &[Given]) -> Self {
        let given = (0..parameters.len())
            .map(|position| explicit.get(position).copied())
            .collect();
        Self {
            parameters,
            given,
            explicit: explicit.len(),
        }
    }

    fn position(&self, path: &Path) -> Option<usize> {
        let position = self
            .parameters
            .iter()
            .position(|parameter| parameter.name.name == path.last.word.name);
        position.filter(|_| path.holders.is_empty())
    }

    fn bind(&mut self, position: usize, actual: Given) -> bool {
        position < self.explicit || *self.given[position].get_or_insert(actual) == actual
    }
}

fn record_of(template: &syntax::Template) -> Option<&syntax::Record> {
    match &template.declaration {
        Declaration::Variables(syntax::Variables {
            specifier:
                Specifier {
                    base: Base::Record(record),
                    ..
                },
            ..
        }) => Some(record),
        _ => None,
    }
}

pub fn function_of(template: &syntax::Template) -> Option<&syntax::Function> {
    match &template.declaration {
        Declaration::Function(function) => Some(function),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn template(&mut self, written: &'a syntax::Template, record: Option<RecordId>) {
        if self.options.is_2018 {
            self.report.error(written.span, "templates need HLSL 2021");
        }
        let template = Template {
            written,
            space: self.space,
            record,
            specializations: Vec::new(),
        };
        if let Some(function) = function_of(written) {
            if !function.path.holders.is_empty() {
                return self.report.error(
                    written.span,
                    "Shaderscope does not support defining a template's method outside its struct",
                );
            } else if written.parameters.is_empty() {
                return self.specialize_function(function);
            }
            let id = self.templates.push(template);
            let overloads = self.overloads_named(function.path.last.word);
            return self.overloads[overloads].push(Callee::Template(id));
        }
        let segment = match (&written.declaration, record_of(written)) {
            (
                _,
                Some(syntax::Record {
                    name: Some(segment),
                    ..
                }),
            ) => segment,
            (Declaration::Typedef(alias), _) => &alias.declarators[0].path.last,
            _ => {
                let message =
                    "Shaderscope supports only templates of functions, structs and aliases";
                self.report.error(written.span, message);
                // Its name would be reported as unknown.
                return self.report.close();
            }
        };
        match self.own_entry(segment.word.name).map(|entry| entry.entity) {
            Some(Entity::Template(id)) if segment.arguments.is_some() => {
                self.templates[id].specializations.push(written)
            }
            Some(Entity::Template(id))
                if record_of(self.templates[id].written)
                    .is_some_and(|old| old.members.is_none()) =>
            {
                self.templates[id].written = written
            }
            _ => {
                let id = self.templates.push(template);
                self.declare(segment.word, Entity::Template(id));
            }
        }
    }

    pub(super) fn template_arguments(&mut self, written: &'a [Argument]) -> Option<Vec<Given>> {
        written
            .iter()
            .map(|argument| self.template_argument(argument))
            .collect()
    }

    fn template_argument(&mut self, argument: &'a Argument) -> Option<Given> {
        let ty = match argument {
            Argument::Type(specifier) => self.specifier(specifier),
            Argument::Value(value) => {
                return Some(Given::Number(
                    self.constant_integer(value, "a template argument")?,
                ));
            }
        };
        if ty == Ty::Error {
            None
        } else {
            Some(Given::Type(ty))
        }
    }

    /// Declares the parameters in a new space. Gives it and the arguments, with the defaults filled
    /// in, or `None` if one is missing or of the wrong sort.
    fn bind_parameters(
        &mut self,
        outer: SpaceId,
        deduction: &Deduction<'a>,
    ) -> Option<(SpaceId, Vec<Given>)> {
        let space = self.in_space(outer, Self::add_space);
        let mut all = Vec::new();
        self.in_space(space, |checker| {
            for (parameter, &given) in deduction.parameters.iter().zip(&deduction.given) {
                let given =
                    given.or_else(|| checker.template_argument(parameter.default.as_ref()?))?;
                let entity = match (given, &parameter.value_type) {
                    (Given::Type(ty), None) => Entity::Type(ty, None),
                    (Given::Number(number), Some(specifier)) => {
                        let ty = checker.specifier(specifier);
                        let value = checker.integer(Kind::LiteralInt, number, parameter.name.span);
                        Entity::Alias(checker.cast(value, ty))
                    }
                    _ => return None,
                };
                let entry = Entry {
                    entity,
                    unit: checker.unit,
                    span: parameter.name.span,
                };
                checker.spaces[space]
                    .entries
                    .insert(parameter.name.name, entry);
                all.push(given);
            }
            Some(())
        })?;
        Some((space, all))
    }

    pub(super) fn type_instance(&mut self, id: TemplateId, segment: &'a Segment) -> Ty {
        let span = segment.word.span;
        let Template { written, space, .. } = self.templates[id];
        let Some(explicit) =
            self.template_arguments(segment.arguments.as_deref().unwrap_or_default())
        else {
            return Ty::Error;
        };
        let bound = self.bind_parameters(space, &Deduction::new(&written.parameters, &explicit));
        let Some((space, given)) = bound.filter(|_| explicit.len() <= written.parameters.len())
        else {
            return self.no_type(
                span,
                format!(
                    "these are not the template arguments that `{}` takes",
                    self.text(segment.word.name)
                ),
            );
        };
        if let Declaration::Typedef(alias) = &written.declaration {
            return self.in_space(space, |checker| checker.specifier(&alias.specifier));
        }
        let key = (id, given);
        if !self.instances.types.contains_key(&key) && self.spend(INSTANCE_WORK, span) {
            self.in_new_unit(|checker| checker.record_instance(&key, space, segment));
        }
        let Some(&(ty, unit)) = self.instances.types.get(&key) else {
            return Ty::Error;
        };
        self.depend_on(unit);
        ty
    }

    fn record_instance(
        &mut self,
        key: &(TemplateId, Vec<Given>),
        space: SpaceId,
        segment: &'a Segment,
    ) {
        let (id, given) = key;
        let mut matches = Vec::new();
        for special in self.templates[*id].specializations.clone() {
            if let Some(space) = self.match_specialization(*id, special, given) {
                matches.push((special, space));
            }
        }
        // The one with the fewest parameters is the most special.
        matches.sort_by_key(|(special, _)| special.parameters.len());
        if let [first, second, ..] = matches[..]
            && first.0.parameters.len() == second.0.parameters.len()
        {
            self.unsupported(
                segment.word.span,
                "a choice between partial specializations that both fit",
            );
        }
        let (written, space) = matches
            .first()
            .copied()
            .unwrap_or((self.templates[*id].written, space));
        let Some(definition) = record_of(written) else {
            return;
        };
        let record = self.add_record(segment.word);
        self.instances
            .types
            .insert(key.clone(), (Ty::Record(record), self.unit));
        self.instances.origins.insert(record, key.clone());
        let entry = Entry {
            entity: Entity::Type(Ty::Record(record), None),
            unit: self.unit,
            span: definition.span,
        };
        self.spaces[space].entries.insert(segment.word.name, entry);
        self.in_space(space, |checker| checker.define_record(record, definition));
    }

    fn match_specialization(
        &mut self,
        id: TemplateId,
        special: &'a syntax::Template,
        given: &[Given],
    ) -> Option<SpaceId> {
        let patterns = record_of(special)?.name.as_ref()?.arguments.as_deref()?;
        let mut deduction = Deduction::new(&special.parameters, &[]);
        if !self.deduce_all(&mut deduction, patterns, given) {
            return None;
        }
        let (space, _) = self.bind_parameters(self.templates[id].space, &deduction)?;
        let spelled = self.in_space(space, |checker| checker.template_arguments(patterns))?;
        if given.starts_with(&spelled) {
            Some(space)
        } else {
            None
        }
    }

    fn deduce_all(
        &mut self,
        deduction: &mut Deduction<'a>,
        patterns: &'a [Argument],
        actual: &[Given],
    ) -> bool {
        patterns.iter().zip(actual).all(|pair| match pair {
            (Argument::Type(specifier), &Given::Type(ty)) => {
                self.deduce(deduction, specifier, &specifier.lengths, ty)
            }
            (Argument::Value(value), &Given::Number(number)) => {
                deduce_number(deduction, value, number)
            }
            _ => false,
        })
    }

    /// Learns what it can from a type as written and the type that it must be. Gives false if they
    /// contradict what is known.
    fn deduce(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a Specifier,
        lengths: &'a [Option<Expression>],
        mut actual: Ty,
    ) -> bool {
        for written in lengths {
            let Some((element, length)) = self.types.as_array(actual) else {
                return false;
            };
            if written.as_ref().is_some_and(|written| {
                !deduce_number(deduction, written, length.unwrap_or(0).into())
            }) {
                return false;
            }
            actual = element;
        }
        let Base::Named(path) = &pattern.base else {
            return true;
        };
        if let Some(position) = deduction.position(path) {
            return deduction.bind(position, Given::Type(actual));
        }
        let Some(patterns) = &path.last.arguments else {
            return true;
        };
        let scalar = |kind| Given::Type(Ty::new(kind, Form::Scalar));
        let inner = match (self.text(path.last.word.name), actual) {
            (
                "vector",
                Ty::Numeric(Numeric {
                    kind,
                    form: Form::Vector(lanes),
                }),
            ) => vec![scalar(kind), Given::Number(lanes.into())],
            (
                "matrix",
                Ty::Numeric(Numeric {
                    kind,
                    form: Form::Matrix(rows, columns),
                }),
            ) => vec![
                scalar(kind),
                Given::Number(rows.into()),
                Given::Number(columns.into()),
            ],
            (name, Ty::Object(id)) if words::object(name).is_some() => {
                let object = self.types.objects[id];
                vec![
                    Given::Type(object.element),
                    Given::Number(object.count.into()),
                ]
            }
            (_, Ty::Record(id)) => self
                .instances
                .origins
                .get(&id)
                .map(|origin| origin.1.clone())
                .unwrap_or_default(),
            _ => Vec::new(),
        };
        self.deduce_all(deduction, patterns, &inner)
    }

    /// The instance of a function template for these arguments, if there is one.
    pub(super) fn function_instance(
        &mut self,
        id: TemplateId,
        explicit: &[Given],
        arguments: &[Ty],
        span: Span,
    ) -> Option<FunctionId> {
        let (key, space) = self.deduce_function(id, explicit, arguments)?;
        if let Some(&function) = self.instances.functions.get(&key) {
            return Some(function);
        }
        if !self.spend(INSTANCE_WORK, span) {
            return None;
        }
        let Template {
            written, record, ..
        } = self.templates[id];
        let written = function_of(written)?;
        let function = self.in_space(space, |checker| checker.add_function(written, record));
        self.instances.functions.insert(key, function);
        Some(function)
    }

    fn deduce_function(
        &mut self,
        id: TemplateId,
        explicit: &[Given],
        arguments: &[Ty],
    ) -> Option<((TemplateId, Vec<Given>), SpaceId)> {
        let Template { written, space, .. } = self.templates[id];
        let parameters = &function_of(written)?.parameters;
        if arguments.len() > parameters.len() || explicit.len() > written.parameters.len() {
            return None;
        }
        let mut deduction = Deduction::new(&written.parameters, explicit);
        // A literal has a say only where no other argument has settled the type.
        for takes_literals in [false, true] {
            for (parameter, &ty) in parameters.iter().zip(arguments) {
                let literal = ty
                    .numeric()
                    .map(|numeric| numeric.kind)
                    .filter(|kind| kind.is_literal());
                if literal.is_some() != takes_literals {
                    continue;
                }
                let settled = literal.map_or(ty, |kind| ty.with_kind(kind.settled()));
                if !self.deduce(
                    &mut deduction,
                    &parameter.specifier,
                    &parameter.declarator.lengths,
                    settled,
                ) && !takes_literals
                {
                    return None;
                }
            }
        }
        let (space, given) = self.bind_parameters(space, &deduction)?;
        Some(((id, given), space))
    }

    /// `template <> float f<float>(…)` takes the place of that instance.
    fn specialize_function(&mut self, written: &'a syntax::Function) {
        let segment = &written.path.last;
        let explicit = self.template_arguments(segment.arguments.as_deref().unwrap_or_default());
        let (Some(explicit), Found::Entity(Entity::Functions(overloads))) =
            (explicit, self.resolve(&written.path))
        else {
            return self
                .report
                .error(segment.word.span, "this specializes no template");
        };
        for callee in self.overloads[overloads].clone() {
            let Callee::Template(id) = callee else {
                continue;
            };
            let function = self.add_function(written, self.templates[id].record);
            let types = self.signatures[&function].types();
            let has_count = function_of(self.templates[id].written)
                .is_some_and(|general| general.parameters.len() == types.len());
            if has_count && let Some((key, _)) = self.deduce_function(id, &explicit, &types) {
                self.instances.functions.insert(key, function);
                return;
            }
        }
        self.report
            .error(segment.word.span, "this specializes no template");
    }

    pub(super) fn constant_integer(&mut self, written: &'a Expression, what: &str) -> Option<i64> {
        let value = self.expression(written);
        let number = self.as_integer(value);
        if number.is_none() && value.ty != Ty::Error {
            self.report
                .error(written.span, format!("{what} must be a constant integer"));
        }
        number
    }
}

fn deduce_number(deduction: &mut Deduction, pattern: &Expression, actual: i64) -> bool {
    match &*pattern.kind {
        ExpressionKind::Name(path) => deduction
            .position(path)
            .is_none_or(|position| deduction.bind(position, Given::Number(actual))),
        _ => true,
    }
}
