//! Lowering: from a typed tree without errors to IR that is ready for Vulkan.
//!
//! It is a syntax-directed translation, in one walk over the tree, and makes no attempt at good
//! code. Each variable becomes a `var`, and each use of one a `load` or a `store`. The optimizer's
//! passes turn those into SSA values later.
//!
//! ```text
//! x += 1.0;    =>    %old = load %x
//!                    %new = add %old, 1.0
//!                    store %x, %new
//! ```
//!
//! The globals come first, then the entry function, and then each function that a call asked for.

mod built_in;
mod expression;
mod function;
mod globals;
mod image;
mod instruction;
mod place;
mod pointer;
mod ports;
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
    /// A uniform that is in no block. It is this member of the block that gathers all such.
    Member(Value, u32),
    /// A specialization constant, or a value that is held.
    Value(Value),
    /// A pointer. It stands for the place at this position of `pointees`.
    Place(usize),
}

struct Lowerer<'a> {
    tree: &'a Tree,
    builder: Builder<'a>,
    /// The first thing that could not be lowered.
    error: Option<Diagnostic>,

    is_whole_stage: bool,
    measurer: Measurer,
    /// The IR's type for each struct under each set of layout rules, or with `None` as a value.
    structs: FxHashMap<(StructId, Option<Rules>), ir::Type>,
    /// Constant arrays and structs, by where they start in the tree's components.
    aggregates: FxHashMap<(u32, Type), Value>,
    /// The global that holds each constant that has a computed index.
    tables: FxHashMap<Value, Value>,
    /// The alignment that each type of buffer reference promises.
    alignments: FxHashMap<ir::Type, u32>,
    /// The value of each specialized constant that a type depends on.
    specialized: FxHashMap<ExpressionId, Value>,
    specialized_nesting: usize,
    homes: SideTable<VariableId, Option<Home>>,
    /// A pointer for each of a variable's samplers and images, in order.
    resources: FxHashMap<VariableId, Vec<Value>>,
    /// The members of a built-in array of vertices, such as GLSL's `gl_in`. Each is an array of its
    /// own.
    vertex_members: FxHashMap<(VariableId, u32), Value>,
    /// What the debugger is told about each variable, and about each scope.
    source_variables: SideTable<VariableId, Option<ir::SourceVariable>>,
    scopes: SideTable<ScopeId, Option<ir::Scope>>,
    pointees: Vec<place::Place>,
    instances: FxHashMap<function::Instance, ir::Function>,
    /// The instances that have been called and have no body yet.
    unlowered: Vec<(function::Instance, ir::Function)>,
    /// Set while the body of an entry point with parameters is lowered.
    ports: Option<ports::Ports>,
    jumps: statement::Jumps,
}

/// Lowers the globals, the function `entry`, and all that it calls.
///
/// Without `is_whole_stage`, the tree is one of several files that a linker may join, and two of
/// its inputs or outputs may share a location.
pub fn lower(tree: &Tree, entry: FunctionId, is_whole_stage: bool) -> Result<Module, Diagnostic> {
    lower_with(tree, is_whole_stage, &|lowerer| {
        let function = lowerer.main(entry);
        lowerer.entry_point(function);
    })
}

/// Lowers the globals, each of [`Tree::entry_points`], and all that they call.
pub fn lower_entry_points(tree: &Tree) -> Result<Module, Diagnostic> {
    lower_with(tree, true, &|lowerer| {
        for entry in &tree.entry_points {
            lowerer.entry_with_ports(entry);
        }
        lowerer.callees();
    })
}

fn lower_with(
    tree: &Tree,
    is_whole_stage: bool,
    lower_functions: &dyn Fn(&mut Lowerer),
) -> Result<Module, Diagnostic> {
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
        alignments: Default::default(),
        specialized: Default::default(),
        specialized_nesting: 0,
        homes: Default::default(),
        resources: Default::default(),
        vertex_members: Default::default(),
        source_variables: Default::default(),
        scopes: Default::default(),
        pointees: Vec::new(),
        ports: None,
        instances: Default::default(),
        unlowered: Vec::new(),
        jumps: Default::default(),
    };
    lowerer.globals();
    lower_functions(&mut lowerer);
    if let Some(error) = lowerer.error {
        return Err(error);
    }
    if precise::is_wanted(tree) {
        precise::mark_arithmetic(&mut module);
    }
    Ok(module)
}

impl Lowerer<'_> {
    /// Notes an error, unless there is one already. Lowering goes on, and its module is dropped.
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
        let region = self.builder.region;
        let location = self.builder.location;
        self.builder.region = self.builder.module.globals;
        self.builder.location.scope = None;
        let outcome = build(self);
        self.builder.region = region;
        self.builder.location = location;
        outcome
    }

    fn is_in_globals(&self) -> bool {
        self.builder.region == self.builder.module.globals
    }
}
