//! Turns structured control flow into regions.
//!
//! The walk follows branches, and keeps the labels that the open constructs stand for. A branch to one of those is
//! an `exit` or a `repeat`, with the values of the phis there. Any other branch leads to a block that only this edge
//! reaches, so its code simply comes next. Meeting such a block twice means that the flow is not structured.

use super::blocks::{Block, Blocks};
use super::{Entity, Importer, Outcome};
use crate::binary::Instruction;
use crate::words::decode_number;
use rspirv::spirv::{self, LoopControl, SelectionControl};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Bits, Detail, Hint, Inst, Op, Region, Value, Values, limits};

/// From this depth on, a chain of `else if` is read as guards one after another, and nests no further.
const DEEPEST_CHAIN: usize = 16;
/// SPIR-V's own limit on nesting.
const LONGEST_CHAIN: usize = 1023;

pub(super) fn structure<'a>(importer: &mut Importer<'a>, blocks: &Blocks<'a>) -> Outcome {
    let (open, visited, passages) = Default::default();
    let mut walk = Walk {
        importer,
        blocks,
        open,
        visited,
        passages,
        depth: 0,
    };
    let entry = walk.edge(0, blocks.entry().label)?;
    walk.follow(Some(entry))
}

/// Arriving at a block, with a value for each of its phis.
struct Edge {
    label: u32,
    values: Values,
}

/// What a branch to an open label becomes.
#[derive(Clone, Copy)]
struct Jump {
    op: Op,
    construct: Inst,
    is_taken: bool,
}

/// The edge to go on along; `None` once the region has its terminator.
type Next = Outcome<Option<Edge>>;

struct Walk<'w, 'a> {
    importer: &'w mut Importer<'a>,
    blocks: &'w Blocks<'a>,
    open: FxHashMap<u32, Jump>,
    visited: FxHashSet<u32>,
    /// Merge blocks that only pass their phis on, which any number of edges may go through. Each has the number of
    /// such blocks up to the open label that they lead to.
    passages: FxHashMap<u32, usize>,
    depth: usize,
}

impl Walk<'_, '_> {
    fn follow(&mut self, mut next: Option<Edge>) -> Outcome {
        while let Some(Edge { label, values }) = next {
            if let Some(jump) = self.open.get_mut(&label) {
                jump.is_taken = true;
                self.importer
                    .builder()
                    .inst(jump.op, &values, Detail::Target(jump.construct));
                break;
            }
            if !self.visited.insert(label) && !self.passages.contains_key(&label) {
                return Err(self.importer.error(
                    "the control flow is not structured: this branch leads to a block that other paths reach too, \
                     and no `OpSelectionMerge` or `OpLoopMerge` around it names that block",
                ));
            }
            let block = self.blocks.get(label);
            next = match block.merge {
                Some(merge) if merge.opcode == spirv::Op::LoopMerge => {
                    self.whole_loop(block, merge, &values)?
                }
                _ => {
                    block
                        .phis
                        .iter()
                        .zip(values)
                        .try_for_each(|(phi, value)| self.importer.alias(phi, value))?;
                    self.block(block)?
                }
            };
        }
        Ok(())
    }

    fn edge(&mut self, from: u32, label: u32) -> Outcome<Edge> {
        let value = |phi: &&Instruction| {
            let id = self.blocks.incoming(phi, from);
            self.importer.value(id.ok_or_else(|| {
                phi.error("this `OpPhi` has no value for one of the blocks that lead to it")
            })?)
        };
        Ok(Edge {
            label,
            values: self
                .blocks
                .get(label)
                .phis
                .iter()
                .map(value)
                .collect::<Outcome<_>>()?,
        })
    }

    /// Fills a region with all that comes of one edge.
    fn arm(&mut self, region: Region, from: &Block, label: u32) -> Outcome {
        self.importer.visit(from.terminator);
        self.within(region, |walk| walk.edge(from.label, label).map(Some))
    }

