//! The specification's *uniformity analysis*.
//!
//! Some built-in functions work only if all the invocations of a group call them together: a
//! derivative needs its neighbours, and a barrier its whole workgroup. The analysis proves that they
//! do, or reports why they may not.
//!
//! It is a taint analysis on a dependence graph. Each function gets a [`Graph`] of its values and its
//! control flow, in one walk. A *demand* is a node that must be uniform, and it is violated if it leads
//! to something that can differ. What a function asks of its callers, and gives them, is then kept as a
//! [`Summary`]. There is no recursion, so each callee is done before its callers.
//!
//! More is uniform in a subgroup than in a workgroup, so the analysis runs once for each.

mod expression;
mod graph;
mod statement;

use crate::builtins::Needs;
use crate::check::Variables;
use graph::{Graph, Node, Reason, Taint};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Severity, SideTable, Span};
use shaderscope_tree::report::Report;
use shaderscope_tree::{ExpressionId, FunctionId, Storage, Tree, VariableId};

const MOST_WORK: usize = 16_000_000;

/// What the checker has noted for the analysis.
#[derive(Default)]
pub struct Facts {
    /// For each call that needs other invocations: which, and how severe a violation is there.
    pub demands: FxHashMap<ExpressionId, (Needs, Option<Severity>)>,
    /// For each parameter of an entry point: whether it is uniform in a workgroup, and in a subgroup.
    pub inputs: FxHashMap<VariableId, [bool; 2]>,
    /// For each function, the local variables that it may write, sorted by where in the source.
    pub writes: SideTable<FunctionId, Vec<(u32, VariableId)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Workgroup,
    Subgroup,
}

/// The call of a built-in function that a demand comes from in the end.
#[derive(Clone, Copy)]
struct Cause {
    function: &'static str,
    span: Span,
    needs: Needs,
    severity: Severity,
}

struct Demand {
    node: Node,
    cause: Cause,
    /// The call or the argument that it is about, here.
    span: Span,
    /// The source's function through which the cause is reached.
    callee: Option<FunctionId>,
    /// Whether it is about an argument, and not about control flow.
    is_on_value: bool,
}

/// Something that a function is given.
#[derive(Clone, Copy)]
enum Given {
    /// The control flow at the call.
    Control,
    Argument(usize),
    /// What a pointer argument points to.
    Contents(usize),
}

/// What a value that a function gives back depends on.
#[derive(Default)]
struct Dependence {
    differs: bool,
    given: Vec<Given>,
}

#[derive(Default)]
struct Summary {
    demands: Vec<(Given, Cause)>,
    result: Dependence,
    /// For each pointer parameter that it may write through, what the memory then holds.
    contents: Vec<(usize, Dependence)>,
}

/// The walk over one function.
struct Walk<'a> {
    tree: &'a Tree,
    variables: &'a Variables,
    facts: &'a Facts,
    summaries: &'a SideTable<FunctionId, Summary>,
    group: Group,
    writes: &'a [(u32, VariableId)],
    graph: Graph,
    demands: Vec<Demand>,
    /// The value of each `let` and parameter. For a pointer, that is its address.
    values: FxHashMap<VariableId, Node>,
    /// What each local `var` holds now, and what each pointer parameter points to.
    memory: FxHashMap<VariableId, Node>,
    /// Where `break`, `continue` and `return` lead.
    exits: Vec<statement::Join>,
    turns: Vec<statement::Join>,
    returns: statement::Join,
    result: Node,
    /// The steps that may still be taken.
    allowance: usize,
}

pub fn check(tree: &Tree, variables: &Variables, facts: &Facts, report: &mut Report) {
    for group in [Group::Workgroup, Group::Subgroup] {
        let concerns =
            |&(needs, severity): &(Needs, Option<Severity>)| severity.is_some() && group.has(needs);
        if !facts.demands.values().any(concerns) {
            continue;
        }
        let mut summaries = SideTable::default();
        let mut allowance = MOST_WORK;
        for id in tree.functions.ids() {
            let mut graph = Graph::default();
            let mut walk = Walk {
                tree,
                variables,
                facts,
                summaries: &summaries,
                group,
                writes: &facts.writes[id],
                result: graph.add(&[]),
                graph,
                demands: Vec::new(),
                values: FxHashMap::default(),
                memory: FxHashMap::default(),
                exits: Vec::new(),
                turns: Vec::new(),
                returns: Vec::new(),
                allowance,
            };
            let Some(summary) = walk.function(id, report) else {
                let message = "this function is too large to check for uniformity: the limit is 16 million steps";
                return report.error(tree[id].span, message);
            };
            allowance = walk.allowance;
            summaries[id] = summary;
        }
    }
}

impl Group {
    fn has(self, needs: Needs) -> bool {
        (needs == Needs::Subgroup) == (self == Self::Subgroup)
    }
}

