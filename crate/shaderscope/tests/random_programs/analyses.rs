//! The analyses agree with brute force on random programs, before and after optimizing.

use crate::check::{SIZE, lower, memory_for, settings};
use crate::random::Random;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_interp::{Canvas, Machine, Moment, Observer, Program};
use shaderscope_ir::{Components, Inst, Module, Op, Region, Value};
use shaderscope_opt::{
    Block, Divergence, Dominators, FlowGraph, Level, Liveness, Loops, Pressure, Runner, optimizing,
};

/// Each seed's program as it is lowered, and after a random part of `-O1` or `-O2`.
fn modules() -> impl Iterator<Item = (u64, Module)> {
    crate::seeds().flat_map(|seed| {
        let mut random = Random(!seed);
        let lowered = lower("random.frag", &crate::program::generate(seed), false).unwrap();
        let mut optimized = lowered.clone();
        let passes = optimizing(random.pick(&[Level::O1, Level::O2]), false);
        let mut runner = Runner::new(Default::default());
        for pass in &passes[..3 + random.below(passes.len() - 2)] {
            runner.run(pass, &mut optimized);
        }
        [(seed, lowered), (seed, optimized)]
    })
}

/// Notes each value of one pixel's run, under the calls and the turns of loops that it is made in.
struct Recorder<'a> {
    module: &'a Module,
    lane: usize,
    /// The calls and constructs that are open, each with its turn.
    open: Vec<(Inst, u32)>,
    values: Vec<(Instance, Components)>,
}

type Instance = (Vec<(Inst, u32)>, Value);

impl Observer for Recorder<'_> {
    fn lane(&self) -> Option<usize> {
        Some(self.lane)
    }

    fn notice(&mut self, moment: Moment, inst: Inst, lane: usize, machine: &Machine) -> bool {
        let data = &self.module[inst];
        let depth = self.open.iter().rposition(|&(open, _)| open == inst);
        let made = match (moment, depth) {
            (Moment::Ran, _) if data.op.is_construct() || data.op == Op::Call => {
                self.open.push((inst, 0));
                return true;
            }
            (Moment::Turn, Some(depth)) => {
                self.open.truncate(depth + 1);
                self.open[depth].1 += 1;
                &self.module[data.regions[0]].parameters
            }
            (Moment::Finished, Some(depth)) => {
                self.open.truncate(depth);
                &data.results
            }
            _ => &data.results,
        };
        // The operands of an operation show a function's parameters too.
        let read = data.operands.iter().filter(|_| moment == Moment::Ran);
        for &value in made.iter().chain(read) {
            let instance = (self.open.clone(), value);
            self.values.push((instance, machine.value(value, lane)));
        }
        true
    }
}

#[test]
fn a_value_called_uniform_never_differs_between_invocations() {
    let (mut uniform, mut agreeing, mut differing) = (0, 0, 0);
    for (seed, module) in modules() {
        let divergence = Divergence::of(&module);
        let program = Program::new(&module, &module.entry_points[0], settings()).unwrap();
        let mut first_seen = FxHashMap::<Instance, Components>::default();
        let mut differs = FxHashMap::<Value, bool>::default();
        for pixel in [[0, 0], [1, 0], [3, 1], [2, 2], [0, 3], [3, 3]] {
            let recorder = |lane| Recorder {
                module: &module,
                lane,
                open: Vec::new(),
                values: Vec::new(),
            };
            let (recorder, outcome) =
                Canvas::watch(&program, &mut memory_for(&program), SIZE, pixel, recorder);
            outcome.unwrap();
            for (instance, bits) in recorder.values {
                let value = instance.1;
                let first = first_seen.entry(instance).or_insert_with(|| bits.clone());
                *differs.entry(value).or_default() |= *first != bits;
            }
        }
        for (value, differs) in differs {
            let varies = divergence.varies(value);
            assert!(
                varies || !differs,
                "seed {seed}: {value:?} is called uniform, and differs"
            );
            assert_eq!(varies, divergence.why_it_varies(value).next().is_some());
            match (varies, differs) {
                _ if module.is_constant(value) || module.storage_class(value).is_some() => {}
                (false, _) => uniform += 1,
                (true, false) => agreeing += 1,
                (true, true) => differing += 1,
            }
        }
    }
    println!("{uniform} uniform; of the others, {differing} differed and {agreeing} did not");
    // Calling everything varying would be sound too.
    assert!(uniform > agreeing / 2 && differing > 0);
}

/// What may run after each instruction, worked out from the structure with no flow graph.
#[derive(Default)]
struct Steps {
    next: FxHashMap<Inst, Vec<Inst>>,
    /// The instruction that follows each construct.
    after: FxHashMap<Inst, Inst>,
}

impl Steps {
    fn add(&mut self, module: &Module, region: Region) {
        let first = |region: &Region| module[*region].insts[0];
        let insts = &module[region].insts;
        for (index, &inst) in insts.iter().enumerate() {
            let data = &module[inst];
            self.after
                .extend(insts.get(index + 1).map(|&after| (inst, after)));
            let next = match (data.op, data.target()) {
                (Op::Exit, Some(construct)) => vec![self.after[&construct]],
                (Op::Repeat, Some(the_loop)) => vec![first(&module[the_loop].regions[0])],
                (op, _) if op.is_construct() => data.regions.iter().map(first).collect(),
                _ => Vec::from_iter(self.after.get(&inst).copied()),
            };
            self.next.insert(inst, next);
            for &inner in &data.regions {
                self.add(module, inner);
            }
        }
    }

