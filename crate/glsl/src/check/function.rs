//! Declarations and definitions of functions, subroutines included.

use super::Checker;
use crate::profile::words::Keyword::{
    self, Const, In, InOut, Inline, MediumP, NoInline, NonUniform, Out, Precise, Subroutine,
};
use crate::profile::{feature, sksl_rule};
use crate::qualifiers::{Layout, Qualifiers, Words};
use crate::syntax::{self, BaseType, Braces, Identifier, Variables};
use shaderscope_ir::{Diagnostic, Name, leave_to_full_module};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{Block, Direction, Function, FunctionId, Storage, Symbol, VariableId};

impl Checker<'_> {
    pub(super) fn function(&mut self, declaration: &syntax::Function) {
        let name = declaration.name;
        if !self.is_global() && (declaration.body.is_some() || !self.has(feature::LOCAL_PROTOTYPES))
        {
            let error =
                Diagnostic::error(name.span, "a function cannot be declared inside another");
            self.report.add(error.help("is a `}` missing before this?"));
            return self.report.close();
        }
        let mut qualifiers = self.qualifiers(&declaration.qualifiers);
        let function = Function {
            name: name.name,
            span: name.span,
            result: self.result_type(declaration, &mut qualifiers),
            parameters: declaration
                .parameters
                .iter()
                .map(|parameter| self.parameter(parameter))
                .collect(),
            attributes: qualifiers.function_attributes(),
            body: None,
            subroutine_types: Vec::new(),
            calls: Vec::new(),
        };
        let id = match declaration
            .qualifiers
            .iter()
            .find(|qualifier| qualifier.keyword == Subroutine)
        {
            Some(qualifier) if qualifier.arguments.is_empty() => {
                return self.subroutine_type(declaration, function);
            }
            Some(qualifier) => {
                let id = self.declare_function(declaration, function);
                for argument in &qualifier.arguments {
                    self.join_subroutine_type(id, argument.name, declaration);
                }
                id
            }
            None => self.declare_function(declaration, function),
        };
        match &declaration.body {
            Some(body) => self.define(id, &declaration.parameters, body),
            None => self.in_scope(name.span, |checker| {
                checker.declare_parameters(&declaration.parameters, id)
            }),
        }
    }

    fn result_type(&mut self, declaration: &syntax::Function, qualifiers: &mut Qualifiers) -> Type {
        let is_subroutine = declaration
            .qualifiers
            .iter()
            .any(|each| each.keyword == Subroutine && !each.arguments.is_empty());
        let words = Words::PRECISION.and(&[Precise, Subroutine, Inline, NoInline, Keyword::Layout]);
        self.allow(&declaration.qualifiers, words, "a function");
        self.allow_layout(
            qualifiers,
            if is_subroutine { &[Layout::Index] } else { &[] },
            "this function",
        );
        let ty = self.declared_type(&declaration.result, qualifiers);
        let span = declaration.result.span;
        if matches!(declaration.result.base, BaseType::Struct(..)) {
            self.require(
                feature::EMBEDDED_STRUCTS,
                "a struct defined in a function's head",
                span,
            );
        }
        if self.has_unsized(ty) {
            self.error(span, "an array that a function returns needs a size");
        } else if (self.tree.types.has_resources(ty) && !self.has(feature::BINDLESS))
            || self.tree.types.is_passed_in_place(ty)
        {
            self.error(
                span,
                format!("a function cannot return {}", self.quoted(ty)),
            );
        } else if !self.tree.types.contents(ty).has_array
            || self.require(feature::ARRAY_VALUES, "returning an array", span)
        {
            return self.within_size_limit(ty, span);
        }
        Type::Error
    }

    fn parameter(&mut self, parameter: &Variables) -> VariableId {
        let mut qualifiers = self.qualifiers(&parameter.qualifiers);
        let direction = match (qualifiers.has(In), qualifiers.has(Out)) {
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            _ if qualifiers.has(InOut) => Direction::InOut,
            _ => Direction::In,
        };
        let mut ty = self.declared_type(&parameter.ty, &mut qualifiers);
        let name = match parameter.declarators.first() {
            Some(declarator) => {
                ty = self.with_dimensions(ty, &declarator.dimensions);
                declarator.name
            }
            None => Identifier {
                name: self.tree.names.intern("unnamed"),
                span: parameter.span,
            },
        };
        let is_image = matches!(
            self.tree.types.as_opaque(ty),
            Some(Opaque::Storage(_) | Opaque::Tensor { .. })
        );
        let mut words = Words::PRECISION
            .union(Words::DIRECTION)
            .and(&[Precise, NonUniform]);
        if direction == Direction::In {
            words = words.and(&[Const]);
        }
        if is_image || matches!(ty, Type::Reference(_)) {
            words = words.union(Words::MEMORY);
        }
        self.allow(&parameter.qualifiers, words, "this parameter");
        let problem = match ty {
            Type::Void => Some("a parameter cannot be `void`"),
            Type::Opaque(Opaque::Child(_)) => Some("a child cannot be a parameter"),
            _ if self.has_unsized(ty) => Some("an array that is a parameter needs a size"),
            _ if direction != Direction::In
                && self.tree.types.has_resources(ty)
                && !self.has(feature::BINDLESS) =>
            {
                Some("a sampler or an image cannot be an `out` parameter")
            }
            _ if matches!(parameter.ty.base, BaseType::Struct(..)) => {
                Some("a struct cannot be defined in a function's head")
            }
            _ if parameter
                .declarators
                .iter()
                .any(|declarator| declarator.initializer.is_some()) =>
            {
                Some("a parameter cannot have a default")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            self.error(parameter.span, problem);
            ty = Type::Error;
        }
        let ty = self.within_size_limit(ty, parameter.span);
        self.add_variable(name, ty, Storage::Parameter(direction), qualifiers)
    }

    /// The user's functions of this name that can be called from here.
    pub(super) fn overloads(&self, name: Name) -> impl Iterator<Item = FunctionId> {
        self.bindings(name)
            .map_while(|binding| match binding.symbol {
                Symbol::Function(function) => Some(function),
                _ => None,
            })
    }

    fn parameter_types<'f>(&'f self, function: &'f Function) -> impl Iterator<Item = Type> + 'f {
        function
            .parameters
            .iter()
            .map(|&parameter| self.tree[parameter].ty)
    }

    /// Which parameters are SkSL's `half` or `short`, by which overloads may differ.
    pub(super) fn halves<'f>(&'f self, function: &'f Function) -> impl Iterator<Item = bool> + 'f {
        function.parameters.iter().map(|&parameter| {
            self.profile.follows(sksl_rule::HALF_TYPES)
                && self.variable_qualifiers[parameter].has(MediumP)
        })
    }

    /// Declares a new function, or matches one with its earlier prototype.
    fn declare_function(
        &mut self,
        declaration: &syntax::Function,
        function: Function,
    ) -> FunctionId {
        let name = declaration.name;
        let is_same = |&other: &FunctionId| {
            let other = &self.tree[other];
            self.parameter_types(other)
                .eq(self.parameter_types(&function))
                && self.halves(other).eq(self.halves(&function))
        };
        let Some(id) = self.overloads(name.name).find(is_same) else {
            self.check_against_built_ins(&function);
            let is_overload = self.overloads(name.name).next().is_some();
            let id = self.tree.functions.push(function);
            if is_overload {
                self.bind(name, Symbol::Function(id))
            } else {
                self.declare(name, Symbol::Function(id))
            }
            return id;
        };
        let earlier = &self.tree[id];
        let text = self.text(name.name);
        let is_const = |parameter: VariableId| self.variable_qualifiers[parameter].has(Const);
        let differs = |(&a, &b): (&VariableId, &VariableId)| {
            self.tree[a].storage != self.tree[b].storage || is_const(a) != is_const(b)
        };
        let problem = if earlier.result != function.result
            && ![earlier.result, function.result].contains(&Type::Error)
        {
            format!("`{text}` was declared with these parameters and another result")
        } else if earlier
            .parameters
            .iter()
            .zip(&function.parameters)
            .any(differs)
        {
            format!("`{text}` was declared with other qualifiers on its parameters")
        } else if earlier.body.is_some() && declaration.body.is_some() {
            format!("`{text}` is defined twice")
        } else if declaration.body.is_none()
            && earlier.body.is_none()
            && !self.has(feature::REPEATED_PROTOTYPES)
        {
            format!("`{text}` is declared twice")
        } else if declaration.body.is_some() {
            self.tree.functions[id] = function;
            return id;
        } else {
            return self.tree.functions.push(function);
        };
        self.report
            .add(Diagnostic::error(name.span, problem).label(earlier.span, "first here"));
        self.tree.functions.push(function)
    }

    fn check_against_built_ins(&mut self, function: &Function) {
        if self.profile.follows(sksl_rule::RESERVED_FUNCTION_NAMES) {
            return self.check_against_intrinsics(function);
        }
        if !self.profile.es || self.gives_way(function.name) {
            return;
        }
        let may_overload = self.has(feature::OVERLOADED_BUILT_INS);
        let mut built_ins = self.built_in_functions(function.name);
        let takes_same = |overload| {
            self.tree.overloads[overload]
                .parameters
                .iter()
                .map(|each| each.ty)
                .eq(self.parameter_types(function))
        };
        if built_ins.any(|overload| !may_overload || takes_same(overload)) {
            let message = format!(
                "`{}` is a built-in function in {}",
                self.text(function.name),
                self.profile.name()
            );
            self.report.add(
                Diagnostic::error(function.span, message)
                    .help("give yours another name, or use the built-in"),
            );
        }
    }

    fn subroutine_type(&mut self, declaration: &syntax::Function, function: Function) {
        leave_to_full_module();
        if declaration.body.is_some() {
            self.error(declaration.name.span, "a subroutine type has no body");
        }
        let id = self.tree.functions.push(function);
        self.declare(declaration.name, Symbol::Type(Type::Subroutine(id)));
    }

    fn join_subroutine_type(
        &mut self,
        id: FunctionId,
        name: Identifier,
        declaration: &syntax::Function,
    ) {
        leave_to_full_module();
        let Some(Symbol::Type(Type::Subroutine(ty))) = self.lookup(name.name, name.span) else {
            return self.error(
                name.span,
                format!("`{}` is not a subroutine type", self.text(name.name)),
            );
        };
        let outline = |id: FunctionId| {
            let parameters = self.tree[id]
                .parameters
                .iter()
                .map(|&each| (self.tree[each].ty, self.tree[each].storage));
            (self.tree[id].result, parameters.collect::<Vec<_>>())
        };
        if outline(id) != outline(ty) {
            let error = Diagnostic::error(
                declaration.name.span,
                "this function does not match its subroutine type",
            );
            self.report
                .add(error.label(self.tree[ty].span, "declared here"));
        } else if declaration.body.is_none() {
            self.error(declaration.name.span, "a subroutine needs a body");
        }
        self.tree.functions[id].subroutine_types.push(ty);
        // A call through the type may reach this function.
        self.tree.functions[ty]
            .calls
            .push((id, declaration.name.span));
    }

    fn declare_parameters(&mut self, written: &[Variables], id: FunctionId) {
        for (parameter, variable) in written.iter().zip(self.tree[id].parameters.clone()) {
            self.tree.variables[variable].scope = self.scopes.current;
            if let Some(declarator) = parameter.declarators.first() {
                self.declare(declarator.name, Symbol::Variable(variable));
            }
        }
    }

    /// Checks a function's body, and stores it in the tree.
    pub(super) fn define(&mut self, id: FunctionId, parameters: &[Variables], body: &Braces) {
        self.function = Some(id);
        let block = self.in_scope(self.tree[id].span.to(body.span), |checker| {
            checker.declare_parameters(parameters, id);
            let scope = checker.scopes.current;
            let statements = if checker.has(feature::BODY_HIDES_PARAMETERS) {
                checker.in_scope(body.span, |checker| checker.statements(&body.statements))
            } else {
                checker.statements(&body.statements)
            };
            Block { scope, statements }
        });
        self.function = None;
        if !self.report.has_errors() {
            self.check_flow(id, &block, body.span);
            if self.profile.follows(sksl_rule::ASSIGNED_OUT_PARAMETERS)
                && !self.profile.follows(sksl_rule::UNCHECKED_OUT_PARAMETERS)
            {
                self.check_out_parameters(id);
            }
        }
        self.tree.functions[id].body = Some(block);
    }
}
