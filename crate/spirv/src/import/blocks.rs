//! A function's basic blocks, and the edges between them.

use super::Outcome;
use super::debug::DebugInfo;
use crate::binary::{Binary, Instruction};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

pub(super) struct Block<'a> {
    pub label: u32,
    pub phis: Vec<&'a Instruction<'a>>,
    /// All between the label and the terminator, the phis and the merge instruction too.
    pub instructions: &'a [Instruction<'a>],
    pub merge: Option<&'a Instruction<'a>>,
    pub terminator: &'a Instruction<'a>,
    successors: Vec<u32>,
    /// Its place in reverse postorder, in which only back edges lead backward. `None` if it cannot be reached.
    pub order: Option<usize>,
    /// How many blocks that can be reached lead here, other than by a back edge.
    pub entries: usize,
}

pub(super) struct Blocks<'a> {
    list: Vec<Block<'a>>,
    by_label: FxHashMap<u32, usize>,
    /// For a phi's id and a predecessor's label, the id of the value that comes from there.
    incoming: FxHashMap<(u32, u32), u32>,
}

impl<'a> Blocks<'a> {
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
            match first.result.filter(|_| first.opcode == Op::Label) {
                Some(label) => {
                    let end = rest.iter().position(|next| {
                        is_block_terminator(next.opcode) || next.opcode == Op::Label
                    });
                    let end = end.filter(|&end| rest[end].opcode != Op::Label);
                    let end = end.ok_or_else(|| first.error("this block has no terminator"))?;
                    blocks.add(binary, label, &rest[..end], &rest[end]);
                    rest = &rest[end + 1..];
                }
                None if debug.holds(first) => {}
                None => return Err(first.error(format!("`{}` must be in a block", first.name()))),
            }
        }
        blocks.check_labels()?;
        blocks.find_order();
        Ok(blocks)
    }

    pub fn entry(&self) -> &Block<'a> {
        &self.list[0]
    }

    /// `label` is one that a terminator or a merge instruction of the function names.
    pub fn get(&self, label: u32) -> &Block<'a> {
        &self.list[self.by_label[&label]]
    }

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
            self.incoming.extend(
                phi.words
                    .chunks_exact(2)
                    .map(|pair| ((phi.result.unwrap_or_default(), pair[1]), pair[0])),
            );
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
        for block in &self.list {
            let named = block.merge.map(|merge| {
                (
                    merge,
                    &merge.words[..if merge.opcode == Op::LoopMerge { 2 } else { 1 }],
                )
            });
            for (instruction, labels) in named
                .into_iter()
                .chain([(block.terminator, &block.successors[..])])
            {
                if !labels.iter().all(|label| self.by_label.contains_key(label)) {
                    return Err(instruction.error(format!(
                        "`{}` must name blocks of its own function",
                        instruction.name()
                    )));
                }
            }
        }
        Ok(())
    }

    fn find_order(&mut self) {
        let (mut seen, mut open, mut next_order) =
            (vec![false; self.list.len()], vec![(0, 0)], self.list.len());
        seen[0] = true;
        while let Some((index, followed)) = open.pop() {
            let Some(successor) = self.list[index]
                .successors
                .get(followed)
                .map(|label| self.by_label[label])
            else {
                next_order -= 1;
                self.list[index].order = Some(next_order);
                continue;
            };
            open.push((index, followed + 1));
            let is_back_edge = seen[successor] && self.list[successor].order.is_none();
            self.list[successor].entries += usize::from(!is_back_edge);
            if !std::mem::replace(&mut seen[successor], true) {
                open.push((successor, 0));
            }
        }
    }
}
