//! Declarations of variables, global and local.

use super::Checker;
use super::layout::format_texel;
use crate::profile::words::Keyword::{
    self, Attribute, Buffer, Const, In, NonUniform, Out, Precise, Shared, Subroutine, Uniform,
    Varying, Volatile, WriteOnly,
};
use crate::profile::{feature, sksl_rule, vulkan};
use crate::qualifiers::{Layout, Qualifiers, Words};
use crate::syntax::{BaseType, Declarator, Identifier, Variables};
use crate::{Dialect, ProgramKind};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Shape, Span};
use shaderscope_tree::attributes::Attributes;
use shaderscope_tree::types::{Dimension, Opaque, Type};
use shaderscope_tree::{
    ExpressionId, Statement, StatementKind, Storage, Symbol, Variable, VariableId,
};

const PLAIN: Words = Words::PRECISION.and(&[Const, Precise, NonUniform]);

impl Checker<'_> {
    pub(super) fn add_variable(
        &mut self,
        name: Identifier,
        ty: Type,
        storage: Storage,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let id = self.tree.variables.push(Variable {
            name: name.name,
            span: name.span,
            ty,
            storage,
            attributes: Attributes::default(),
            scope: self.scopes.current,
            initializer: None,
            built_in: None,
            is_used: false,
            is_assigned: false,
            used_length: 0,
        });
        self.variable_qualifiers[id] = qualifiers;
        id
    }

    pub(super) fn variables(&mut self, declaration: &Variables, output: &mut Vec<Statement>) {
        let mut qualifiers = self.qualifiers(&declaration.qualifiers);
        let base = self.declared_type(&declaration.ty, &mut qualifiers);
        let storage = self.storage(&qualifiers);
        if declaration.declarators.is_empty() {
            return self.empty_declaration(declaration, base);
        }
        if IS_COMPLETE && qualifiers.words.has_any(Words::PASSED) && self.is_global() {
            self.check_passed(
                &declaration.qualifiers,
                &mut qualifiers,
                declaration.ty.span,
            );
        } else {
            self.check_variable_qualifiers(declaration, &qualifiers, storage, base);
        }
        for declarator in &declaration.declarators {
            let ty = self.with_dimensions(base, &declarator.dimensions);
            if self.redeclare(declarator, ty, storage, &qualifiers) {
                continue;
            }
            let variable = self.variable(declarator, ty, storage, &qualifiers);
            if storage == Storage::Local {
                let end = self.tree[variable]
                    .initializer
                    .map_or(declarator.name.span, |value| self.span(value));
                let start = if declaration.declarators.len() == 1 {
                    declaration.span
                } else {
                    declarator.name.span
                };
                output.push(Statement {
                    kind: StatementKind::Declare(variable),
                    span: start.to(end),
                });
            }
        }
    }

    fn empty_declaration(&mut self, declaration: &Variables, ty: Type) {
        if matches!(declaration.ty.base, BaseType::Named(_))
            && (self.profile.follows(sksl_rule::NO_EMPTY_DECLARATIONS)
                || (self.profile.es && self.has_unsized(ty)))
        {
            self.error(declaration.span, "this declaration needs a name");
        }
    }

    pub(super) fn storage(&self, qualifiers: &Qualifiers) -> Storage {
        if !self.is_global() {
            return Storage::Local;
        }
        let has = |keyword| qualifiers.has(keyword);
        if has(Uniform) || (has(In) && self.profile.follows(sksl_rule::HOST_PARAMETERS)) {
            Storage::Uniform
        } else if has(In) || has(Attribute) {
            Storage::Input
        } else if has(Out) || (has(Varying) && self.profile.kind == ProgramKind::Vertex) {
            Storage::Output
        } else if has(Varying) {
            Storage::Input
        } else if has(Buffer) {
            Storage::Buffer
        } else if has(Shared) || has(Keyword::TaskPayload) {
            Storage::Shared
        } else {
            Storage::Private
        }
    }

    fn check_variable_qualifiers(
        &mut self,
        declaration: &Variables,
        qualifiers: &Qualifiers,
        storage: Storage,
        ty: Type,
    ) {
        let list = &declaration.qualifiers[..];
        let span = declaration.ty.span;
        match storage {
            Storage::Local if matches!(self.tree.types.innermost(ty), Type::Reference(_)) => {
                self.allow(list, PLAIN.union(Words::MEMORY), "a local variable")
            }
            Storage::Local => self.allow(list, PLAIN, "a local variable"),
            Storage::Input | Storage::Output => {
                self.check_varying_qualifiers(list, qualifiers, storage, span)
            }
            Storage::Uniform => self.check_uniform_qualifiers(
                declaration,
                qualifiers,
                self.tree.types.innermost(ty),
            ),
            Storage::Buffer => self.error(span, "a `buffer` variable must be in a block"),
            Storage::Shared if !self.profile.kind.has_workgroups() => {
                self.error(span, "only a compute shader has `shared` variables");
            }
            Storage::Shared => self.allow(
                list,
                Words::PRECISION
                    .union(Words::COHERENCE)
                    .and(&[Shared, Precise, Volatile]),
                "a shared variable",
            ),
            _ => {
                self.allow(list, PLAIN.and(&[Keyword::Layout]), "a global variable");
                let is_scalar_constant =
                    qualifiers.has(Const) && ty.shape().is_some_and(Shape::is_scalar);
                self.allow_layout(
                    qualifiers,
                    if is_scalar_constant {
                        &[Layout::ConstantId]
                    } else {
                        &[]
                    },
                    "this variable",
                );
            }
        }
    }

    fn check_uniform_qualifiers(
        &mut self,
        declaration: &Variables,
        qualifiers: &Qualifiers,
        ty: Type,
    ) {
        use crate::qualifiers::Layout::{
            Binding, Color, DescriptorHeap, Format, InputAttachment, Location, Offset, Set,
        };
        let words = Words::PRECISION.and(&[Uniform, Keyword::Layout, Precise]);
        let words = if self.profile.follows(sksl_rule::IN_UNIFORMS) {
            words.and(&[In])
        } else {
            words
        };
        let (words, layouts): (Words, &[Layout]) = match ty {
            Type::Opaque(Opaque::Storage(image)) if image.dimension == Dimension::Subpass => {
                (words, &[Set, Binding, InputAttachment])
            }
            Type::Opaque(Opaque::Storage(_)) => (
                words.union(Words::MEMORY),
                &[Location, Set, Binding, DescriptorHeap, Format],
            ),
            Type::Opaque(Opaque::Tensor { .. }) => (words.union(Words::MEMORY), &[Set, Binding]),
            Type::Opaque(Opaque::AtomicCounter) => (words, &[Set, Binding, Offset]),
            Type::Opaque(_) => (words, &[Location, Set, Binding, DescriptorHeap]),
            Type::Subroutine(_) => (words.and(&[Subroutine]), &[Location]),
            Type::Error => return,
            _ => (words, &[Location, Color]),
        };
        self.allow(&declaration.qualifiers, words, "this uniform");
        self.allow_layout(qualifiers, layouts, "this uniform");
        if let Some(location) = qualifiers.entry(Location) {
            self.require(
                feature::UNIFORM_LOCATIONS,
                "a uniform's `location`",
                location.span,
            );
        }
        let Type::Opaque(Opaque::Storage(image)) = ty else {
            return;
        };
        let span = declaration.ty.span;
        match qualifiers.entry(Format) {
            Some(format) if format_texel(format.value) != image.texel => {
                self.error(
                    format.span,
                    format!("this format does not suit {}", self.quoted(ty)),
                );
            }
            _ if image.dimension == Dimension::Subpass
                && !qualifiers.has_layout(InputAttachment) =>
            {
                self.error(
                    span,
                    "a subpass input needs `layout(input_attachment_index = …)`",
                );
            }
            _ if image.dimension == Dimension::Subpass => {}
            None if self.profile.es
                || (!qualifiers.has(WriteOnly)
                    && !self.has(feature::BINDLESS)
                    && !self.has(vulkan::UNFORMATTED_LOADS)) =>
            {
                self.error(span, "this image needs a format, as in `layout(rgba8)`");
            }
            _ => {}
        }
    }

    fn variable(
        &mut self,
        declarator: &Declarator,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) -> VariableId {
        let span = declarator.name.span;
        let mut ty = if self.suits_storage(ty, storage, qualifiers, span) {
            ty
        } else {
            Type::Error
        };
        // The name is not in scope in its own initializer.
        let initializer = declarator
            .initializer
            .map(|initializer| self.initializer(initializer, ty));
        match initializer {
            Some(value) if self.has_unsized(ty) => ty = self.ty(value),
            None if qualifiers.has(Const) && !self.profile.follows(sksl_rule::LOOSE_CONST) => {
                self.error(span, "a `const` variable needs an initializer");
            }
            _ => {}
        }
        ty = self.within_size_limit(ty, span);
        let id = self.add_variable(declarator.name, ty, storage, qualifiers.clone());
        self.tree.variables[id].initializer = initializer;
        if let Some(value) = initializer {
            self.check_initializer(id, value);
        }
        if matches!(storage, Storage::Input | Storage::Output) {
            self.finish_varying(id);
        }
        if self.profile.follows(sksl_rule::HOST_PARAMETERS) {
            self.settle_parameter(id);
        }
        if self.profile.follows(sksl_rule::RESTRICTED_VARIABLES) {
            self.check_sksl_variable(id);
        }
        self.check_sizes(id);
        self.declare(declarator.name, Symbol::Variable(id));
        id
    }

    fn suits_storage(
        &mut self,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> bool {
        let is_resource = self.tree.types.has_resources(ty) && !self.has(feature::BINDLESS);
        let is_subroutine = matches!(self.tree.types.innermost(ty), Type::Subroutine(_));
        let problem = match ty {
            Type::Void => "a variable cannot be `void`".into(),
            _ if is_resource && storage != Storage::Uniform => {
                format!("a variable of type {} must be a `uniform`", self.quoted(ty))
            }
            _ if IS_COMPLETE && !self.may_hold(storage, qualifiers, ty) => format!(
                "only a local or a plain global variable can be {}",
                self.quoted(ty)
            ),
            _ if is_subroutine && !qualifiers.has(Subroutine) => {
                format!(
                    "a variable of type {} must be a `subroutine uniform`",
                    self.quoted(ty)
                )
            }
            _ => return true,
        };
        self.error(span, problem);
        false
    }

    /// Reports the unsized dimensions that nothing will give a size to.
    pub(super) fn check_sizes(&mut self, id: VariableId) {
        let Variable {
            ty, span, storage, ..
        } = self.tree[id];
        let array = match self.tree.types.as_array(ty) {
            Some(array) if self.has_unsized(ty) => array,
            _ => return,
        };
        let is_bound_later =
            matches!(storage, Storage::Uniform | Storage::Buffer) && self.has(feature::NON_UNIFORM);
        let may_wait = self.has(feature::IMPLICIT_ARRAY_SIZES)
            || is_bound_later
            || self.vertex_arrays.last() == Some(&id);
        if !may_wait || self.has_unsized(array.element) {
            self.error(span, "this array needs a size");
            self.tree.variables[id].ty = Type::Error;
        }
    }

    fn check_initializer(&mut self, id: VariableId, value: ExpressionId) {
        let variable = &self.tree[id];
        let span = self.span(value);
        let is_constant = self.tree[value].constant.is_some() || self.ty(value) == Type::Error;
        let name = self.text(variable.name);
        let is_const = self.variable_qualifiers[id].has(Const);
        let not_constant = |make: fn(Span, String) -> Diagnostic, what: &str| {
            self.blame_variable_part(
                make(
                    span,
                    format!("the initializer of {what} `{name}` is not a constant expression"),
                ),
                value,
            )
        };
        let is_lenient = self.profile.dialect == Dialect::Shadertoy
            || (self.profile.version == 100
                && !self.profile.follows(sksl_rule::STRICT_GLOBAL_INITIALIZERS));
        let diagnostic = match variable.storage {
            Storage::Input | Storage::Output | Storage::Shared | Storage::Buffer => {
                Diagnostic::error(span, format!("`{name}` cannot have an initializer"))
            }
            _ if self.variable_qualifiers[id].words.has_any(Words::PASSED)
                || variable.ty == Type::RayQuery =>
            {
                Diagnostic::error(span, format!("`{name}` cannot have an initializer"))
            }
            Storage::Uniform if !self.has(feature::UNIFORM_INITIALIZERS) => self.profile.lacks(
                feature::UNIFORM_INITIALIZERS,
                "an initializer for a uniform",
                span,
            ),
            _ if self.tree.types.contents(variable.ty).has_array
                && !self.has(feature::ARRAY_VALUES) =>
            {
                self.profile
                    .lacks(feature::ARRAY_VALUES, "an initializer for an array", span)
            }
            _ if self.variable_qualifiers[id].has_layout(Layout::ConstantId)
                && self.tree[value].is_specialized =>
            {
                Diagnostic::error(
                    span,
                    "the default of a specialization constant cannot depend on another",
                )
            }
            Storage::Uniform if is_constant => {
                Diagnostic::warning(span, format!("this default for `{name}` is not used"))
                    .note("Vulkan and WebGPU take every uniform's value from the host")
            }
            _ if is_constant => return,
            Storage::Uniform => not_constant(Diagnostic::error, "the uniform"),
            Storage::Local if !is_const || self.has(feature::RUNTIME_CONST) => return,
            _ if is_const && !self.profile.follows(sksl_rule::LOOSE_CONST) => {
                not_constant(Diagnostic::error, "the constant").help("remove `const`")
            }
            _ if self.has(feature::RUNTIME_GLOBAL_INITIALIZERS) => return,
            _ if is_lenient => not_constant(Diagnostic::warning, "the global")
                .note("some GPUs and browsers refuse this"),
            _ => not_constant(Diagnostic::error, "the global").help("assign to it in a function"),
        };
        self.report.add(diagnostic);
    }

    /// Handles a declaration that only repeats a built-in, or gives an unsized array its size. Says
    /// whether this is one of those.
    fn redeclare(
        &mut self,
        declarator: &Declarator,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) -> bool {
        let Identifier { name, span } = declarator.name;
        let is_allowed = !self.profile.es || qualifiers.has_layout(Layout::Depth);
        if self.text(name).starts_with("gl_") && self.is_global() && is_allowed {
            let Some(variable) = self.built_in_variable(name, span) else {
                return false;
            };
            self.redeclare_built_in(variable, ty, storage, qualifiers, span);
            return true;
        }
        let Some(Symbol::Variable(earlier)) =
            self.declared_here(name).map(|binding| binding.symbol)
        else {
            return false;
        };
        let is_same = self.tree[earlier].storage == storage && declarator.initializer.is_none();
        is_same
            && self.tree.types.is_unsized(self.tree[earlier].ty)
            && self.give_size(earlier, ty, span)
    }

    /// Gives an unsized array the type `ty`, if that is an array of the same elements. Says whether
    /// it is.
    pub(super) fn give_size(&mut self, id: VariableId, ty: Type, span: Span) -> bool {
        let old = self.tree.types.as_array(self.tree[id].ty);
        let new = self.tree.types.as_array(ty);
        let Some((_, new)) = old.zip(new).filter(|(old, new)| old.element == new.element) else {
            return false;
        };
        let used = self.tree[id].used_length;
        if new.length.known().is_some_and(|length| length < used) {
            self.error(
                span,
                format!("this size is too small: element {} has been used", used - 1),
            );
        }
        self.tree.variables[id].ty = self.within_size_limit(ty, span);
        true
    }
}
