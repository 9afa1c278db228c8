//! Turns a function's control-flow graph into nested regions.
//!
//! This is known as structuring. For an arbitrary graph it takes a dominator tree, but here a
//! recursive descent is enough, since a SPIR-V header names the block where its construct ends.
//!
//! The walk follows branches from the entry. While it is inside a construct, the label of the
//! construct's merge block is *open*, and so is that of a loop's header. A branch to an open label
//! becomes an `exit` or a `repeat`, which carries the values for the phis there. Any other branch
//! leads to a block that only this edge reaches, so that block's code simply comes next. Meeting
//! such a block twice means that the flow is not structured.
//!
//! ```text
//! %a: OpSelectionMerge %m                 %x = if %c {
//!     OpBranchConditional %c %t %m            … the code of %t …
//! %t: …                             =>        exit %1
//!     OpBranch %m                         } else {
//! %m: %x = OpPhi %1 %t %2 %a                  exit %2
//!                                         }
//! ```

use super::blocks::{Block, Blocks};
use super::{Entity, Importer, Outcome};
use crate::binary::Instruction;
use crate::words::decode_number;
use rspirv::spirv::{self, LoopControl, SelectionControl};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Bits, Detail, Hint, Inst, Op, Region, Value, Values, limits};

/// From this depth on, a chain of `else if` is read as guards one after another, and nests no
/// further.
const DEEPEST_CHAIN: usize = 16;
/// SPIR-V's own limit on nesting.
const LONGEST_CHAIN: usize = 1023;

/// Fills the importer's current region with the code of all the blocks that can be reached.
pub(super) fn structure<'a>(importer: &mut Importer<'a>, blocks: &Blocks<'a>) -> Outcome {
    let mut walk = Walk {
        importer,
        blocks,
        open: FxHashMap::default(),
        visited: FxHashSet::default(),
        passages: FxHashMap::default(),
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
    /// Whether any branch has led to the label so far.
    is_taken: bool,
}

/// The edge to go on along; `None` once the region has its terminator.
type Next = Outcome<Option<Edge>>;

struct Walk<'w, 'a> {
    importer: &'w mut Importer<'a>,
    blocks: &'w Blocks<'a>,
    /// The open labels.
    open: FxHashMap<u32, Jump>,
    /// The blocks whose code has been read.
    visited: FxHashSet<u32>,
    /// Merge blocks that only hand their phis on to the next block, and so may be read once for
    /// each edge into them. Each has the number of such blocks from it up to an open label.
    passages: FxHashMap<u32, usize>,
    /// How many regions are around the one being filled.
    depth: usize,
}

