//! Control dependence: which branches decide whether an instruction runs.
//!
//! This follows WGSL's uniformity rules, which go by the syntax, where textbooks use
//! post-dominators. Invocations part at a branch, and meet again after a construct only if nothing
//! inside it jumps further out.
//!
//! A *stretch* is code that the same invocations run. Each stretch points to those that lead to it,
//! so they form a graph that goes back to the start of the function. An instruction depends on the
//! branches that can be reached from its stretch.

use shaderscope_ir::{Arena, Inst, Module, Op, Region, SideTable, define_id};

define_id! { pub struct Stretch; }

#[derive(Default)]
pub struct StretchData {
    /// The `if` or `switch` whose arms this stretch is, if any.
    pub branch: Option<Inst>,
    /// The stretches that lead here.
    pub after: Vec<Stretch>,
}

#[derive(Default)]
pub struct ControlDependence {
    pub stretches: Arena<Stretch, StretchData>,
    /// The stretch of each instruction.
    pub stretch_of: SideTable<Inst, Option<Stretch>>,
    /// How many constructs lie around each construct's contents. A `return` jumps to depth 0.
    depth: SideTable<Inst, usize>,
}

/// How a region ends.
struct Ending {
    /// The stretch that its last instruction is in.
    stretch: Stretch,
    /// The depth of the outermost construct that a jump in the region names.
    reach: usize,
}

impl ControlDependence {
    pub fn of(module: &Module) -> Self {
        let mut graph = Self::default();
        for &function in &module.function_order {
            let start = graph.stretches.push(StretchData::default());
            graph.region(module, module[function].body, start, 0);
        }
        graph
    }

    /// Marks the stretches of these instructions, and all that lead to those.
    pub fn leading_to(&self, insts: impl Iterator<Item = Inst>) -> SideTable<Stretch, bool> {
        let mut is_reached = SideTable::<Stretch, bool>::default();
        let mut pending: Vec<Stretch> = insts.filter_map(|inst| self.stretch_of[inst]).collect();
        while let Some(stretch) = pending.pop() {
            if !is_reached[stretch] {
                is_reached[stretch] = true;
                pending.extend(&self.stretches[stretch].after);
            }
        }
        is_reached
    }

    fn region(&mut self, module: &Module, region: Region, start: Stretch, depth: usize) -> Ending {
        let mut ending = Ending {
            stretch: start,
            reach: usize::MAX,
        };
        for &inst in &module[region].insts {
            self.stretch_of[inst] = Some(ending.stretch);
            let reach = match (module[inst].op, module[inst].target()) {
                (_, Some(target)) => self.depth[target],
                (Op::Return | Op::Discard | Op::Terminate, _) => 0,
                (op, _) if op.is_construct() => {
                    let after = self.construct(module, inst, ending.stretch, depth + 1);
                    ending.stretch = after.stretch;
                    after.reach
                }
                _ => continue,
            };
            ending.reach = ending.reach.min(reach);
        }
        ending
    }

    /// Gives the stretch of the code after the construct, and how far out its jumps reach.
    fn construct(
        &mut self,
        module: &Module,
        construct: Inst,
        before: Stretch,
        depth: usize,
    ) -> Ending {
        self.depth[construct] = depth;
        let op = module[construct].op;
        let branch = if op == Op::If || op == Op::Switch {
            Some(construct)
        } else {
            None
        };
        let inside = self.stretches.push(StretchData {
            branch,
            after: vec![before],
        });
        let mut ends = Vec::new();
        let mut reach = usize::MAX;
        for &region in &module[construct].regions {
            let ending = self.region(module, region, inside, depth);
            ends.push(ending.stretch);
            reach = reach.min(ending.reach);
        }
        if op == Op::Loop {
            // The end of one turn leads to the start of the next.
            self.stretches[inside].after.extend(&ends);
        }
        // An exit of a `block` is a `continue`, after which WGSL lets nothing meet again.
        let all_meet_again = reach >= depth && op != Op::Block;
        let stretch = if all_meet_again {
            before
        } else {
            self.stretches.push(StretchData {
                branch: None,
                after: ends,
            })
        };
        Ending { stretch, reach }
    }
}
