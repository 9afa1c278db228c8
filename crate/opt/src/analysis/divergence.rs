//! Uniformity, or divergence, analysis: which values can differ between invocations, and why.
//!
//! A value is *uniform* if all the invocations of a draw, or of a workgroup, that compute it in the
//! same call and the same turn of each loop get the same. Any other value *varies*, and a branch on
//! such a value is *divergent*. "Uniform" is a promise; "varies" means only that it may.
//!
//! Each [`Fact`] is a node of a graph, with an edge to each fact that follows from it. There are
//! three kinds of edge:
//!
//! - *Data*: a result varies if an operand does.
//! - *Sync*: a phi varies if invocations come to it by different ways, even with constants.
//! - *Control*: a variable varies if only some invocations store to it.
//!
//! A breadth-first search starts from what varies by nature, such as the pixel's position. The
//! facts that it reaches hold, and the way back from one is the shortest chain of reasons for it.
//!
//! A variable counts as all that is ever stored in it, and a call's result as all its arguments, so
//! the answers are sharpest after `promote` and `inline`.
//!
//! `provable_uniformity.rs` asks another question: what WGSL's rules will accept as uniform.

use super::is_read_only;
use shaderscope_ir::spirv::{BuiltIn, StorageClass};
use shaderscope_ir::{
    Decorations, Effect, Function, Id, Inst, Module, Op, Region, SideTable, Value,
};

/// Something that may be true of the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// The value varies. For a pointer, that includes what it points to.
    Varies(Value),
    /// Only some of the invocations in a function run a stretch of its code.
    SomeRun,
    /// Invocations that enter the construct together go different ways in it.
    Splits(Inst),
    /// Only some invocations call the function.
    SomeCall(Function),
    /// The function reads something that varies, besides its arguments.
    Reads(Function),
    /// What a call gives and writes varies.
    Outcome,
}

/// One link of a chain of reasons.
#[derive(Clone, Copy, Debug)]
pub struct Reason {
    pub fact: Fact,
    /// The instruction by which it follows from the next link. In the last link, the instruction
    /// that makes it so by nature.
    pub inst: Inst,
}

/// An index into the nodes. Each value is the node of its own index.
type Node = usize;

struct NodeData {
    fact: Fact,
    /// The start of a linked list of the edges that leave it.
    first_edge: Option<usize>,
    /// Once the fact holds: the node that it follows from, or else itself, and by what instruction.
    cause: Option<(Node, Inst)>,
}

struct Edge {
    to: Node,
    inst: Inst,
    next: Option<usize>,
}

/// A construct round the instruction that is being visited, with its nodes.
#[derive(Clone, Copy)]
struct Open {
    construct: Inst,
    inside: Node,
    after: Node,
    splits: Node,
    /// For a loop: whether a `repeat` has been met.
    repeats: bool,
}

pub struct Divergence<'a> {
    module: &'a Module,
    nodes: Vec<NodeData>,
    edges: Vec<Edge>,
    /// The nodes that hold, in the order in which the search reaches them.
    reached: Vec<Node>,
    /// For each instruction, the node that says whether only some invocations run it.
    control: SideTable<Inst, Node>,
    open: Vec<Open>,
}