    fn within(&mut self, region: Region, start: impl FnOnce(&mut Self) -> Next) -> Outcome {
        if self.depth == limits::NESTING {
            return Err(self.importer.error(format!(
                "control flow nests deeper than the limit of {}",
                limits::NESTING
            )));
        }
        let outer = std::mem::replace(&mut self.importer.region, region);
        self.depth += 1;
        let next = start(self)?;
        self.follow(next)?;
        self.depth -= 1;
        self.importer.region = outer;
        Ok(())
    }

    /// Makes branches to `label` jumps while `fill` runs, and gives whether there were any.
    fn opening(
        &mut self,
        label: u32,
        op: Op,
        construct: Inst,
        fill: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<bool> {
        let shadowed = self.open.insert(
            label,
            Jump {
                op,
                construct,
                is_taken: false,
            },
        );
        fill(self)?;
        let jump = match shadowed {
            Some(shadowed) => self.open.insert(label, shadowed),
            None => self.open.remove(&label),
        };
        Ok(jump.is_some_and(|jump| jump.is_taken))
    }

    /// Fills a construct that ends at the block `merge`, whose phis are its results.
    fn construct(
        &mut self,
        construct: Inst,
        merge: Option<u32>,
        fill: impl FnOnce(&mut Self) -> Outcome,
    ) -> Next {
        let is_left = match merge {
            Some(label) => self.opening(label, Op::Exit, construct, fill)?,
            None => fill(self).map(|()| false)?,
        };
        let Some(label) = merge.filter(|_| is_left) else {
            self.importer
                .builder()
                .inst(Op::Unreachable, &[], Detail::None);
            return Ok(None);
        };
        for phi in &self.blocks.get(label).phis {
            let ty = self.importer.result_type(phi)?;
            let result = self.importer.module.add_result(construct, ty);
            self.importer.annotate(result, phi)?;
        }
        Ok(Some(Edge {
            label,
            values: self.importer.module[construct].results.clone(),
        }))
    }

    /// A `block` whose exits lead to `label`.
    fn block_until(&mut self, label: u32, start: impl FnOnce(&mut Self) -> Next) -> Next {
        let (construct, body) = self.importer.builder().begin_block();
        let next = self.construct(construct, Some(label), |walk| walk.within(body, start))?;
        self.hoist_start(construct, body);
        Ok(next)
    }

    /// Moves what comes before a block's first exit in front of the block, where the code after it can see it.
    fn hoist_start(&mut self, construct: Inst, body: Region) {
        let (module, region) = (&mut self.importer.module, self.importer.region);
        let is_exit = |inst: Inst| module[inst].target() == Some(construct);
        let holds_exit = |&inst: &Inst| {
            is_exit(inst)
                || module[inst]
                    .regions
                    .iter()
                    .any(|&inner| module.walk(inner).any(is_exit))
        };
        let count = module[body].insts.iter().position(holds_exit).unwrap_or(0);
        let start: Vec<Inst> = module[body].insts.drain(..count).collect();
        let at = module[region]
            .insts
            .iter()
            .rposition(|&inst| inst == construct)
            .unwrap_or(0);
        module[region].insts.splice(at..at, start);
    }

    fn whole_loop(&mut self, header: &Block, merge: &Instruction, initial: &[Value]) -> Next {
        let (continue_target, control) = (
            merge.words[1],
            LoopControl::from_bits_retain(merge.words[2]),
        );
        self.importer.visit(merge);
        let (construct, body) = self.importer.builder().begin_loop(initial);
        self.importer.module[construct].hint = hint(
            control.contains(LoopControl::UNROLL),
            control.contains(LoopControl::DONT_UNROLL),
        );
        for (phi, parameter) in header
            .phis
            .iter()
            .zip(self.importer.module[body].parameters.clone())
        {
            self.importer.record(phi, Entity::Value(parameter));
            self.importer.annotate(parameter, phi)?;
        }
        // Where several paths continue, they meet at the end of a `block`.
        let has_continues =
            continue_target != header.label && self.blocks.get(continue_target).entries > 1;
        let start = |walk: &mut Self| match has_continues {
            true => walk.block_until(continue_target, |walk| walk.block(header)),
            false => walk.block(header),
        };
        self.construct(construct, Some(merge.words[0]), |walk| {
            walk.opening(header.label, Op::Repeat, construct, |walk| {
                walk.within(body, start)
            })
            .map(drop)
        })
    }

    fn block(&mut self, block: &Block) -> Next {
        for instruction in block.instructions {
            if !matches!(
                instruction.opcode,
                spirv::Op::Phi | spirv::Op::SelectionMerge | spirv::Op::LoopMerge
            ) {
                self.importer.operation(instruction)?;
            }
        }
        self.importer.visit(block.terminator);
        let selection = block
            .merge
            .filter(|merge| merge.opcode == spirv::Op::SelectionMerge);
        let op = match (block.terminator.opcode, block.terminator.words) {
            (spirv::Op::BranchConditional, &[_, then, otherwise, ..]) if then != otherwise => {
                return self.branch(block, selection);
            }
            (spirv::Op::Branch, &[label]) | (spirv::Op::BranchConditional, &[_, label, ..]) => {
                let start = |walk: &mut Self| walk.edge(block.label, label).map(Some);
                return if let Some(merge) = selection {
                    self.block_until(merge.words[0], start)
                } else {
                    start(self)
                };
            }
            (spirv::Op::Switch, _) => return self.switch(block, selection),
            (spirv::Op::Return | spirv::Op::ReturnValue, _) => Op::Return,
            (spirv::Op::Kill, _) => Op::Discard,
            (spirv::Op::TerminateInvocation, _) => Op::Terminate,
            (spirv::Op::Unreachable, _) => Op::Unreachable,
            _ => {
                return self
                    .importer
                    .opaque_as(Op::OpaqueExit, block.terminator)
                    .map(|()| None);
            }
        };
        let operands = self.importer.values(block.terminator.words)?;
        self.importer.builder().inst(op, &operands, Detail::None);
        Ok(None)
    }

    fn branch(&mut self, block: &Block, selection: Option<&Instruction>) -> Next {
        let (condition, labels) = (
            self.importer.value(block.terminator.words[0])?,
            &block.terminator.words[1..3],
        );
        let (construct, then, otherwise) = self.importer.builder().begin_if(condition);
        self.importer.module[construct].hint = selection.and_then(selection_hint);
        let arms = [then, otherwise];
        // A conditional break or continue has no merge block: what does not jump goes on after the `if`.
        let jumping = match selection {
            Some(merge) => self.open_passage(merge.words[0]).then_some(0),
            None => labels
                .iter()
                .position(|label| self.open.contains_key(label)),
        };
        if let Some(jumping) = jumping {
            self.arm(arms[jumping], block, labels[jumping])?;
            self.importer
                .builder()
                .within(arms[1 - jumping], |builder| builder.exit(construct, &[]));
            return self.edge(block.label, labels[1 - jumping]).map(Some);
        }
        self.construct(construct, selection.map(|merge| merge.words[0]), |walk| {
            arms.into_iter()
                .zip(labels)
                .try_for_each(|(arm, &label)| walk.arm(arm, block, label))
        })
    }

    /// Whether a selection is deep in a chain of `else if`, and so can do without its merge block.
    fn open_passage(&mut self, merge: u32) -> bool {
        let block = self.blocks.get(merge);
        let does_nothing = |inside: &Instruction| {
            inside.opcode == spirv::Op::Phi || self.importer.debug.holds(inside)
        };
        let (spirv::Op::Branch, [next], true) = (
            block.terminator.opcode,
            block.terminator.words,
            self.depth >= DEEPEST_CHAIN,
        ) else {
            return false;
        };
        let further = if self.open.contains_key(next) {
            Some(0)
        } else {
            self.passages.get(next).copied()
        };
        let is_new = !self.visited.contains(&merge) && !self.passages.contains_key(&merge);
        let length = further.filter(|&further| {
            further < LONGEST_CHAIN && is_new && block.instructions.iter().all(does_nothing)
        });
        self.passages
            .extend(length.map(|further| (merge, further + 1)));
        length.is_some()
    }

    /// A case that another falls into comes after a `block`, which both that case and the dispatch leave.
    fn switch(&mut self, block: &Block, selection: Option<&Instruction>) -> Next {
        let (cases, merge) = (
            self.cases(block.terminator),
            selection.map(|merge| merge.words[0]),
        );
        let is_fallen_into = |&label: &u32| {
            Some(label) != merge
                && !self.open.contains_key(&label)
                && self.blocks.get(label).entries > 1
        };
        let mut fallen_into: Vec<u32> = cases
            .iter()
            .map(|(label, _)| *label)
            .filter(is_fallen_into)
            .collect();
        fallen_into.sort_by_key(|&label| self.blocks.get(label).order);
        let hint = selection.and_then(selection_hint);
        if fallen_into.is_empty() {
            return self.dispatch(block, cases, hint, merge);
        }
        fallen_into.extend(merge);
        self.blocks_until(&fallen_into, &mut |walk| {
            walk.dispatch(block, cases.clone(), hint, None)
        })
    }

    /// Nested blocks, of which the innermost ends at the first label.
    fn blocks_until(
        &mut self,
        labels: &[u32],
        innermost: &mut dyn FnMut(&mut Self) -> Next,
    ) -> Next {
        match labels.split_last() {
            Some((&last, earlier)) => {
                self.block_until(last, |walk| walk.blocks_until(earlier, innermost))
            }
            None => innermost(self),
        }
    }

    /// Each target of an `OpSwitch` with the values that lead there, and the default last.
    fn cases(&self, switch: &Instruction) -> Vec<(u32, Vec<Bits>)> {
        let (operands, default) = (self.importer.binary.operands(switch), switch.words[1]);
        let (mut cases, mut positions) = (Vec::<(u32, Vec<Bits>)>::new(), FxHashMap::default());
        for pair in operands[2..]
            .chunks_exact(2)
            .filter(|pair| pair[1].word() != default)
        {
            let position = *positions.entry(pair[1].word()).or_insert(cases.len());
            cases.resize_with(cases.len().max(position + 1), || {
                (pair[1].word(), Vec::new())
            });
            cases[position].1.push(decode_number(pair[0].words));
        }
        cases.push((default, Vec::new()));
        cases
    }

    fn dispatch(
        &mut self,
        block: &Block,
        cases: Vec<(u32, Vec<Bits>)>,
        hint: Option<Hint>,
        merge: Option<u32>,
    ) -> Next {
        let selector = self.importer.selector(block.terminator.words[0])?;
        let (labels, mut values): (Vec<u32>, Vec<Vec<Bits>>) = cases.into_iter().unzip();
        values.pop();
        let construct = self.importer.builder().begin_switch(selector, values);
        self.importer.module[construct].hint = hint;
        let regions = self.importer.module[construct].regions.clone();
        self.construct(construct, merge, |walk| {
            regions
                .into_iter()
                .zip(labels)
                .try_for_each(|(region, label)| walk.arm(region, block, label))
        })
    }
}

fn hint(flatten: bool, keep: bool) -> Option<Hint> {
    if flatten {
        Some(Hint::Flatten)
    } else {
        keep.then_some(Hint::Keep)
    }
}

fn selection_hint(merge: &Instruction) -> Option<Hint> {
    let control = SelectionControl::from_bits_retain(merge.words[1]);
    hint(
        control.contains(SelectionControl::FLATTEN),
        control.contains(SelectionControl::DONT_FLATTEN),
    )
}
