//! The control-flow graph of a function: its basic blocks, and the edges between them.

use super::Outcome;
use super::debug::DebugInfo;
use crate::binary::{Binary, Instruction};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

pub(super) struct Block<'a> {
    pub label: u32,
    pub phis: Vec<&'a Instruction<'a>>,
    /// All that is between the label and the terminator, including the phis and the merge
    /// instruction.
    pub instructions: &'a [Instruction<'a>],
    /// Its `OpSelectionMerge` or `OpLoopMerge`, if it is the header of a construct.
    pub merge: Option<&'a Instruction<'a>>,
    pub terminator: &'a Instruction<'a>,
    successors: Vec<u32>,
    /// Its place in reverse postorder, in which only back edges lead backward. `None` if it cannot
    /// be reached.
    pub order: Option<usize>,
    /// The number of reachable blocks that lead here, not counting back edges.
    pub entries: usize,
}

pub(super) struct Blocks<'a> {
    list: Vec<Block<'a>>,
    by_label: FxHashMap<u32, usize>,
    /// For a phi's id and a predecessor's label, the id of the value that comes from there.
    incoming: FxHashMap<(u32, u32), u32>,
}

impl<'a> Blocks<'a> {
    /// Cuts a function's instructions into blocks. `rest` starts at its first label.
    pub fn of(
        binary: &Binary,
        mut rest: &'a [Instruction<'a>],
        debug: &DebugInfo,
    ) -> Outcome<Self> {
        let mut blocks = Self {
            list: Vec::new(),
            by_label: FxHashMap::default(),
            incoming: FxHashMap::default(),
        };
        while let Some(first) = rest.split_off_first() {
            if debug.holds(first) {
                continue;
            }
            let (Op::Label, Some(label)) = (first.opcode, first.result) else {
                return Err(first.error(format!("`{}` must be in a block", first.name())));
            };
            let ends_block =
                |next: &Instruction| is_block_terminator(next.opcode) || next.opcode == Op::Label;
            let end = match rest.iter().position(ends_block) {
                Some(end) if rest[end].opcode != Op::Label => end,
                _ => return Err(first.error("this block has no terminator")),
            };
            blocks.add(binary, label, &rest[..end], &rest[end]);
            rest = &rest[end + 1..];
        }
        blocks.check_labels()?;
        blocks.find_order();
        Ok(blocks)
    }

    pub fn entry(&self) -> &Block<'a> {
        &self.list[0]
    }

    /// The block with this label, which a terminator or a merge instruction of the function must
    /// have named.
    pub fn get(&self, label: u32) -> &Block<'a> {
        &self.list[self.by_label[&label]]
    }

    /// The id that a phi takes when control comes from the block `from`.
    pub fn incoming(&self, phi: &Instruction, from: u32) -> Option<u32> {
        self.incoming.get(&(phi.result?, from)).copied()
    }

    fn add(
        &mut self,
        binary: &Binary,
        label: u32,
        instructions: &'a [Instruction<'a>],
        terminator: &'a Instruction<'a>,
    ) {
        let phis: Vec<_> = instructions
            .iter()
            .filter(|instruction| instruction.opcode == Op::Phi)
            .collect();
        for phi in &phis {
            let id = phi.result.unwrap_or_default();
            for pair in phi.words.chunks_exact(2) {
                self.incoming.insert((id, pair[1]), pair[0]);
            }
        }
        let merge = instructions
            .iter()
            .rfind(|instruction| matches!(instruction.opcode, Op::SelectionMerge | Op::LoopMerge));
        let ids = binary
            .operands(terminator)
            .iter()
            .filter(|operand| operand.is_id())
            .map(|operand| operand.word());
        let mut successors: Vec<u32> = match terminator.opcode {
            Op::Branch => ids.collect(),
            Op::BranchConditional | Op::Switch => ids.skip(1).collect(),
            _ => Vec::new(),
        };
        successors.sort_unstable();
        successors.dedup();
        self.by_label.insert(label, self.list.len());
        self.list.push(Block {
            label,
            phis,
            instructions,
            merge,
            terminator,
            successors,
            order: None,
            entries: 0,
        });
    }

    fn check_labels(&self) -> Outcome {
        let check = |instruction: &Instruction, labels: &[u32]| {
            if labels.iter().all(|label| self.by_label.contains_key(label)) {
                return Ok(());
            }
            let name = instruction.name();
            Err(instruction.error(format!("`{name}` must name blocks of its own function")))
        };
        for block in &self.list {
            if let Some(merge) = block.merge {
                // A loop names its continue target as well as its merge block.
                let count = if merge.opcode == Op::LoopMerge { 2 } else { 1 };
                check(merge, &merge.words[..count])?;
            }
            check(block.terminator, &block.successors)?;
        }
        Ok(())
    }

    /// Numbers the blocks in reverse postorder, and counts the edges into each, by a depth-first
    /// search with a stack of its own.
    fn find_order(&mut self) {
        let mut seen = vec![false; self.list.len()];
        seen[0] = true;
        // The path from the entry: each block on it, and how many of its successors have been
        // followed.
        let mut path = vec![(0, 0)];
        let mut next_order = self.list.len();
        while let Some((index, followed)) = path.pop() {
            let Some(label) = self.list[index].successors.get(followed) else {
                next_order -= 1;
                self.list[index].order = Some(next_order);
                continue;
            };
            let successor = self.by_label[label];
            path.push((index, followed + 1));
            // A block that has been seen and has no number yet is on the path.
            let is_back_edge = seen[successor] && self.list[successor].order.is_none();
            if !is_back_edge {
                self.list[successor].entries += 1;
            }
            if !seen[successor] {
                seen[successor] = true;
                path.push((successor, 0));
            }
        }
    }
}
