//! Finds the derivatives that neighbouring pixels may not reach together, which leaves their results undefined.
//!
//! This is a divergence analysis. Values, variables and stretches of control flow are the nodes of one graph, with an edge wherever one depends on
//! another. Whatever a path leads to from the shader's inputs may differ from pixel to pixel.

use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Diagnostic, Effect, Function, Id, Inst, InstData, Module, Op, Region, Span};

type Node = usize;

pub fn derivatives(module: &Module) -> Vec<Diagnostic> {
    if !module
        .walk_functions()
        .any(|inst| module[inst].op.effect() == Effect::Derivative)
    {
        return Vec::new();
    }
    let nodes = module.values.len() + 2 * module.functions.len();
    let mut graph = Graph {
        module,
        first_edge: vec![None; nodes],
        edges: Vec::new(),
        branches: Vec::new(),
        open: Vec::new(),
        derivatives: Vec::new(),
    };
    for &function in &module.function_order {
        graph.region(function, module[function].body, graph.entry(function));
    }
    let inputs = module
        .global_variables()
        .filter(|&global| module.storage_class(global) == Some(StorageClass::Input));
    let reached = graph.reach(inputs.map(Id::index).collect());
    let varying = graph
        .derivatives
        .iter()
        .filter(|&&(_, control)| reached[control].is_some());
    let mut found: Vec<_> = varying
        .map(|&(inst, control)| warning(&module[inst], graph.branch_behind(control, &reached)))
        .collect();
    found.dedup_by_key(|warning| warning.span);
    found
}

fn warning(derivative: &InstData, branch: Option<Span>) -> Diagnostic {
    let (what, help) = match derivative.op {
        Op::Sample => (
            "this texture's mip level",
            "sample before the branch, or choose the level with `textureLod` (in HLSL, `SampleLevel`)",
        ),
        _ => ("this derivative", "take it before the branch"),
    };
    let message = format!("{what} is undefined where neighbouring pixels take different branches");
    let warning = Diagnostic::warning(derivative.location.span, message).help(help);
    match branch {
        Some(branch) => warning.label(branch, "this differs from pixel to pixel"),
        None => warning,
    }
}

struct Graph<'a> {
    module: &'a Module,
    /// Each node's edges, as a linked list of the nodes that depend on it.
    first_edge: Vec<Option<usize>>,
    edges: Vec<(Node, Option<usize>)>,
    /// The node for the inside of each `if` and `switch`, in ascending order, and where its condition is.
    branches: Vec<(Node, Span)>,
    /// The constructs round the current instruction: each with the control inside it and the control after it.
    open: Vec<(Inst, Node, Node)>,
    derivatives: Vec<(Inst, Node)>,
}

impl Graph<'_> {
    /// Whether the function is called by only some pixels.
    fn entry(&self, function: Function) -> Node {
        self.module.values.len() + 2 * function.index()
    }

    /// Whether the globals that the function reads vary. Its arguments count at each call, for that call alone.
    fn globals_read(&self, function: Function) -> Node {
        self.entry(function) + 1
    }

    fn edge(&mut self, from: Node, to: Node) {
        self.edges.push((to, self.first_edge[from]));
        self.first_edge[from] = Some(self.edges.len() - 1);
    }

    /// A new node, which depends on `control`.
    fn node_after(&mut self, control: Node) -> Node {
        self.first_edge.push(None);
        self.edge(control, self.first_edge.len() - 1);
        self.first_edge.len() - 1
    }

    fn region(&mut self, function: Function, region: Region, mut control: Node) {
        let module = self.module;
        for &inst in &module[region].insts {
            let data = &module[inst];
            for operand in &data.operands {
                for result in &data.results {
                    self.edge(operand.index(), result.index());
                }
            }
            match data.op {
                Op::Load
                    if module.storage_class(data.operands[0]) != Some(StorageClass::Function) =>
                {
                    self.edge(
                        module.root_of(data.operands[0]).index(),
                        self.globals_read(function),
                    );
                }
                Op::Store => {
                    let variable = module.root_of(data.operands[0]).index();
                    self.edge(data.operands[1].index(), variable);
                    self.edge(control, variable);
                }
                Op::Call => self.call(function, data, control),
                Op::Exit | Op::Repeat | Op::Return => self.jump(data, control),
                op if op.is_construct() => control = self.construct(function, inst, control),
                op if op.effect() == Effect::Derivative => self.derivatives.push((inst, control)),
                _ => {}
            }
        }
    }

    fn call(&mut self, caller: Function, call: &InstData, control: Node) {
        let module = self.module;
        let Some(callee) = call.callee() else {
            return;
        };
        self.edge(control, self.entry(callee));
        self.edge(self.globals_read(callee), self.globals_read(caller));
        let outcome = self.node_after(self.globals_read(callee));
        for (&argument, parameter) in call.operands.iter().zip(module.parameters(callee)) {
            self.edge(argument.index(), parameter.index());
            self.edge(argument.index(), outcome);
            if module.storage_class(argument) == Some(StorageClass::Function) {
                self.edge(outcome, module.root_of(argument).index());
            }
        }
        for result in &call.results {
            self.edge(outcome, result.index());
        }
    }

    /// Gives the control after the construct.
    fn construct(&mut self, function: Function, construct: Inst, control: Node) -> Node {
        let module = self.module;
        let inside = self.node_after(control);
        let after = self.node_after(control);
        if let (Op::If | Op::Switch, &[condition]) =
            (module[construct].op, &module[construct].operands[..])
        {
            self.edge(condition.index(), inside);
            self.branches.push((
                inside,
                module[module.producer(condition).unwrap_or(construct)]
                    .location
                    .span,
            ));
        }
        self.open.push((construct, inside, after));
        for &region in &module[construct].regions {
            self.region(function, region, inside);
        }
        self.open.pop();
        after
    }

    /// The pixels that jump miss what follows each construct that they leave early, and any further turn of a loop.
    fn jump(&mut self, jump: &InstData, control: Node) {
        for depth in (0..self.open.len()).rev() {
            let (construct, inside, after) = self.open[depth];
            let is_target = jump.target() == Some(construct);
            if self.module[construct].op == Op::Loop && !(is_target && jump.op == Op::Repeat) {
                self.edge(control, inside);
            }
            if is_target {
                let results = self.module[construct].results.iter();
                for (value, result) in jump.operands.iter().zip(results) {
                    self.edge(value.index(), result.index());
                }
                return;
            }
            self.edge(control, after);
        }
    }

    /// For each node that a path leads to, the node before it on a shortest path. A start comes before itself.
    fn reach(&self, starts: Vec<Node>) -> Vec<Option<Node>> {
        let mut before = vec![None; self.first_edge.len()];
        for &start in &starts {
            before[start] = Some(start);
        }
        let mut pending = std::collections::VecDeque::from(starts);
        while let Some(node) = pending.pop_front() {
            for edge in std::iter::successors(self.first_edge[node], |&edge| self.edges[edge].1) {
                let (next, _) = self.edges[edge];
                if before[next].is_none() {
                    before[next] = Some(node);
                    pending.push_back(next);
                }
            }
        }
        before
    }

    /// The condition on which the pixels part ways before `control`.
    fn branch_behind(&self, control: Node, before: &[Option<Node>]) -> Option<Span> {
        let path = std::iter::successors(Some(control), |&node| {
            before[node].filter(|&earlier| earlier != node)
        });
        let last_control = path
            .take_while(|&node| node >= self.module.values.len())
            .last()?;
        let index = self
            .branches
            .binary_search_by_key(&last_control, |&(node, _)| node)
            .ok()?;
        Some(self.branches[index].1)
    }
}