impl Walk<'_, '_> {
    /// Reads block after block into the current region, until the region has its terminator.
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
                    "the control flow is not structured: this branch leads to a block that other \
                     paths reach too, and no `OpSelectionMerge` or `OpLoopMerge` \
                     around it names that block",
                ));
            }
            let block = self.blocks.get(label);
            next = match block.merge {
                Some(merge) if merge.opcode == spirv::Op::LoopMerge => {
                    self.whole_loop(block, merge, &values)?
                }
                _ => {
                    for (phi, value) in block.phis.iter().zip(values) {
                        self.importer.alias(phi, value)?;
                    }
                    self.block(block)?
                }
            };
        }
        Ok(())
    }

    /// The edge from the block `from` to the block `label`.
    fn edge(&mut self, from: u32, label: u32) -> Outcome<Edge> {
        let mut values = Values::new();
        for phi in &self.blocks.get(label).phis {
            let Some(id) = self.blocks.incoming(phi, from) else {
                return Err(
                    phi.error("this `OpPhi` has no value for one of the blocks that lead to it")
                );
            };
            values.push(self.importer.value(id)?);
        }
        Ok(Edge { label, values })
    }

    /// Fills a region with the code that the edge from `from` to `label` leads to.
    fn arm(&mut self, region: Region, from: &Block, label: u32) -> Outcome {
        self.importer.visit(from.terminator);
        self.within(region, |walk| walk.edge(from.label, label).map(Some))
    }

    /// Fills a nested region: runs `start` in it, and follows the edge that `start` gives.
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

    /// Runs `fill` with `label` open, so that a branch to it becomes the jump `op`. Gives whether
    /// there was such a branch.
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

    /// Fills a construct that ends at the block `merge`, whose phis become its results. If nothing
    /// leads there, the code after the construct is unreachable.
    fn construct(
        &mut self,
        construct: Inst,
        merge: Option<u32>,
        fill: impl FnOnce(&mut Self) -> Outcome,
    ) -> Next {
        let Some(label) = merge else {
            fill(self)?;
            return self.unreachable();
        };
        if !self.opening(label, Op::Exit, construct, fill)? {
            return self.unreachable();
        }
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

    fn unreachable(&mut self) -> Next {
        self.importer
            .builder()
            .inst(Op::Unreachable, &[], Detail::None);
        Ok(None)
    }

    /// Makes a `block` whose exits lead to `label`.
    fn block_until(&mut self, label: u32, start: impl FnOnce(&mut Self) -> Next) -> Next {
        let (construct, body) = self.importer.builder().begin_block();
        let next = self.construct(construct, Some(label), |walk| walk.within(body, start))?;
        self.hoist_start(construct, body);
        Ok(next)
    }

    /// Moves what comes before a block's first exit in front of the block, where the code after it
    /// can see it.
    fn hoist_start(&mut self, construct: Inst, body: Region) {
        let module = &mut self.importer.module;
        let region = self.importer.region;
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

    /// Makes a `loop` of the one that `header` starts. Its phis become the parameters, which start
    /// as `initial`.
    fn whole_loop(&mut self, header: &Block, merge: &Instruction, initial: &[Value]) -> Next {
        let continue_target = merge.words[1];
        let control = LoopControl::from_bits_retain(merge.words[2]);
        self.importer.visit(merge);
        let (construct, body) = self.importer.builder().begin_loop(initial);
        self.importer.module[construct].hint = hint(
            control.contains(LoopControl::UNROLL),
            control.contains(LoopControl::DONT_UNROLL),
        );
        let parameters = self.importer.module[body].parameters.clone();
        for (phi, parameter) in header.phis.iter().zip(parameters) {
            self.importer.record(phi, Entity::Value(parameter));
            self.importer.annotate(parameter, phi)?;
        }
        // Where several paths continue, they meet at the end of a `block`.
        let has_continues =
            continue_target != header.label && self.blocks.get(continue_target).entries > 1;
        let start = |walk: &mut Self| {
            if has_continues {
                walk.block_until(continue_target, |walk| walk.block(header))
            } else {
                walk.block(header)
            }
        };
        self.construct(construct, Some(merge.words[0]), |walk| {
            let fill = |walk: &mut Self| walk.within(body, start);
            walk.opening(header.label, Op::Repeat, construct, fill)?;
            Ok(())
        })
    }

    /// Reads the instructions of a basic block, and then its terminator.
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
                self.importer.opaque_as(Op::OpaqueExit, block.terminator)?;
                return Ok(None);
            }
        };
        let operands = self.importer.values(block.terminator.words)?;
        self.importer.builder().inst(op, &operands, Detail::None);
        Ok(None)
    }

    /// Makes an `if` of an `OpBranchConditional`.
    fn branch(&mut self, block: &Block, selection: Option<&Instruction>) -> Next {
        let condition = self.importer.value(block.terminator.words[0])?;
        let labels = &block.terminator.words[1..3];
        let (construct, then, otherwise) = self.importer.builder().begin_if(condition);
        self.importer.module[construct].hint = selection.and_then(selection_hint);
        let arms = [then, otherwise];
        // A conditional break or continue has no merge block, and a link of a long `else if` chain
        // does without its own. Such an `if` is a guard: one arm jumps away, and the code of the
        // other comes after the `if`.
        let jumping = match selection {
            Some(merge) => {
                if self.open_passage(merge.words[0]) {
                    Some(0)
                } else {
                    None
                }
            }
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
            for (arm, &label) in arms.into_iter().zip(labels) {
                walk.arm(arm, block, label)?;
            }
            Ok(())
        })
    }

    /// Makes a selection's merge block a passage if it can be one, and gives whether it did. It can
    /// deep in a chain of `else if`, where each merge block does nothing but branch to the next one
    /// out.
    fn open_passage(&mut self, merge: u32) -> bool {
        if self.depth < DEEPEST_CHAIN
            || self.visited.contains(&merge)
            || self.passages.contains_key(&merge)
        {
            return false;
        }
        let block = self.blocks.get(merge);
        let (spirv::Op::Branch, [next]) = (block.terminator.opcode, block.terminator.words) else {
            return false;
        };
        let further = match self.passages.get(next) {
            _ if self.open.contains_key(next) => 0,
            Some(&further) => further,
            None => return false,
        };
        let does_nothing = |inside: &Instruction| {
            inside.opcode == spirv::Op::Phi || self.importer.debug.holds(inside)
        };
        if further >= LONGEST_CHAIN || !block.instructions.iter().all(does_nothing) {
            return false;
        }
        self.passages.insert(merge, further + 1);
        true
    }

    /// Makes a `switch` of an `OpSwitch`.
    ///
    /// The IR's cases do not fall through. So the code of a case that another falls into comes
    /// after a `block` around the `switch`, and both ways into that case are exits of the block:
    ///
    /// ```text
    /// case 1: a();                  block B { switch { 1: a(); exit B   2: exit B   … } }
    /// case 2: b(); break;     =>    b();
    /// ```
    fn switch(&mut self, block: &Block, selection: Option<&Instruction>) -> Next {
        let cases = self.cases(block.terminator);
        let merge = selection.map(|merge| merge.words[0]);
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

    /// Makes a `block` for each label, one inside another. The innermost ends at the first label,
    /// and `innermost` fills it.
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
        let operands = self.importer.binary.operands(switch);
        let default = switch.words[1];
        let mut cases: Vec<(u32, Vec<Bits>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for pair in operands[2..].chunks_exact(2) {
            let label = pair[1].word();
            if label == default {
                continue;
            }
            let position = *positions.entry(label).or_insert(cases.len());
            if position == cases.len() {
                cases.push((label, Vec::new()));
            }
            cases[position].1.push(decode_number(pair[0].words));
        }
        cases.push((default, Vec::new()));
        cases
    }

    /// Makes the `switch` instruction itself, with an arm for each of `cases`.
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
            for (region, label) in regions.into_iter().zip(labels) {
                walk.arm(region, block, label)?;
            }
            Ok(())
        })
    }
}

fn hint(flatten: bool, keep: bool) -> Option<Hint> {
    if flatten {
        Some(Hint::Flatten)
    } else if keep {
        Some(Hint::Keep)
    } else {
        None
    }
}

fn selection_hint(merge: &Instruction) -> Option<Hint> {
    let control = SelectionControl::from_bits_retain(merge.words[1]);
    hint(
        control.contains(SelectionControl::FLATTEN),
        control.contains(SelectionControl::DONT_FLATTEN),
    )
}
