//! Lowering: from a typed tree without errors to IR that is ready for Vulkan.
//!
//! It is as plain as can be: each variable is a `var`, each use a `load` or a `store`, and passes do the rest.

mod built_in;
mod expression;
mod function;
mod globals;
mod image;
mod place;
mod precise;
mod resource;
mod stage;
mod statement;
mod types;
mod varying;

use crate::tree::{ExpressionId, FunctionId, ScopeId, Tree, VariableId};
use crate::types::layout::{Measurer, Rules};
use crate::types::{StructId, Type};
use rustc_hash::FxHashMap;
use shaderscope_ir::{self as ir, Builder, Diagnostic, Module, SideTable, Span, Value};

/// Where a variable's data lives.
#[derive(Clone, Copy)]
enum Home {
    Pointer(Value),
    /// A loose uniform: a member of the block that gathers them.
    Member(Value, u32),
    /// A specialization constant.
    Value(Value),
}

struct Lowerer<'a> {
    tree: &'a Tree,
    builder: Builder<'a>,
    /// The first thing that could not be lowered.
    error: Option<Diagnostic>,

    is_whole_stage: bool,
    measurer: Measurer,
    structs: FxHashMap<(StructId, Option<Rules>), ir::Type>,
    /// Constant arrays and structs by their place in the tree, and the variables that hold those that are indexed.
    aggregates: FxHashMap<(u32, Type), Value>,
    tables: FxHashMap<Value, Value>,
    /// The value of each specialized constant that a type depends on.
    specialized: FxHashMap<ExpressionId, Value>,
    specialized_nesting: usize,
    homes: SideTable<VariableId, Option<Home>>,
    /// A pointer for each of a variable's samplers and images, in order.
    resources: FxHashMap<VariableId, Vec<Value>>,
    /// The members of `gl_in` and `gl_out`, each an array of its own.
    vertex_members: FxHashMap<(VariableId, u32), Value>,
    source_variables: SideTable<VariableId, Option<ir::SourceVariable>>,
    scopes: SideTable<ScopeId, Option<ir::Scope>>,
    /// A function is lowered once for each list of resource types that it is called with, as an image's format is
    /// part of its type in SPIR-V and not in GLSL.
    instances: FxHashMap<(FunctionId, Vec<ir::Type>), ir::Function>,
    unlowered: Vec<(FunctionId, ir::Function)>,
    jumps: statement::Jumps,
}

/// Lowers the globals, the function `entry`, and all that it calls.
///
/// Without `is_whole_stage`, the tree is one of several files that a linker may join, and two of
/// its inputs or outputs may share a location.
pub fn lower(tree: &Tree, entry: FunctionId, is_whole_stage: bool) -> Result<Module, Diagnostic> {
    let mut module = Module::default();
    module.names = tree.names.clone();
    let globals = module.globals;
    let mut lowerer = Lowerer {
        tree,
        builder: Builder::new(&mut module, globals),
        error: None,
        is_whole_stage,
        measurer: Measurer::default(),
        structs: Default::default(),
        aggregates: Default::default(),
        tables: Default::default(),
        specialized: Default::default(),
        specialized_nesting: 0,
        homes: Default::default(),
        resources: Default::default(),
        vertex_members: Default::default(),
        source_variables: Default::default(),
        scopes: Default::default(),
        instances: Default::default(),
        unlowered: Vec::new(),
        jumps: Default::default(),
    };
    lowerer.globals();
    let function = lowerer.functions(entry);
    lowerer.entry_point(function);
    if let Some(error) = lowerer.error {
        return Err(error);
    }
    if precise::is_wanted(tree) {
        precise::mark_arithmetic(&mut module);
    }
    Ok(module)
}

impl Lowerer<'_> {
    fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.error
            .get_or_insert_with(|| Diagnostic::error(span, message));
    }

    /// Marks the next instructions with `span`.
    fn at(&mut self, span: Span) {
        self.builder.location.span = span;
    }

    /// Builds among the globals, then comes back.
    fn in_globals<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let (region, location) = (self.builder.region, self.builder.location);
        (self.builder.region, self.builder.location.scope) = (self.builder.module.globals, None);
        let outcome = build(self);
        (self.builder.region, self.builder.location) = (region, location);
        outcome
    }

    fn is_in_globals(&self) -> bool {
        self.builder.region == self.builder.module.globals
    }
}
