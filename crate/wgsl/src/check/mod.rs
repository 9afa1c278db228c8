//! The checker: resolves names and types, evaluates constants, and builds the typed tree.
//!
//! It takes the globals in an order in which each comes after those that it uses, so whatever a name
//! stands for is complete by the time that it is met. An expression with an error gets
//! [`Type::Error`], which fits anywhere, so that one mistake gets one message.

mod access;
mod attribute;
mod built_in;
mod call;
mod constant;
mod construct;
mod convert;
mod entry_point;
mod expression;
mod function;
mod global;
mod operator;
mod port;
mod scope;
mod specifier;
mod statement;
mod structure;
mod usage;
mod variable;
mod watch;

pub use access::LANE_NAMES;
pub use usage::Variables;

use crate::Setting;
use crate::builtins::signature::Record;
use crate::interface::Interface;
use crate::syntax::{Node, Syntax, Word};
use crate::{Consumer, order, types, uniformity};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, Name, Names, Shape, SideTable, Sources, Span};
use shaderscope_tree::report::Report;
use shaderscope_tree::types::layout::Measurer;
use shaderscope_tree::types::{StructId, Type};
use shaderscope_tree::{
    BindingId, Expression, ExpressionId, ExpressionKind, Folder, FunctionId, Scope, ScopeId,
    Semantics, Stage, Tree, VariableId,
};
use std::collections::BTreeMap;

pub struct Checker<'a> {
    syntax: &'a Syntax,
    sources: &'a Sources,
    consumer: Consumer,
    overrides: &'a BTreeMap<String, f64>,
    report: &'a mut Report,
    tree: Tree,
    interface: Interface,
    folder: Folder,
    measurer: Measurer,

    extensions: FxHashSet<Name>,
    /// The rules that `diagnostic` has set, innermost last, each with its severity.
    filters: Vec<attribute::Filter>,
    scope: ScopeId,
    /// What each name means here.
    meanings: FxHashMap<Name, BindingId>,
    /// The declarations of the open scopes, innermost last.
    open_bindings: Vec<BindingId>,
    /// False on the side of `&&` or `||` that a constant skips. Its arithmetic cannot fail.
    is_evaluated: bool,

    variables: Variables,
    /// The expression that stands for each override as an array's length. Two arrays have the same
    /// type only if they have the same one.
    lengths: FxHashMap<VariableId, ExpressionId>,
    /// How WGSL writes each length that depends on an override.
    written_lengths: FxHashMap<ExpressionId, String>,
    records: FxHashMap<(Record, Shape), Type>,
    member_ports: FxHashMap<StructId, Vec<port::Declared>>,

    /// What is known of the function that is being checked, and of each that has been.
    body: function::Body,
    summaries: SideTable<FunctionId, usage::Summary>,
    /// The steps spent on what can grow faster than the source.
    work: usize,
    uniformity: uniformity::Facts,
}

pub fn check(
    syntax: &Syntax,
    sources: &Sources,
    names: Names,
    end: Span,
    setting: &Setting,
    report: &mut Report,
) -> (Tree, Variables, Interface) {
    let checker = checked(syntax, sources, names, end, setting, report);
    if !checker.report.has_errors() {
        uniformity::check(
            &checker.tree,
            &checker.variables,
            &checker.uniformity,
            checker.report,
        );
    }
    (checker.tree, checker.variables, checker.interface)
}

