//! Liveness: which values a function may still need at each of its instructions.
//!
//! A value is *live* at a place if some path from there reads it before it is defined again. It is
//! the backward data-flow problem of the textbooks, on the [flow graph](super::flow_graph):
//!
//! ```text
//! live in  = what the block reads before it defines it  ∪  (live out − what the block defines)
//! live out = the union of the successors' live in
//! ```
//!
//! Textbooks go over all the blocks until nothing changes. This solves for one value at a time,
//! by *path exploration*: from each read it walks backwards until it meets a definition. The work
//! is then no more than the size of the answer.
//!
//! A local variable counts as a value too, which a store to the whole of it defines. A jump reads
//! the values that it hands to phis, and the block that it goes to defines those phis. Constants
//! and globals are never live.

use super::flow_graph::{Block, FlowGraph};
use super::{CallGraph, local_variable};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Function, Inst, Module, Op, SideTable, Value};
use std::collections::{BTreeMap, BTreeSet};

pub struct Liveness<'a> {
    module: &'a Module,
    graph: &'a FlowGraph,
    /// The function's own values and variables that take room, with the scalars in each.
    sizes: FxHashMap<Value, usize>,
    live_out: SideTable<Block, Vec<Value>>,
}

impl<'a> Liveness<'a> {
    pub fn of(module: &'a Module, graph: &'a FlowGraph) -> Self {
        let mut liveness = Self {
            module,
            graph,
            sizes: sizes_in(module, graph),
            live_out: SideTable::default(),
        };
        let mut defined = FxHashSet::<(Value, Block)>::default();
        let mut read_first = BTreeMap::<Value, Vec<Block>>::new();
        for (block, data) in graph.blocks.iter() {
            defined.extend(data.phis.iter().map(|&phi| (phi, block)));
            for &inst in &data.insts {
                for value in liveness.read_by(inst) {
                    if !defined.contains(&(value, block)) {
                        read_first.entry(value).or_default().push(block);
                    }
                }
                defined.extend(liveness.defined_by(inst).map(|value| (value, block)));
            }
        }
        for (value, mut live_in) in read_first {
            while let Some(block) = live_in.pop() {
                for &predecessor in &graph.blocks[block].predecessors {
                    let live_out = &mut liveness.live_out[predecessor];
                    if live_out.last() == Some(&value) {
                        continue;
                    }
                    live_out.push(value);
                    if !defined.contains(&(value, predecessor)) {
                        live_in.push(predecessor);
                    }
                }
            }
        }
        liveness
    }

    /// The values that are live just before the instruction runs, oldest first.
    pub fn live_before(&self, wanted: Inst) -> Vec<Value> {
        let Some(block) = self.graph.block_of(wanted) else {
            return Vec::new();
        };
        let mut live = BTreeSet::from_iter(self.live_out[block].iter().copied());
        for &inst in self.graph.blocks[block].insts.iter().rev() {
            if let Some(value) = self.defined_by(inst) {
                live.remove(&value);
            }
            live.extend(self.read_by(inst));
            if inst == wanted {
                break;
            }
        }
        live.into_iter().collect()
    }

    /// How many scalars a live value takes.
    pub fn scalars_in(&self, value: Value) -> usize {
        self.sizes[&value]
    }

    fn read_by(&self, inst: Inst) -> Vec<Value> {
        let data = &self.module[inst];
        let operands = match data.op {
            Op::Bind => &[],
            // These name a variable without looking at what it holds.
            Op::Store | Op::Access => &data.operands[1..],
            _ => &data.operands[..],
        };
        let roots = operands.iter().map(|&value| self.module.root_of(value));
        roots.filter(|root| self.sizes.contains_key(root)).collect()
    }

    fn defined_by(&self, inst: Inst) -> Option<Value> {
        let data = &self.module[inst];
        let value = match data.op {
            // A pointer to a part has no size here, so a store to a part defines nothing.
            Op::Store => data.operands[0],
            op if op.is_construct() => return None,
            _ => data.result()?,
        };
        self.sizes.contains_key(&value).then_some(value)
    }
}

/// Pointers and resources take no room: a driver works them out anew where it needs them.
fn sizes_in(module: &Module, graph: &FlowGraph) -> FxHashMap<Value, usize> {
    let mut sizes = FxHashMap::default();
    let mut add = |value: Value, ty| {
        if module.types.is_data(ty) {
            sizes.insert(value, module.types.components(ty));
        }
    };
    for (_, block) in graph.blocks.iter() {
        for &phi in &block.phis {
            add(phi, module.ty(phi));
        }
        for &inst in &block.insts {
            if let Some(variable) = local_variable(module, inst)
                && let Some(ty) = module.types.pointee(module.ty(variable))
            {
                add(variable, ty);
            } else if let Some(result) = module[inst].result() {
                add(result, module.ty(result));
            }
        }
    }
    sizes
}

/// Register pressure: how many scalars are live at each instruction. A GPU keeps them all in
/// registers, and the more that one invocation needs, the fewer run at once.
#[derive(Default)]
pub struct Pressure {
    /// The scalars of its own function that are live just before each instruction.
    pub before: SideTable<Inst, usize>,
    /// The highest point of the functions that run, with what their callers keep meanwhile.
    pub peak: Option<Peak>,
}

#[derive(Clone, Copy)]
pub struct Peak {
    pub scalars: usize,
    pub function: Function,
    pub inst: Inst,
}

impl Pressure {
    pub fn of(module: &Module) -> Self {
        let mut pressure = Self::default();
        let mut peaks = SideTable::<Function, Option<Peak>>::default();
        for function in CallGraph::of(module).callees_first {
            peaks[function] = pressure.measure(module, function, &peaks);
            pressure.peak = higher(pressure.peak, peaks[function]);
        }
        pressure
    }

    /// Goes backwards through each block with a running sum, and gives the function's peak.
    fn measure(
        &mut self,
        module: &Module,
        function: Function,
        callees: &SideTable<Function, Option<Peak>>,
    ) -> Option<Peak> {
        let graph = FlowGraph::of(module, function);
        let liveness = Liveness::of(module, &graph);
        let size = |value: Value| liveness.scalars_in(value);
        let mut peak = None;
        for (block, data) in graph.blocks.iter().rev() {
            let mut live = FxHashSet::from_iter(liveness.live_out[block].iter().copied());
            let mut scalars: usize = live.iter().copied().map(size).sum();
            for &inst in data.insts.iter().rev() {
                if let Some(value) = liveness.defined_by(inst)
                    && live.remove(&value)
                {
                    scalars -= size(value);
                }
                // What is live across a call adds to all that the callee needs.
                if let Some(mut inside) = module[inst].callee().and_then(|callee| callees[callee]) {
                    inside.scalars += scalars;
                    peak = higher(peak, Some(inside));
                }
                for value in liveness.read_by(inst) {
                    if live.insert(value) {
                        scalars += size(value);
                    }
                }
                self.before[inst] = scalars;
                // What the compiler made up has no line to show, so the next best stands for it.
                let is_placed = module[inst].location.span.file.is_some();
                let is_higher =
                    |peak: Peak| scalars > peak.scalars || (scalars == peak.scalars && is_placed);
                if peak.is_none_or(is_higher) {
                    peak = Some(Peak {
                        scalars,
                        function,
                        inst,
                    });
                }
            }
        }
        peak
    }
}

fn higher(a: Option<Peak>, b: Option<Peak>) -> Option<Peak> {
    [b, a].into_iter().flatten().max_by_key(|peak| peak.scalars)
}