impl Walk<'_> {
    /// Takes steps from the allowance, and says whether there were enough.
    fn spend(&mut self, steps: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(steps);
        self.allowance > 0
    }

    /// Reports the function's violations, and sums it up. `None` if it is too large.
    fn function(&mut self, id: FunctionId, report: &mut Report) -> Option<Summary> {
        let function = &self.tree[id];
        let start = self.graph.add(&[]);
        let mut given = vec![(Given::Control, start)];
        let mut written = Vec::new();
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let value = match self.facts.inputs.get(&parameter) {
                Some(is_uniform) if !is_uniform[self.group as usize] => self
                    .graph
                    .add_source(Reason::Input(parameter), self.tree[parameter].span),
                _ => self.graph.add(&[]),
            };
            self.values.insert(parameter, value);
            given.push((Given::Argument(position), value));
            if self.is_local_memory(parameter) {
                let contents = self.graph.add(&[]);
                self.memory.insert(parameter, contents);
                given.push((Given::Contents(position), contents));
                if self.tree[parameter].is_assigned {
                    let end = self.graph.add(&[]);
                    self.returns.push((parameter, end));
                    written.push((position, end));
                }
            }
        }
        let body = &function.body.as_ref()?.statements;
        self.statements(body, start);
        if crate::behaviour::of_all(body).goes_on {
            self.leave_function();
        }
        if !self.spend((self.graph.len() + self.graph.edges) * (written.len() + 1)) {
            return None;
        }

        let taint = self.graph.taint();
        for demand in &self.demands {
            if taint.differs(demand.node) && report.has_room() {
                report.add(self.violation(demand, &taint));
            }
        }
        let dependence = |node: Node| {
            let mut reached = SideTable::default();
            self.graph.mark(node, (), &mut reached);
            let needed = given.iter().filter(|&&(_, node)| reached[node].is_some());
            Dependence {
                differs: taint.differs(node),
                given: needed.map(|&(what, _)| what).collect(),
            }
        };
        Some(Summary {
            demands: self.demands_on(&given, &taint),
            result: dependence(self.result),
            contents: written
                .into_iter()
                .map(|(position, end)| (position, dependence(end)))
                .collect(),
        })
    }

    /// Whether a variable is, or points to, memory that only this invocation's own code can change.
    fn is_local_memory(&self, root: VariableId) -> bool {
        let pointer = self.tree.types.as_pointer(self.tree[root].ty);
        pointer.map_or(self.tree[root].storage, |pointer| pointer.storage) == Storage::Local
    }

    /// The most severe demand that reaches each thing given. One that has been reported is left out.
    fn demands_on(&self, given: &[(Given, Node)], taint: &Taint) -> Vec<(Given, Cause)> {
        let mut causes = SideTable::<Node, Option<Cause>>::default();
        for severity in [Severity::Error, Severity::Warning] {
            for demand in &self.demands {
                let is_reported_error = taint.differs(demand.node) && severity == Severity::Error;
                if demand.cause.severity == severity && !is_reported_error {
                    self.graph.mark(demand.node, demand.cause, &mut causes);
                }
            }
        }
        given
            .iter()
            .filter_map(|&(what, node)| Some((what, causes[node]?)))
            .collect()
    }

    fn violation(&self, demand: &Demand, taint: &Taint) -> Diagnostic {
        let tree = self.tree;
        let cause = demand.cause;
        let built_in = cause.function;
        let subject = demand
            .callee
            .map_or(built_in, |id| &tree.names[tree[id].name]);
        let message = if demand.is_on_value {
            format!("`{subject}` needs this argument to be uniform")
        } else {
            format!("`{subject}` must be called in uniform control flow")
        };
        let mut diagnostic = Diagnostic {
            severity: cause.severity,
            ..Diagnostic::error(demand.span, message)
        };
        if demand.callee.is_some() {
            diagnostic =
                diagnostic.label(cause.span, format!("it reaches this call of `{built_in}`"));
        }
        let mut reasons = self.graph.explain(demand.node, taint);
        // The first few and the source say enough.
        reasons.drain(reasons.len().saturating_sub(1).min(3)..reasons.len().saturating_sub(1));
        for (reason, span) in reasons {
            diagnostic = diagnostic.label(span, self.describe(reason));
        }
        let (note, help) = match cause.needs {
            Needs::Neighbours if built_in == "textureSample" => (
                "it compares neighbouring pixels, so they must all get here together",
                "sample before the branch, or use `textureSampleLevel`",
            ),
            Needs::Neighbours => (
                "it compares neighbouring pixels, so they must all get here together",
                "call it before the branch, or allow it with `diagnostic(off, derivative_uniformity);`",
            ),
            Needs::Subgroup => (
                "the whole subgroup must get here together",
                "call it before the branch, or allow it with `diagnostic(off, subgroup_uniformity);`",
            ),
            _ => (
                "the whole workgroup must get here together, or it would wait for ever",
                "move it out of the branch, or read a shared condition with `workgroupUniformLoad`",
            ),
        };
        diagnostic.note(note).help(help)
    }

    fn describe(&self, reason: Reason) -> String {
        let name = |id: VariableId| &self.tree.names[self.tree[id].name];
        match reason {
            Reason::Condition => "invocations may go different ways here".into(),
            Reason::Assignment(id) => format!("`{}` gets its value here", name(id)),
            Reason::Input(id) => format!(
                "`{}` is an input that differs between invocations",
                name(id)
            ),
            Reason::Memory(id) => format!(
                "`{}` can be written, so each invocation may read another value",
                name(id)
            ),
            Reason::BuiltIn(function) => {
                format!("`{function}` may give each invocation another result")
            }
            Reason::Call(id) => {
                format!(
                    "`{}` may give each invocation another result",
                    &self.tree.names[self.tree[id].name]
                )
            }
        }
    }
}
