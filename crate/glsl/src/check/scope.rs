//! Scopes: declaring names, and finding what a name means.
//!
//! There is one symbol table, which maps each name to its innermost binding. A binding remembers
//! the one that it hides, and leaving a scope puts those back. Built-in names are bound only when
//! the source first uses them.

use super::Checker;
use crate::builtins::{is_fixed_function, layers, shadertoy};
use crate::profile::words::{Keyword, is_reserved};
use crate::profile::{Profile, feature, sksl_rule};
use crate::syntax::{Identifier, Item};
use crate::type_names::{built_in_type, built_in_type_names};
use crate::{Dialect, ProgramKind};
use shaderscope_ir::{Diagnostic, Name, Scalar, SideTable, Span};
use shaderscope_tree::report::suggest;
use shaderscope_tree::types::{Dimension, Opaque, Type};
use shaderscope_tree::{Binding, BindingId, Scope, ScopeId, Symbol, Tree};

pub struct Scopes {
    pub built_in: ScopeId,
    pub global: ScopeId,
    pub current: ScopeId,
    /// The innermost binding of each name.
    visible: SideTable<Name, Option<BindingId>>,
    /// The bindings of the open scopes, oldest first.
    open: Vec<BindingId>,
    /// The types that have a default precision here.
    pub precisions: Vec<Type>,
    /// The names that have been reported as unknown, so that each is reported only once.
    is_unknown: SideTable<Name, bool>,
}

impl Scopes {
    pub fn new(tree: &mut Tree) -> Self {
        let built_in = tree.scopes.push(Scope {
            parent: None,
            span: Span::NOWHERE,
        });
        let global = tree.scopes.push(Scope {
            parent: Some(built_in),
            span: Span::NOWHERE,
        });

        Self {
            built_in,
            global,
            current: global,
            visible: SideTable::default(),
            open: Vec::new(),
            precisions: Vec::new(),
            is_unknown: SideTable::default(),
        }
    }
}

const LONGEST_NAME: usize = 1024;

/// Names from other shading languages and from old Shadertoy, and what to write for them.
const RENAMED: [(&str, &str); 16] = [
    ("iGlobalTime", "iTime"),
    ("texture2D", "texture"),
    ("textureCube", "texture"),
    ("texture2DLod", "textureLod"),
    ("texture2DLodEXT", "textureLod"),
    ("lerp", "mix"),
    ("frac", "fract"),
    ("fmod", "mod"),
    ("atan2", "atan"),
    ("rsqrt", "inversesqrt"),
    ("ddx", "dFdx"),
    ("ddy", "dFdy"),
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("half4", "vec4"),
];