impl<'a> Divergence<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut graph = Self {
            module,
            nodes: Vec::new(),
            edges: Vec::new(),
            reached: Vec::new(),
            control: SideTable::default(),
            open: Vec::new(),
        };
        for value in module.values.ids() {
            graph.node(Fact::Varies(value));
        }
        for function in module.functions.ids() {
            graph.node(Fact::SomeCall(function));
            graph.node(Fact::Reads(function));
        }
        for &inst in &module[module.globals].insts {
            if let Some(global) = module[inst].result()
                && is_each_ones_own(module, global)
            {
                graph.reach(global.index(), global.index(), inst);
            }
        }
        for &function in &module.function_order {
            let start = graph.node(Fact::SomeRun);
            graph.visit_region(function, module[function].body, start);
        }
        graph.search();
        graph
    }

    pub fn varies(&self, value: Value) -> bool {
        self.nodes[value.index()].cause.is_some()
    }

    /// Whether the instruction is an `if` or a `switch` on a value that varies.
    pub fn is_divergent(&self, inst: Inst) -> bool {
        let data = &self.module[inst];
        matches!(data.op, Op::If | Op::Switch) && self.varies(data.operands[0])
    }

    /// The chain of reasons, from the value back to its source. It is empty for a uniform value.
    pub fn why_it_varies(&self, value: Value) -> impl Iterator<Item = Reason> {
        self.reasons(value.index())
    }

    /// Why only some invocations run an instruction of `function`. It is empty if all do.
    pub fn why_some_run(&self, function: Function, inst: Inst) -> impl Iterator<Item = Reason> {
        let mut node = self.control[inst];
        if self.nodes[node].cause.is_none() {
            node = self.some_call(function);
        }
        self.reasons(node)
    }

    fn reasons(&self, node: Node) -> impl Iterator<Item = Reason> {
        let mut next = Some(node);
        std::iter::from_fn(move || {
            let node = next?;
            let (from, inst) = self.nodes[node].cause?;
            next = if from == node { None } else { Some(from) };
            let fact = self.nodes[node].fact;
            Some(Reason { fact, inst })
        })
    }

    fn node(&mut self, fact: Fact) -> Node {
        self.nodes.push(NodeData {
            fact,
            first_edge: None,
            cause: None,
        });
        self.nodes.len() - 1
    }

    fn some_call(&self, function: Function) -> Node {
        self.module.values.len() + 2 * function.index()
    }

    fn reads(&self, function: Function) -> Node {
        self.some_call(function) + 1
    }

    fn edge(&mut self, from: Node, to: Node, inst: Inst) {
        let next = self.nodes[from].first_edge.replace(self.edges.len());
        self.edges.push(Edge { to, inst, next });
    }

    /// Makes each of `receivers` depend on the value that is handed to it.
    fn hand_over(&mut self, inst: Inst, receivers: &[Value]) {
        for (value, receiver) in self.module[inst].operands.iter().zip(receivers) {
            self.edge(value.index(), receiver.index(), inst);
        }
    }

    fn fan_out(&mut self, from: Node, values: &[Value], inst: Inst) {
        for value in values {
            self.edge(from, value.index(), inst);
        }
    }

    fn reach(&mut self, node: Node, from: Node, inst: Inst) {
        if self.nodes[node].cause.is_none() {
            self.nodes[node].cause = Some((from, inst));
            self.reached.push(node);
        }
    }

    fn search(&mut self) {
        let mut done = 0;
        while let Some(&node) = self.reached.get(done) {
            done += 1;
            let mut edge = self.nodes[node].first_edge;
            while let Some(index) = edge {
                let Edge { to, inst, next } = self.edges[index];
                self.reach(to, node, inst);
                edge = next;
            }
        }
    }

    /// Notes that `inst` makes a value vary, whatever its operands are.
    fn add_source(&mut self, function: Function, value: Value, inst: Inst) {
        self.reach(value.index(), value.index(), inst);
        self.edge(value.index(), self.reads(function), inst);
    }

    fn visit_region(&mut self, function: Function, region: Region, mut control: Node) {
        let module = self.module;
        for &inst in &module[region].insts {
            self.control[inst] = control;
            let data = &module[inst];
            match data.op {
                Op::Store => {
                    let variable = module.root_of(data.operands[0]);
                    for operand in &data.operands {
                        self.edge(operand.index(), variable.index(), inst);
                    }
                    self.visit_write(function, variable, inst);
                }
                Op::Call => self.visit_call(function, inst),
                Op::Exit | Op::Repeat | Op::Return => self.visit_jump(inst),
                op if op.is_construct() => control = self.visit_construct(function, inst),
                _ => self.visit_operation(function, inst),
            }
        }
    }

    fn visit_operation(&mut self, function: Function, inst: Inst) {
        let module = self.module;
        let data = &module[inst];
        // An atomic operation finds what the one before it left, and an opaque one may do anything.
        // One subgroup's result is not the next one's, whatever the operands.
        let mut is_unpredictable = matches!(data.op.effect(), Effect::Write | Effect::Subgroup)
            || data.op == Op::ImageRead;
        for &operand in &data.operands {
            self.fan_out(operand.index(), &data.results, inst);
            let root = module.root_of(operand);
            match module.storage_class(root) {
                None => {}
                Some(_) if data.op.effect() == Effect::Write => {
                    self.add_source(function, root, inst)
                }
                Some(StorageClass::Function) => {}
                Some(StorageClass::PhysicalStorageBuffer) => is_unpredictable = true,
                Some(_) => self.edge(root.index(), self.reads(function), inst),
            }
        }
        if let Some(result) = data.result().filter(|_| is_unpredictable) {
            self.add_source(function, result, inst);
        }
    }

    /// Adds what a write does to a variable, whatever the value is.
    fn visit_write(&mut self, function: Function, variable: Value, write: Inst) {
        let control = self.control[write];
        match self.module.storage_class(variable) {
            Some(StorageClass::Function) => {
                // The invocations that miss the declaration too never look at the variable.
                let declaration = self.module.producer(variable);
                if declaration.is_none_or(|declaration| self.control[declaration] != control) {
                    self.edge(control, variable.index(), write);
                }
            }
            Some(StorageClass::Private | StorageClass::Output) => {
                self.edge(control, variable.index(), write);
                self.edge(self.some_call(function), variable.index(), write);
            }
            // Memory that invocations share: one may read it before the write, and one after.
            _ => self.reach(variable.index(), variable.index(), write),
        }
    }

    fn visit_call(&mut self, caller: Function, call: Inst) {
        let module = self.module;
        let Some(callee) = module[call].callee() else {
            return;
        };
        self.edge(self.control[call], self.some_call(callee), call);
        self.edge(self.some_call(caller), self.some_call(callee), call);
        self.edge(self.reads(callee), self.reads(caller), call);
        self.hand_over(call, module.parameters(callee));

        // The outcome has a node for each call, so that one call does not spoil the others.
        let outcome = self.node(Fact::Outcome);
        self.edge(self.reads(callee), outcome, call);
        self.fan_out(outcome, &module[call].results, call);
        for &argument in &module[call].operands {
            self.edge(argument.index(), outcome, call);
            if module.storage_class(argument).is_some() && !is_read_only(module, argument) {
                let variable = module.root_of(argument);
                self.edge(outcome, variable.index(), call);
                self.visit_write(caller, variable, call);
            }
        }
    }

    /// Gives the node that says whether only some invocations run the code after the construct.
    fn visit_construct(&mut self, function: Function, construct: Inst) -> Node {
        let module = self.module;
        let data = &module[construct];
        let open = Open {
            construct,
            inside: self.node(Fact::SomeRun),
            after: self.node(Fact::SomeRun),
            splits: self.node(Fact::Splits(construct)),
            repeats: false,
        };
        self.edge(self.control[construct], open.inside, construct);
        self.edge(self.control[construct], open.after, construct);
        self.fan_out(open.splits, &data.results, construct);
        if data.op == Op::Loop {
            self.hand_over(construct, &module[data.regions[0]].parameters);
        } else if let Some(condition) = data.operands.first() {
            self.edge(condition.index(), open.splits, construct);
            self.edge(condition.index(), open.inside, construct);
        }
        self.open.push(open);
        for &region in &data.regions {
            self.visit_region(function, region, open.inside);
        }
        self.open.pop();
        open.after
    }

    /// The invocations that jump miss what follows each construct that they leave on the way, and
    /// any further turn of a loop.
    fn visit_jump(&mut self, jump: Inst) {
        let module = self.module;
        let control = self.control[jump];
        let is_target = |open: &Open| Some(open.construct) == module[jump].target();
        let depth = self.open.iter().rposition(is_target);
        let mut leaves_loop = false;
        for passed in depth.map_or(0, |depth| depth + 1)..self.open.len() {
            let passed = self.open[passed];
            self.edge(control, passed.after, jump);
            if module[passed.construct].op == Op::Loop {
                self.edge(control, passed.inside, jump);
                leaves_loop = true;
            }
            if let Some(depth) = depth {
                self.edge(passed.splits, self.open[depth].splits, jump);
            }
        }
        // A `return` hands nothing to a phi.
        let Some(depth) = depth else { return };
        let target = self.open[depth];
        let construct = &module[target.construct];
        if module[jump].op == Op::Exit {
            self.hand_over(jump, &construct.results);
            if construct.op == Op::Loop {
                self.edge(control, target.inside, jump);
            }
            return;
        }
        // Invocations that all take one `repeat` at one time agree, however many others have left.
        let parameters = &module[construct.regions[0]].parameters;
        self.hand_over(jump, parameters);
        if target.repeats || leaves_loop {
            self.fan_out(target.splits, parameters, jump);
        }
        self.open[depth].repeats = true;
    }
}

/// Whether each invocation is given its own value in this global.
fn is_each_ones_own(module: &Module, global: Value) -> bool {
    use StorageClass::{
        Input, Output, Private, PushConstant, StorageBuffer, Uniform, UniformConstant, Workgroup,
    };
    match module.storage_class(global) {
        None | Some(Uniform | UniformConstant | PushConstant | StorageBuffer) => false,
        Some(Private | Output | Workgroup) => false,
        Some(Input) => !matches!(
            module.decorations(global).built_in(),
            Some(
                BuiltIn::WorkgroupId
                    | BuiltIn::NumWorkgroups
                    | BuiltIn::SubgroupSize
                    | BuiltIn::NumSubgroups
                    | BuiltIn::BaseVertex
                    | BuiltIn::BaseInstance
                    | BuiltIn::DrawIndex
            )
        ),
        // Such as a ray's payload.
        Some(_) => true,
    }
}
