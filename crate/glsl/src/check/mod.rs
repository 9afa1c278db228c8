//! The checker, or semantic analysis: gives every name a meaning and every expression a type, and
//! refuses what the language forbids. What it builds is the typed tree.
//!
//! It goes once through the source, in order, and never stops at an error. A faulty expression gets
//! [`Type::Error`], which fits anywhere, so that one mistake gets one message.

mod access;
mod block;
mod built_in;
mod call;
mod construct;
mod convert;
mod expression;
mod facts;
mod flow;

mod function;
mod interface;
mod layout;
mod operator;
mod overload;
mod program;
mod qualifier;
mod scope;
mod sksl;
mod specifier;
mod statement;
mod variable;
mod vulkan;
mod watch;

pub use facts::empty_tree;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::profile::{Feature, Profile};
use crate::qualifiers::Qualifiers;
use crate::syntax::{Item, Syntax};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Name, SideTable, Sources, Span};
use shaderscope_tree::report::Report;
use shaderscope_tree::types::layout::Measurer;
use shaderscope_tree::types::{StructId, Type};
use shaderscope_tree::{
    ExpressionId, ExpressionKind, Folder, FunctionId, Statement, Tree, VariableId,
};
use std::ops::Range;

pub struct Checker<'a> {
    syntax: &'a Syntax,
    sources: &'a Sources,
    options: &'a Options<'a>,
    report: &'a mut Report,
    tree: Tree,
    profile: Profile,
    scopes: scope::Scopes,
    folder: Folder,
    measurer: Measurer,
    /// The qualifiers as GLSL has them, which its rules and messages need. The tree gets only what
    /// they mean: see [`facts`].
    variable_qualifiers: SideTable<VariableId, Qualifiers>,
    member_qualifiers: SideTable<StructId, Vec<Qualifiers>>,
    /// The layout qualifiers that are about the whole stage, such as `local_size_x`.
    stage_qualifiers: Qualifiers,
    /// Whether the source uses something that only Vulkan's GLSL has.
    uses_vulkan: bool,
    /// The built-in variables and the overloads of the built-in functions that have been named so
    /// far.
    built_in_variables: SideTable<Name, Option<VariableId>>,
    built_in_overloads: SideTable<Name, Option<Range<usize>>>,
    /// Shadertoy's channels whose type is still a guess.
    open_channels: Vec<VariableId>,
    /// The layout that `layout(…) uniform;`, `buffer;` and `out;` have set for later declarations.
    uniform_defaults: Qualifiers,
    buffer_defaults: Qualifiers,
    output_defaults: Qualifiers,
    /// The inputs and outputs that have an element for each vertex.
    vertex_arrays: Vec<VariableId>,
    /// The function whose body is being checked.
    function: Option<FunctionId>,
    /// How many of each enclose the statement being checked.
    loops: usize,
    switches: usize,
    expression_depth: usize,
    /// The variables that the enclosing `for` loops declare.
    loop_indexes: Vec<VariableId>,
    /// The first expression of each form that has given a type a specialized length.
    specialized_lengths: FxHashMap<Vec<specifier::Term>, ExpressionId>,
    /// Whether anything so far is `writeonly`. Until then, reads need no check for it.
    has_write_only: bool,
}

impl<'a> Checker<'a> {
    /// A checker whose [`program`](Self::program) fills `tree` from `syntax`.
    pub fn new(
        syntax: &'a Syntax,
        mut tree: Tree,
        profile: Profile,
        sources: &'a Sources,
        options: &'a Options,
        report: &'a mut Report,
    ) -> Self {
        tree.semantics.zeroes_variables |= options.is_forgiving;
        tree.semantics.clamps_indexes |= options.is_forgiving;
        Self {
            syntax,
            sources,
            options,
            report,
            profile,
            scopes: scope::Scopes::new(&mut tree),
            tree,
            folder: Default::default(),
            measurer: Default::default(),
            variable_qualifiers: Default::default(),
            member_qualifiers: Default::default(),
            stage_qualifiers: Default::default(),
            uses_vulkan: false,
            built_in_variables: Default::default(),
            built_in_overloads: Default::default(),
            open_channels: Vec::new(),
            uniform_defaults: Default::default(),
            buffer_defaults: Default::default(),
            output_defaults: Default::default(),
            vertex_arrays: Vec::new(),
            function: None,
            loops: 0,
            switches: 0,
            expression_depth: 0,
            loop_indexes: Vec::new(),
            specialized_lengths: Default::default(),
            has_write_only: false,
        }
    }

    /// Completes the tree. Also gives the error for a layout that the stage needs and lacks, which
    /// is not reported, as another file of the stage may declare it.
    pub fn finish(mut self) -> (Tree, Option<Diagnostic>) {
        if IS_COMPLETE {
            self.check_mesh_indices();
        }
        self.record_variables();
        let missing_layout = self.record_stage();
        (self.tree, missing_layout)
    }

    /// Checks a declaration. That of a local variable adds a statement to `output`.
    fn item(&mut self, item: &Item, output: &mut Vec<Statement>) {
        match item {
            Item::Variables(variables) => self.variables(variables, output),
            Item::Function(function) => self.function(function),
            Item::Block(block) => self.interface_block(block),
            Item::Precision(ty) => self.default_precision(ty),
            Item::Qualify(qualifiers, names) if names.is_empty() => {
                self.default_qualifiers(qualifiers)
            }
            Item::Qualify(qualifiers, names) => self.requalify(qualifiers, names),
            Item::Enum(name, members) => self.enumeration(*name, members),
        }
    }

    fn has(&self, feature: Feature) -> bool {
        self.profile.has(feature)
    }

    /// Reports a use of `what` unless the language has `feature`, and says whether it has.
    fn require(&mut self, feature: Feature, what: &str, span: Span) -> bool {
        let is_present = self.has(feature);
        if !is_present {
            self.report.add(self.profile.lacks(feature, what, span));
        }
        is_present
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report.error(span, message);
    }

    /// Reports `error`, and gives an expression to stand where the faulty one would have.
    #[cold]
    fn fail(&mut self, error: Diagnostic) -> ExpressionId {
        let span = error.span;
        self.report.add(error);
        self.poison(span)
    }

    #[cold]
    fn fail_at(&mut self, span: Span, message: impl Into<String>) -> ExpressionId {
        self.fail(Diagnostic::error(span, message))
    }

    /// An expression that stands for one whose error has been reported.
    fn poison(&mut self, span: Span) -> ExpressionId {
        self.add(ExpressionKind::Error, Type::Error, span)
    }

    fn ty(&self, expression: ExpressionId) -> Type {
        self.tree[expression].ty
    }

    fn span(&self, expression: ExpressionId) -> Span {
        self.tree[expression].span
    }

    fn text(&self, name: Name) -> &str {
        &self.tree.names[name]
    }

    fn type_name(&self, ty: Type) -> String {
        self.profile.type_name(&self.tree, ty)
    }

    /// A type's name in backticks.
    fn quoted(&self, ty: Type) -> String {
        format!("`{}`", self.type_name(ty))
    }

    /// The source text at `span`.
    fn written(&self, span: Span) -> &str {
        span.file
            .and_then(|file| self.sources[file].text.get(span.bytes()))
            .unwrap_or_default()
    }
}