impl Checker<'_> {
    pub(super) fn is_global(&self) -> bool {
        self.scopes.current == self.scopes.global
    }

    /// Runs `check` in a new scope.
    pub(super) fn in_scope<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.current;
        let bindings = self.scopes.open.len();
        let precisions = self.scopes.precisions.len();
        self.scopes.current = self.tree.scopes.push(Scope {
            parent: Some(outer),
            span,
        });
        let outcome = check(self);
        for binding in self.scopes.open.drain(bindings..).rev() {
            let Binding { name, hides, .. } = self.tree.bindings[binding];
            self.scopes.visible[name] = hides;
        }
        self.scopes.precisions.truncate(precisions);
        self.scopes.current = outer;
        outcome
    }

    /// What `name` has been declared as, innermost and latest first.
    pub(super) fn bindings(&self, name: Name) -> impl Iterator<Item = &Binding> {
        let ids = std::iter::successors(self.scopes.visible[name], |&binding| {
            self.tree.bindings[binding].hides
        });
        ids.map(|binding| &self.tree.bindings[binding])
    }

    pub(super) fn declared_here(&self, name: Name) -> Option<&Binding> {
        self.bindings(name)
            .next()
            .filter(|binding| binding.scope == self.scopes.current)
    }

    /// The meaning of a name that is not a built-in function.
    pub(super) fn lookup(&mut self, name: Name, span: Span) -> Option<Symbol> {
        // The code that we write means the built-in, whatever the user has declared.
        if span.file.is_none()
            && let Some(variable) = self.built_in_variable(name, span)
        {
            return Some(Symbol::Variable(variable));
        }
        if let Some(binding) = self.bindings(name).next() {
            return Some(binding.symbol);
        }
        if self.built_in_overloads[name]
            .as_ref()
            .is_some_and(|overloads| !overloads.is_empty())
            && self.text(name) != "texture2D"
        {
            return None;
        }
        let ty =
            built_in_type(self.text(name), &self.profile).filter(|&(_, feature)| self.has(feature));
        let symbol = match ty {
            Some((ty, _)) => Symbol::Type(ty),
            None => Symbol::Variable(self.built_in_variable(name, span)?),
        };
        let binding = Binding {
            name,
            span: Span::NOWHERE,
            scope: self.scopes.built_in,
            symbol,
            hides: None,
        };
        self.scopes.visible[name] = Some(self.tree.bindings.push(binding));
        Some(symbol)
    }

    /// Binds a name in the current scope, and reports it if it is reserved or taken.
    pub(super) fn declare(&mut self, identifier: Identifier, symbol: Symbol) {
        self.check_name(identifier);
        if self.profile.follows(sksl_rule::RESERVED_FUNCTION_NAMES)
            && self.is_global()
            && !matches!(symbol, Symbol::Function(_))
        {
            self.check_global_name(identifier);
        }
        if let Some(earlier) = self.declared_here(identifier.name) {
            let message = format!(
                "`{}` is already declared in this scope",
                self.text(identifier.name)
            );
            self.report.add(
                Diagnostic::error(identifier.span, message)
                    .label(earlier.span, "first declared here"),
            );
        }
        self.bind(identifier, symbol);
    }

    /// Binds a name in the current scope, with no checks.
    pub(super) fn bind(&mut self, Identifier { name, span }: Identifier, symbol: Symbol) {
        let binding = Binding {
            name,
            span,
            scope: self.scopes.current,
            symbol,
            hides: self.scopes.visible[name],
        };
        let binding = self.tree.bindings.push(binding);
        self.scopes.visible[name] = Some(binding);
        self.scopes.open.push(binding);
    }

    /// Reports a name that the language keeps for itself.
    pub(super) fn check_name(&mut self, Identifier { name, span }: Identifier) {
        let text = self.text(name);
        let message = if text.starts_with("gl_") {
            "names that start with `gl_` are reserved".into()
        } else if built_in_type(text, &self.profile)
            .is_some_and(|(ty, feature)| keeps_name(&self.profile, ty, self.has(feature)))
        {
            format!("`{text}` is the name of a built-in type")
        } else if text.len() > LONGEST_NAME && self.profile.es {
            format!("this name is too long: the limit in GLSL ES is {LONGEST_NAME} characters")
        } else if is_reserved(text, &self.profile) {
            format!("`{text}` is a reserved word in {}", self.profile.name())
        } else {
            return;
        };
        self.report
            .add(Diagnostic::error(span, message).help("choose another name"));
    }

    /// Reports a name with no meaning here; `what` is what it should have been.
    #[cold]
    pub(super) fn unknown(&mut self, Identifier { name, span }: Identifier, what: &str) {
        let was_reported = std::mem::replace(&mut self.scopes.is_unknown[name], true);
        if !was_reported && !self.syntax.skipped_names.contains(&name) && self.report.has_room() {
            let error = self.declared_later(name, span);
            self.report
                .add(error.unwrap_or_else(|| self.unknown_error(self.text(name), span, what)));
        }
    }

    fn declared_later(&self, name: Name, used_at: Span) -> Option<Diagnostic> {
        let declared = self.syntax.items.iter().find_map(|item| match item {
            Item::Function(function) => Some(function.name).filter(|other| other.name == name),
            Item::Variables(variables) => variables
                .declarators
                .iter()
                .map(|each| each.name)
                .find(|other| other.name == name),
            _ => None,
        });
        let declared = declared.filter(|declared| declared.span > used_at)?;
        let error = Diagnostic::error(
            used_at,
            format!("`{}` is used before it is declared", self.text(name)),
        );
        Some(
            error
                .label(declared.span, "declared here")
                .help("move the declaration above its first use"),
        )
    }

    fn unknown_error(&self, text: &str, span: Span, what: &str) -> Diagnostic {
        let profile = &self.profile;
        let elsewhere = built_in_names(profile)
            .filter(|row| row.0 == text)
            .map(|row| row.1)
            .last();
        let elsewhere = elsewhere.or_else(|| Some(built_in_type(text, profile)?.1));
        let error = match (
            elsewhere.or_else(|| Some(Keyword::named(text)?.feature())),
            self.kind_that_has(text),
        ) {
            (Some(feature), _) if !profile.has(feature) => {
                profile.lacks(feature, &format!("`{text}`"), span)
            }
            (_, Some(kind)) => {
                return Diagnostic::error(
                    span,
                    format!(
                        "`{text}` is not available in a {}",
                        profile.kind.description()
                    ),
                )
                .note(format!("it belongs to the {}", kind.description()));
            }
            _ if is_fixed_function(text) && !profile.follows(sksl_rule::OWN_BUILT_INS) => {
                return Diagnostic::error(
                    span,
                    format!("`{text}` belongs to OpenGL's fixed-function pipeline"),
                )
                .help("declare an input, an output or a uniform of your own in its place");
            }
            _ => Diagnostic::error(span, format!("there is no {what} named `{text}`")),
        };
        let types = built_in_type_names(profile);
        let mut known: Vec<&str> = built_in_names(profile)
            .filter(|row| profile.has(row.1))
            .map(|row| row.0)
            .collect();
        known.extend(
            self.scopes
                .open
                .iter()
                .map(|&binding| self.text(self.tree.bindings[binding].name)),
        );
        known.extend(types.iter().map(String::as_str));
        for &(name, definition) in &self.syntax.macros {
            if definition.ranks() < span.ranks() || definition.file != span.file {
                known.push(self.text(name));
            }
        }
        known.extend(self.options.defines.iter().map(|(name, _)| name.as_str()));
        let input = shadertoy::LAYER
            .variables
            .iter()
            .find(|row| row.name == text);
        if let Some(row) =
            input.filter(|_| profile.dialect == Dialect::Glsl && text.starts_with('i'))
        {
            return error.help(format!(
                "Shadertoy declares it for code with `mainImage` and no `main`: here, write `uniform {} {text};`",
                row.ty
            ));
        }
        match RENAMED
            .iter()
            .find(|(old, new)| *old == text && known.contains(new))
        {
            Some((_, new)) => error.help(format!("write `{new}`")).fix(span, *new),
            None if text == "gl_FragColor" && profile.dialect == Dialect::Shadertoy => {
                error.help("assign to the first parameter of `mainImage`")
            }
            None if elsewhere.is_some() => error,
            None => suggest(error, text, known),
        }
    }

    /// Another stage that has a built-in of this name.
    fn kind_that_has(&self, text: &str) -> Option<ProgramKind> {
        use ProgramKind::{AnyHit, ClosestHit, Intersection, Mesh, Task};
        use ProgramKind::{Compute, Fragment, Geometry, TessControl, TessEval, Vertex};
        [
            Fragment,
            Vertex,
            Compute,
            Geometry,
            TessControl,
            TessEval,
            Task,
            Mesh,
            ClosestHit,
            AnyHit,
            Intersection,
        ]
        .into_iter()
        .find(|&kind| {
            let profile = Profile {
                kind,
                ..self.profile
            };
            kind != self.profile.kind
                && built_in_names(&profile)
                    .any(|(name, feature)| name == text && profile.has(feature))
        })
    }
}

