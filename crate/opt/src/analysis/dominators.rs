//! The dominator tree of a [flow graph](super::flow_graph).
//!
//! A block *dominates* another if every path from the function's start to the other goes through
//! it. The nearest of a block's dominators is its parent in the tree.
//!
//! This is the algorithm of Cooper, Harvey and Kennedy: a block's parent is the nearest common
//! ancestor of its predecessors. They repeat that until nothing changes. Here one round is enough,
//! because structured code enters a loop only at its start, so an edge that goes back can be left
//! out.

use super::flow_graph::{Block, FlowGraph};
use shaderscope_ir::SideTable;

pub struct Dominators {
    parents: SideTable<Block, Option<Block>>,
}

impl Dominators {
    pub fn of(graph: &FlowGraph) -> Self {
        let mut tree = Self {
            parents: SideTable::default(),
        };
        for (block, data) in graph.blocks.iter() {
            let earlier = data.predecessors.iter().filter(|&&other| other < block);
            let parent = earlier.copied().reduce(|a, b| tree.common_ancestor(a, b));
            tree.parents[block] = parent;
        }
        tree
    }

    /// The block's immediate dominator. The function's first block has none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parents[block]
    }

    /// Every block dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.common_ancestor(dominator, block) == dominator
    }

    /// A parent comes before its children, so the later of the two blocks is the one to climb.
    fn common_ancestor(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.parents[*later].unwrap_or(FlowGraph::entry());
        }
        a
    }
}
