//! The control-flow graph of a function: its basic blocks, and the edges between them.
//!
//! The IR is structured, so the passes need no such graph. It is built for the analyses that
//! textbooks state on one: [dominators](super::dominators), [loops](super::loops) and
//! [liveness](super::liveness).
//!
//! ```text
//! %c = lt %x, 0.0         b0:  %c = lt %x, 0.0;  if %c     to b1, b2
//! %y = if %c {
//!   exit 0.0              b1:  exit 0.0                    to b3
//! } else {
//!   exit %x               b2:  exit %x                     to b3
//! }
//! return %y               b3, with the phi %y:  return %y
//! ```
//!
//! Blocks are numbered in the order of the text, and code that nothing leads to gets none. That is
//! a reverse postorder: each edge goes to a later block, unless it goes back to a loop's start.

use rustc_hash::FxHashMap;
use shaderscope_ir::{Arena, Function, Id, Inst, Module, Op, Region, Value, define_id};

define_id! {
    /// A run of instructions that is entered at its top and left at its bottom.
    pub struct Block;
}

#[derive(Default)]
pub struct BlockData {
    /// The values that depend on the way in: a construct's results, or the parameters of a loop or
    /// of the function.
    pub phis: Vec<Value>,
    /// Never empty. The last is a terminator, or else an `if`, a `switch` or a `loop`.
    pub insts: Vec<Inst>,
    pub predecessors: Vec<Block>,
    /// After an `if` or a `switch`, they are in the order of its regions.
    pub successors: Vec<Block>,
}

#[derive(Default)]
pub struct FlowGraph {
    pub blocks: Arena<Block, BlockData>,
    block_of: FxHashMap<Inst, Block>,
    /// For each loop, the block at which a turn starts.
    headers: FxHashMap<Inst, Block>,
    /// For each construct that is still being built, the blocks that leave it.
    exits: FxHashMap<Inst, Vec<Block>>,
}

impl FlowGraph {
    /// An imported function has no blocks.
    pub fn of(module: &Module, function: Function) -> Self {
        let mut graph = Self::default();
        if !module.is_imported(function) {
            let entry = graph.add_block(module.parameters(function), &[]);
            graph.add_region(module, module[function].body, entry);
        }
        graph
    }

    /// The block at which the function starts.
    pub fn entry() -> Block {
        Block::from_index(0)
    }

    /// `None` for an instruction that nothing leads to.
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.block_of.get(&inst).copied()
    }

    fn add_block(&mut self, phis: &[Value], predecessors: &[Block]) -> Block {
        let block = self.blocks.push(BlockData {
            phis: phis.to_vec(),
            ..BlockData::default()
        });
        for &predecessor in predecessors {
            self.add_edge(predecessor, block);
        }
        block
    }

    fn add_edge(&mut self, from: Block, to: Block) {
        self.blocks[from].successors.push(to);
        self.blocks[to].predecessors.push(from);
    }

    /// Puts the region's instructions in `block`, and in new blocks once that has ended.
    fn add_region(&mut self, module: &Module, region: Region, mut block: Block) {
        for &inst in &module[region].insts {
            self.blocks[block].insts.push(inst);
            self.block_of.insert(inst, block);
            match (module[inst].op, module[inst].target()) {
                (Op::Exit, Some(construct)) => self.exits.entry(construct).or_default().push(block),
                (Op::Repeat, Some(the_loop)) => self.add_edge(block, self.headers[&the_loop]),
                (op, _) if op.is_construct() => match self.add_construct(module, inst, block) {
                    Some(after) => block = after,
                    None => return,
                },
                _ => {}
            }
        }
    }

    /// Gives the block in which the construct's exits meet, if it has any.
    fn add_construct(&mut self, module: &Module, construct: Inst, before: Block) -> Option<Block> {
        let op = module[construct].op;
        for &region in &module[construct].regions {
            // Nothing jumps to the start of a `block`, so the code simply runs on into it.
            let mut first = before;
            if op != Op::Block {
                first = self.add_block(&module[region].parameters, &[before]);
            }
            if op == Op::Loop {
                self.headers.insert(construct, first);
            }
            self.add_region(module, region, first);
        }
        let exits = self.exits.remove(&construct)?;
        Some(self.add_block(&module[construct].results, &exits))
    }
}
