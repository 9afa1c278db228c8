//! The checker: resolves names and types, evaluates constants, and builds the typed tree.
//!
//! It reads the declarations in order. A function's body is checked after the declaration that
//! holds it, and a template's once for each instance that is used. An expression with an error gets
//! [`Ty::Error`], which fits anywhere, so that one mistake gets one message.

mod access;
mod assign;
mod attribute;
mod binding;
mod bit_field;
mod buffer;
mod bundle;
mod bytes;
mod call;
mod choice;
mod convert;
mod counter;
mod entry_point;
mod expression;
mod function;
mod global;
mod heap;
mod initializer;
mod interpolate;
mod intrinsic;
mod local_resource;
mod operator;
mod reach;
mod record;
mod scope;
mod specifier;
mod stage;
mod statement;
mod template;
mod texture;
mod value;
mod varying;
mod watch;
mod wave;

use crate::assist::Written;
use crate::syntax::{Declaration, Expression};
use crate::types::{RecordId, Ty, Types};
use crate::{Analysis, Options};
use reach::{Unit, UnitId};
use rustc_hash::FxHashMap;
use scope::{Space, SpaceId};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Arena, Diagnostic, Name, Names, SideTable, Sources, Span, limits};
use shaderscope_tree::report::{Report, too_deep};
use shaderscope_tree::watch::Watch;
use shaderscope_tree::{
    ExpressionId, Folder, FunctionId, Scope, ScopeId, Semantics, Stage, Tree, VariableId,
};

/// An expression of the tree, with its type in HLSL.
#[derive(Clone, Copy)]
struct Value {
    id: ExpressionId,
    ty: Ty,
    span: Span,
}

struct Checker<'a> {
    options: &'a Options<'a>,
    /// Whether the source calls `tex2D` or a relative. Then `sampler` has its texture with it.
    has_old_lookups: bool,
    live_number: Option<Span>,
    report: &'a mut Report,
    tree: Tree,
    types: Types,
    written: Written,
    folder: Folder,

    spaces: Arena<SpaceId, Space>,
    /// Where names are declared and looked up.
    space: SpaceId,
    global_space: SpaceId,
    global_scope: ScopeId,
    units: Arena<UnitId, Unit>,
    /// The declaration that is being checked.
    unit: UnitId,
    record_spaces: FxHashMap<RecordId, SpaceId>,
    /// The members of each struct that has bit fields.
    packed_fields: FxHashMap<RecordId, Vec<scope::Field>>,
    overloads: Arena<function::OverloadsId, Vec<function::Callee>>,
    signatures: FxHashMap<FunctionId, function::Signature<'a>>,
    templates: Arena<template::TemplateId, template::Template<'a>>,
    instances: template::Instances,
    /// The functions whose bodies are still to check.
    unchecked: Vec<FunctionId>,
    body: function::Body,

    /// The variables that hold values for the expression that is being built.
    held: Vec<VariableId>,
    indirect: FxHashMap<ExpressionId, assign::Indirect>,
    bundles: FxHashMap<ExpressionId, Vec<Value>>,
    choices: FxHashMap<ExpressionId, choice::Choice>,
    local_resources: FxHashMap<ExpressionId, local_resource::LocalResource>,
    depths: SideTable<ExpressionId, u32>,
    nesting: usize,
    work: usize,

    globals: global::Globals,
    interface: varying::Interface,
}

/// What there is to check.
pub struct Program<'a> {
    pub sources: &'a Sources,
    pub declarations: &'a [Declaration],
    pub watch: Option<(&'a Watch<'a>, &'a Expression)>,
    /// Where errors about the whole program point.
    pub end: Span,
    pub has_old_lookups: bool,
}