    /// Whether some path from `start` reads the value, or the variable, before it is set again.
    fn is_needed(&self, module: &Module, value: Value, start: Inst) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![start];
        while let Some(inst) = pending.pop() {
            let data = &module[inst];
            let only_names = usize::from(matches!(data.op, Op::Store | Op::Access));
            let mut read = data.operands.iter().skip(only_names);
            if read.any(|&operand| module.root_of(operand) == value) {
                return true;
            }
            let parameters = |the_loop: Inst| &module[module[the_loop].regions[0]].parameters[..];
            let set = match (data.op, data.target()) {
                (Op::Exit, Some(construct)) => &module[construct].results[..],
                (Op::Repeat, Some(the_loop)) => parameters(the_loop),
                (Op::Loop, _) => parameters(inst),
                (Op::Store, _) => &data.operands[..1],
                (op, _) if op.is_construct() => &[],
                _ => &data.results[..],
            };
            if !set.contains(&value) && seen.insert(inst) {
                pending.extend(&self.next[&inst]);
            }
        }
        false
    }
}

#[test]
fn liveness_and_the_flow_graph_agree_with_a_search_of_all_paths() {
    let mut live_values = 0;
    for (seed, module) in modules() {
        let mut random = Random(seed);
        let pressure = Pressure::of(&module);
        let function = module.entry_points[0].function;
        let callees = module
            .walk(module[function].body)
            .filter_map(|inst| module[inst].callee());
        for function in callees.chain([function]) {
            let graph = FlowGraph::of(&module, function);
            let mut steps = Steps::default();
            steps.add(&module, module[function].body);
            for (_, block) in graph.blocks.iter() {
                for pair in block.insts.windows(2) {
                    assert_eq!(steps.next[&pair[0]], [pair[1]], "seed {seed}");
                }
                let starts = block
                    .successors
                    .iter()
                    .map(|&next| graph.blocks[next].insts[0]);
                assert_eq!(
                    steps.next[block.insts.last().unwrap()],
                    Vec::from_iter(starts)
                );
            }

            let liveness = Liveness::of(&module, &graph);
            let blocks = || graph.blocks.iter().map(|(_, block)| block);
            let insts: Vec<Inst> = blocks().flat_map(|block| block.insts.clone()).collect();
            let mut values: Vec<Value> = blocks().flat_map(|block| block.phis.clone()).collect();
            let operations = insts.iter().filter(|&&inst| module[inst].op != Op::Access);
            values.extend(operations.flat_map(|&inst| module[inst].result()));
            let is_own = |&value: &Value| {
                module.storage_class(value).is_none() || module.made_by(value, Op::Var).is_some()
            };
            values.retain(is_own);
            values.sort();
            values.dedup();
            for _ in 0..3 {
                let inst = random.pick(&insts);
                let mut needed = values.clone();
                needed.retain(|&value| steps.is_needed(&module, value, inst));
                assert_eq!(liveness.live_before(inst), needed, "seed {seed}, {inst:?}");
                let scalars = needed.iter().map(|&value| liveness.scalars_in(value)).sum();
                assert_eq!(pressure.before[inst], scalars, "seed {seed}, {inst:?}");
                assert!(pressure.peak.unwrap().scalars >= scalars);
                live_values += needed.len();
            }
        }
    }
    assert!(live_values > 0);
}

/// The blocks that can be reached from `start` without entering `avoided`.
fn reached(graph: &FlowGraph, start: Block, avoided: Block) -> FxHashSet<Block> {
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if block != avoided && seen.insert(block) {
            pending.extend(&graph.blocks[block].successors);
        }
    }
    seen
}

#[test]
fn dominators_and_loops_agree_with_their_definitions() {
    let mut loops_seen = 0;
    for (seed, module) in modules() {
        for &function in &module.function_order {
            let graph = FlowGraph::of(&module, function);
            let dominators = Dominators::of(&graph);
            let loops = Loops::of(&graph, &dominators);
            for (header, data) in graph.blocks.iter() {
                let bypassing = reached(&graph, FlowGraph::entry(), header);
                let mut latches = data.predecessors.clone();
                latches.retain(|latch| !bypassing.contains(latch));
                loops_seen += usize::from(!latches.is_empty());
                for block in graph.blocks.ids() {
                    let dominates = !bypassing.contains(&block);
                    assert_eq!(
                        dominators.dominates(header, block),
                        dominates,
                        "seed {seed}"
                    );
                    let goes_round = !latches.is_empty() && {
                        let ahead = reached(&graph, block, header);
                        block == header || latches.iter().any(|latch| ahead.contains(latch))
                    };
                    assert_eq!(
                        loops.around(block).contains(&header),
                        goes_round,
                        "seed {seed}"
                    );
                }
            }
        }
    }
    assert!(loops_seen > 0);
}
