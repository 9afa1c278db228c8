//! The natural loops of a [flow graph](super::flow_graph).
//!
//! A *back edge* goes to a block that [dominates](super::dominators) the block that it comes from.
//! That block is a loop's *header*. The loop is the header, and each block from which a back edge
//! can be reached without passing through the header.
//!
//! So a natural loop can be smaller than the `loop` in the IR's text: an arm that always leaves is
//! no part of it, and a `loop` that never repeats is none at all.

use super::dominators::Dominators;
use super::flow_graph::{Block, FlowGraph};
use shaderscope_ir::SideTable;

pub struct Loops {
    /// For each block, the headers of the loops that it is in, outermost first.
    around: SideTable<Block, Vec<Block>>,
}

impl Loops {
    pub fn of(graph: &FlowGraph, dominators: &Dominators) -> Self {
        let mut around = SideTable::<Block, Vec<Block>>::default();
        // An outer loop's header comes before those of the loops inside it.
        for (header, data) in graph.blocks.iter() {
            let mut pending = data.predecessors.clone();
            pending.retain(|&from| dominators.dominates(header, from));
            if pending.is_empty() {
                continue;
            }
            // With the header in the loop from the start, the search backwards stops there.
            around[header].push(header);
            while let Some(block) = pending.pop() {
                if around[block].last() != Some(&header) {
                    around[block].push(header);
                    pending.extend(&graph.blocks[block].predecessors);
                }
            }
        }
        Self { around }
    }

    /// The headers of the loops that the block is in, outermost first.
    pub fn around(&self, block: Block) -> &[Block] {
        &self.around[block]
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.around[block].last() == Some(&block)
    }
}