pub fn check(program: Program, names: Names, options: &Options, report: &mut Report) -> Analysis {
    let Program {
        sources,
        declarations,
        watch,
        end,
        has_old_lookups,
    } = program;
    let semantics = Semantics {
        zeroes_variables: true,
        compares_lanes: true,
        discard_demotes: true,
        has_non_uniform_indexes: names.find("NonUniformResourceIndex").is_some(),
        ..Semantics::default()
    };
    let mut tree = Tree::new(semantics, Stage::new(ExecutionModel::Fragment), names, end);
    // The checker gives out the bindings itself.
    tree.stage.shares_bindings = true;
    let built_ins = tree.scopes.push(Scope {
        parent: None,
        span: Span::NOWHERE,
    });
    let global_scope = tree.scopes.push(Scope {
        parent: Some(built_ins),
        span: Span::NOWHERE,
    });
    let mut spaces = Arena::default();
    let space = spaces.push(Space::new(None, global_scope));
    let mut units = Arena::default();
    let unit = units.push(Unit::default());
    let mut checker = Checker {
        options,
        has_old_lookups,
        report,
        tree,
        types: Types::default(),
        written: Written::default(),
        folder: Folder::default(),
        spaces,
        space,
        global_space: space,
        global_scope,
        units,
        unit,
        record_spaces: FxHashMap::default(),
        packed_fields: FxHashMap::default(),
        overloads: Arena::default(),
        signatures: FxHashMap::default(),
        templates: Arena::default(),
        instances: template::Instances::default(),
        unchecked: Vec::new(),
        body: function::Body::default(),
        held: Vec::new(),
        live_number: sources.live_number,
        indirect: FxHashMap::default(),
        bundles: FxHashMap::default(),
        choices: FxHashMap::default(),
        local_resources: FxHashMap::default(),
        depths: SideTable::default(),
        nesting: 0,
        work: 0,
        globals: global::Globals::default(),
        interface: varying::Interface::default(),
    };
    checker.global_declarations(declarations);

    let candidates = checker.entry_candidates();
    let entry = checker.choose_entry(&candidates);
    let mut registers = Vec::new();
    let mut watched = None;
    if let Some((function, model)) = entry
        && !checker.report.has_errors()
    {
        let root = checker.write_main(function, model);
        if let Some((watch, written)) = watch {
            checker.unit = root;
            watched = Some(checker.watch(watch, sources, written).id);
        }
        let reached = checker.check_reach(root, model);
        registers = checker.bind(&reached);
    }
    checker.finish_loose_uniforms();
    let describe = |(function, model): (FunctionId, _)| {
        (checker.text(checker.tree[function].name).to_string(), model)
    };
    Analysis {
        diagnostics: Vec::new(),
        entry_points: candidates.into_iter().map(describe).collect(),
        entry: entry.map(describe),
        registers,
        macros: Vec::new(),
        watched,
        written: Written {
            types: checker.types,
            ..checker.written
        },
        tree: checker.tree,
    }
}

impl Checker<'_> {
    fn text(&self, name: Name) -> &str {
        &self.tree.names[name]
    }

    fn refuse(&mut self, error: Diagnostic) -> Value {
        let span = error.span;
        self.report.add(error);
        self.poison(span)
    }

    fn fail(&mut self, span: Span, message: impl Into<String>) -> Value {
        self.refuse(Diagnostic::error(span, message))
    }

    /// Counts steps. Past the limit it reports that, and gives false.
    fn spend(&mut self, steps: usize, span: Span) -> bool {
        const MOST_WORK: usize = 4_000_000;
        self.work = self.work.saturating_add(steps);
        if self.work > MOST_WORK {
            self.report.error(
                span,
                "the program is too large to check: the limit is 4 million steps",
            );
            self.report.close();
        }
        self.work <= MOST_WORK
    }

    /// Runs `check` one level deeper. The parser has its own limit, but templates and default
    /// arguments lead from one piece of syntax into another.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.nesting >= limits::NESTING {
            self.report.add(too_deep(span, "expressions and templates"));
            self.report.close();
            self.work = usize::MAX;
        }
        if !self.spend(1, span) {
            return None;
        }
        self.nesting += 1;
        let outcome = check(self);
        self.nesting -= 1;
        Some(outcome)
    }
}