/// A checker that has been through every global.
pub fn checked<'a>(
    syntax: &'a Syntax,
    sources: &'a Sources,
    names: Names,
    end: Span,
    setting: &Setting<'a>,
    report: &'a mut Report,
) -> Checker<'a> {
    let consumer = setting.consumer;
    let order = order::order(syntax, &names, report);
    let stage = Stage::new(ExecutionModel::GLCompute);
    let mut tree = Tree::new(semantics(consumer), stage, names, end);
    // Each entry point has its own bindings, so two resources may have the same.
    tree.stage.shares_bindings = true;
    let built_ins = tree.scopes.push(Scope {
        parent: None,
        span: Span::NOWHERE,
    });
    let globals = tree.scopes.push(Scope {
        parent: Some(built_ins),
        span: Span::NOWHERE,
    });
    let mut checker = Checker {
        syntax,
        sources,
        consumer,
        overrides: setting.overrides,
        report,
        scope: globals,
        tree,
        interface: Interface::default(),
        folder: Folder::default(),
        measurer: Measurer::default(),
        extensions: FxHashSet::default(),
        filters: Vec::new(),
        meanings: FxHashMap::default(),
        open_bindings: Vec::new(),
        is_evaluated: true,
        variables: Variables::default(),
        lengths: FxHashMap::default(),
        written_lengths: FxHashMap::default(),
        records: FxHashMap::default(),
        member_ports: FxHashMap::default(),
        body: function::Body::default(),
        summaries: SideTable::default(),
        work: 0,
        uniformity: uniformity::Facts::default(),
    };
    checker.module(&order);
    checker
}

fn semantics(consumer: Consumer) -> Semantics {
    // A browser adds these guards itself.
    let needs_guards = consumer != Consumer::WebGpu;
    Semantics {
        clamps_indexes: needs_guards,
        guards_arithmetic: needs_guards,
        zeroes_variables: true,
        zeroes_shared_memory: true,
        compares_lanes: true,
        reads_targets_early: true,
        wraps_shifts: true,
        discard_demotes: true,
        hoists_globals: true,
        ..Semantics::default()
    }
}

impl<'a> Checker<'a> {
    fn text(&self, word: Word) -> &str {
        &self.tree.names[word.name]
    }

    fn span(&self, node: Node) -> Span {
        self.syntax.expressions[node].span
    }

    /// The source of an expression, for a fix.
    fn source(&self, span: Span) -> &'a str {
        let text = span.file.map_or("", |file| &self.sources[file].text);
        text.get(span.bytes()).unwrap_or_default()
    }

    fn ty(&self, id: ExpressionId) -> Type {
        self.tree[id].ty
    }

    fn type_name(&self, ty: Type) -> String {
        types::type_name(&self.tree, ty)
    }

    /// Adds an expression as it is, with no value.
    fn add_unfolded(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        self.tree.expressions.push(Expression {
            kind,
            ty,
            span,
            constant: None,
            is_specialized: false,
            has_effects: false,
            is_literal: false,
        })
    }

    /// Stands in for an expression whose error has been reported.
    fn poison(&mut self, span: Span) -> ExpressionId {
        self.add_unfolded(ExpressionKind::Error, Type::Error, span)
    }

    fn refuse(&mut self, error: Diagnostic) -> ExpressionId {
        let span = error.span;
        self.report.add(error);
        self.poison(span)
    }

    fn fail(&mut self, span: Span, message: impl Into<String>) -> ExpressionId {
        self.refuse(Diagnostic::error(span, message))
    }

    fn any_failed(&self, expressions: &[ExpressionId]) -> bool {
        expressions.iter().any(|&id| self.ty(id) == Type::Error)
    }

    /// Reports `what` unless the module enables the extension that it needs.
    fn require_extension(&mut self, extension: &str, what: &str, span: Span) {
        let name = self.tree.names.intern(extension);
        // From here on it counts as enabled, as one line mends every use.
        if self.extensions.insert(name) {
            let directive = format!("enable {extension};");
            let top = Span {
                start: 0,
                end: 0,
                ..span
            };
            let error =
                Diagnostic::error(span, format!("{what} needs the extension `{extension}`"));
            let help = format!("start the module with `{directive}`");
            self.report.add(error.help(help).fix(top, directive + "\n"));
        }
    }

    /// Counts steps. Past the limit it reports that, and gives false.
    fn spend(&mut self, steps: usize, span: Span) -> bool {
        const MOST_WORK: usize = 16_000_000;
        self.work += steps;
        if self.work > MOST_WORK {
            let message = "the module is too large to check: the limit is 16 million steps";
            self.report.error(span, message);
            self.report.close();
        }
        self.work <= MOST_WORK
    }
}