/// The variables and functions of the profile's layers, in any version.
fn built_in_names(
    profile: &Profile,
) -> impl Iterator<Item = (&'static str, crate::profile::Feature)> + use<> {
    layers(profile).flat_map(|layer| {
        let variables = layer.variables.iter().map(|row| (row.name, row.feature));
        variables.chain(layer.functions.iter().map(|row| (row.name, row.feature)))
    })
}

/// Whether a program may not use the name of this built-in type for anything else. Later versions
/// reserved some names early. Vulkan's own types can be hidden, as `sampler` and `texture2D` mean
/// other things in OpenGL.
fn keeps_name(profile: &Profile, ty: Type, exists: bool) -> bool {
    match ty {
        Type::Opaque(Opaque::Child(_)) => exists,
        Type::Opaque(_) if profile.follows(sksl_rule::RESERVED_RESOURCE_NAMES) => true,
        Type::Opaque(Opaque::Sampler { .. } | Opaque::Texture(_)) => false,
        Type::Opaque(Opaque::Storage(image)) if image.dimension == Dimension::Subpass => false,
        Type::Opaque(Opaque::Storage(image) | Opaque::Combined(image)) if !exists => {
            let came_late = image.is_multisampled || image.dimension == Dimension::Rectangle;
            let is_sampler = matches!(ty, Type::Opaque(Opaque::Combined(_)));
            let is_cube_array = image.dimension == Dimension::Cube && image.is_arrayed;
            let is_listed = !came_late && (!is_sampler || image.texel == Scalar::Float);
            profile.has(feature::MODERN) && !is_cube_array && (profile.es || is_listed)
        }
        _ => exists,
    }
}
