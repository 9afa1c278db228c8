//! Turns regions and selections into basic blocks, with as few blocks and branches as SPIR-V
//! allows.
//!
//! This is the usual translation of structured code to a control-flow graph. A construct gets a
//! merge block, each `exit` becomes a branch to it, and the values of the exits meet there in phis.
//! An `if` is written in the first of these shapes that fits:
//!
//! | Shape | The `if` | What is written |
//! |---|---|---|
//! | fork | `if c { break } else { continue }` | One conditional branch, and no new block |
//! | guard | `if c { …; return } else { … }` | The arm that stays joins the code after the `if` |
//! | diamond | `if c { … } else { … }` | A block for each arm, and a merge block |

use super::blocks::Join;
use super::constants::literal;
use super::{Emitter, Id, Words};
use rspirv::spirv::{self, SelectionControl};
use shaderscope_ir::{Hint, Inst, InstData, Op, Region, Scalar, Type};

/// An `if` that only chooses between two jumps.
struct Fork<'a> {
    /// The `exit` or `repeat` to take where the condition is true, and the one where it is false.
    jumps: [&'a InstData; 2],
    /// Whether this is the test at the bottom of a loop, so that its `repeat` is the back edge.
    closes_loop: bool,
}

impl<'a> Emitter<'a> {
    pub fn region(&mut self, region: Region) {
        self.insts(&self.module[region].insts);
    }

    /// Writes instructions in order, and stops once a terminator has made the rest unreachable.
    fn insts(&mut self, insts: &[Inst]) {
        for (index, &inst) in insts.iter().enumerate() {
            if self.body.block.is_none() {
                return;
            }
            self.inst = Some(inst);
            self.debug_location(self.module[inst].location);
            match self.module[inst].op {
                Op::If => match self.as_fork(inst, &insts[index + 1..]) {
                    Some(fork) => self.fork(inst, fork),
                    None => self.selection(inst),
                },
                Op::Switch => self.switch(inst),
                Op::Loop => self.whole_loop(inst),
                Op::Block => self.continued_block(inst),
                op if op.is_terminator() => self.terminator(&self.module[inst]),
                _ => self.operation(inst),
            }
        }
    }

    fn terminator(&mut self, data: &InstData) {
        match data.op {
            Op::Exit | Op::Repeat => {
                let target = if self.can_close_loop(data) {
                    self.back_edge(data)
                } else {
                    self.edge(data)
                };
                self.branch(spirv::Op::Branch, &[target]);
            }
            Op::Unreachable => self.unreachable(),
            _ => {
                self.leave_loop_header();
                let (opcode, operands) = match (&data.detail, data.op.opcode(None)) {
                    (shaderscope_ir::Detail::Opaque(opaque), _) => (
                        opaque.opcode,
                        self.tagged_operands(&opaque.operands, &data.operands),
                    ),
                    _ if data.op == Op::Terminate && self.for_naga() => {
                        (spirv::Op::Kill, Words::new())
                    }
                    (_, Some(shaderscope_ir::Opcode::Core(opcode))) => (opcode, Words::new()),
                    _ if data.operands.is_empty() => (spirv::Op::Return, Words::new()),
                    _ => (spirv::Op::ReturnValue, self.values(&data.operands)),
                };
                self.terminate(opcode, &operands);
            }
        }
    }

    /// Records the edge from this block that an `exit` or a `repeat` stands for, and gives the
    /// label it leads to.
    pub fn edge(&mut self, jump: &InstData) -> Id {
        let from = self.body.block.unwrap_or_default();
        let ids = self.values(&jump.operands);
        let Some(join) = self.join_of(jump) else {
            self.fail("internal error: a jump leaves a construct that it is not in");
            return 0;
        };
        join.edges.push((from, ids));
        join.label
    }

    /// The block that a jump leads to: a merge block for `exit`, and a continue target for
    /// `repeat`.
    fn join_of(&mut self, jump: &InstData) -> Option<&mut Join> {
        let open = self
            .body
            .open
            .iter_mut()
            .rfind(|open| Some(open.construct) == jump.target())?;
        if jump.op == Op::Exit {
            Some(&mut open.merge)
        } else {
            Some(&mut open.looping.as_mut()?.continuing)
        }
    }

    /// The `exit` or `repeat` that these instructions start with, if they do. `bind` markers before
    /// it are passed over, unless debug info is being written.
    fn bare_jump(&self, insts: &[Inst]) -> Option<&'a InstData> {
        let module = self.module;
        let skips_markers = self.debug.is_none();
        let first = insts
            .iter()
            .map(|&inst| &module[inst])
            .find(|data| !(skips_markers && data.op == Op::Bind))?;
        if first.target().is_some() {
            Some(first)
        } else {
            None
        }
    }

    /// The `exit` of an arm that does nothing but leave its own construct.
    fn bare_exit(&self, region: Region, construct: Inst) -> Option<&'a InstData> {
        let jump = self.bare_jump(&self.module[region].insts)?;
        if jump.target() == Some(construct) {
            Some(jump)
        } else {
            None
        }
    }

    /// The jump that control takes through one arm of the `if`, provided that nothing else happens
    /// on the way. `after` is the rest of the region around the `if`.
    fn jump_through(&self, inst: Inst, arm: Region, after: &[Inst]) -> Option<&'a InstData> {
        let module = self.module;
        let jump = self.bare_jump(&module[arm].insts)?;
        if jump.target() != Some(inst) {
            return Some(jump);
        }
        // The arm is empty, so control goes on after the `if`. A jump must come next there.
        let (&last, between) = after.split_last()?;
        let is_next = between
            .iter()
            .rev()
            .all(|&other| module[other].op == Op::Bind);
        if module[last].target().is_some() && is_next && module[inst].results.is_empty() {
            Some(&module[last])
        } else {
            None
        }
    }

    /// Finds whether an `if` can be a single conditional branch: each arm must lead straight to a
    /// jump, and the two jumps to different blocks. For naga, only the test at the bottom of a loop
    /// is written so.
    fn as_fork(&mut self, inst: Inst, after: &[Inst]) -> Option<Fork<'a>> {
        let arms = &self.module[inst].regions;
        let then = self.jump_through(inst, arms[0], after)?;
        let otherwise = self.jump_through(inst, arms[1], after)?;
        let share_target = then.target() == otherwise.target();
        if share_target && then.op == otherwise.op {
            return None;
        }
        let closes_loop =
            share_target && (self.can_close_loop(then) || self.can_close_loop(otherwise));
        if self.for_naga() && !closes_loop {
            return None;
        }
        Some(Fork {
            jumps: [then, otherwise],
            closes_loop,
        })
    }

    fn fork(&mut self, inst: Inst, fork: Fork) {
        let condition = self.value(self.module[inst].operands[0]);
        let [then, otherwise] = fork.jumps.map(|jump| {
            if fork.closes_loop && jump.op == Op::Repeat {
                self.back_edge(jump)
            } else {
                self.edge(jump)
            }
        });
        self.branch(spirv::Op::BranchConditional, &[condition, then, otherwise]);
    }

    /// Writes an `if` as a guard if an arm ends by leaving for somewhere else, and otherwise as a
    /// diamond.
    fn selection(&mut self, inst: Inst) {
        let module = self.module;
        let arms = &module[inst].regions;
        let leaves = |arm: usize| {
            module
                .terminator(arms[arm])
                .is_none_or(|last| module[last].target() != Some(inst))
        };
        let is_bare = |arm: usize| self.bare_jump(&module[arms[arm]].insts).is_some();
        match (leaves(0), leaves(1)) {
            // If both arms leave, one that is only a jump makes the shorter guard.
            (true, true) if !is_bare(0) && is_bare(1) => self.guard(inst, 1),
            (true, _) => self.guard(inst, 0),
            (false, true) => self.guard(inst, 1),
            (false, false) => self.diamond(inst),
        }
    }

    /// Writes an `if` whose arm number `leaving` does not come back. The other arm then needs no
    /// block of its own: it is written at the start of the block that follows the `if`.
    fn guard(&mut self, inst: Inst, leaving: usize) {
        let module = self.module;
        let data = &self.module[inst];
        let arm = data.regions[leaving];
        let staying = &module[data.regions[1 - leaving]].insts[..];
        let onward = self.fresh_id();
        let in_order = |away: Id| {
            if leaving == 0 {
                [away, onward]
            } else {
                [onward, away]
            }
        };
        match self.bare_jump(&module[arm].insts) {
            // A break or a continue needs no merge instruction.
            Some(jump) if !self.for_naga() && data.hint.is_none() => {
                let condition = self.value(data.operands[0]);
                let [then, otherwise] = in_order(self.edge(jump));
                self.branch(spirv::Op::BranchConditional, &[condition, then, otherwise]);
                self.begin_block(onward, true);
            }
            _ => {
                self.leave_loop_header();
                let label = self.fresh_id();
                self.branch_two_ways(data, onward, in_order(label));
                self.arm(label, arm);
                self.begin_block(onward, false);
            }
        }
        // Only the staying arm reaches the code after the `if`, so its values are the results, with
        // no phis.
        match staying.split_last() {
            Some((&exit, before)) if module[exit].target() == Some(inst) => {
                self.insts(before);
                if self.body.block.is_some() {
                    for (&result, &value) in data.results.iter().zip(&module[exit].operands) {
                        self.values[result] = self.value(value);
                    }
                }
            }
            _ => self.insts(staying),
        }
    }

    /// Writes an `if` whose arms meet again. One empty arm can do without a block, and is an edge
    /// straight to the merge block.
    fn diamond(&mut self, inst: Inst) {
        let data = &self.module[inst];
        self.leave_loop_header();
        let merge = self.open(inst);
        let empty = [1, 0]
            .into_iter()
            .find_map(|arm| Some((arm, self.bare_exit(data.regions[arm], inst)?)));
        let labels = [0, 1].map(|arm| match empty {
            Some((empty, exit)) if empty == arm => self.edge(exit),
            _ => self.fresh_id(),
        });
        self.branch_two_ways(data, merge, labels);
        for (label, &region) in labels.into_iter().zip(&data.regions) {
            if label != merge {
                self.arm(label, region);
            }
        }
        self.close();
    }

    /// Ends the block as the header of an `if`: `OpSelectionMerge`, and a conditional branch.
    fn branch_two_ways(&mut self, data: &InstData, merge: Id, [mut then, mut otherwise]: [Id; 2]) {
        let mut condition = self.value(data.operands[0]);
        if self.for_naga() && then == merge {
            // `if !c { … }` reads better than `if c {} else { … }`.
            let ty = self.type_id(Type::BOOL);
            condition = self.compute(spirv::Op::LogicalNot, ty, &[condition]);
            std::mem::swap(&mut then, &mut otherwise);
        }
        self.selection_merge(merge, data.hint);
        self.terminate(spirv::Op::BranchConditional, &[condition, then, otherwise]);
    }

    fn arm(&mut self, label: Id, region: Region) {
        self.body.selections += 1;
        self.begin_block(label, false);
        self.region(region);
        self.body.selections -= 1;
    }

    pub fn selection_merge(&mut self, merge: Id, hint: Option<Hint>) {
        let control = match hint {
            Some(Hint::Flatten) => SelectionControl::FLATTEN,
            Some(Hint::Keep) => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        self.act(spirv::Op::SelectionMerge, &[merge, control.bits()]);
    }

    fn switch(&mut self, inst: Inst) {
        let data = &self.module[inst];
        let Some((&default, cases)) = data.regions.split_last() else {
            return;
        };
        self.leave_loop_header();
        let merge = self.open(inst);
        // An empty default gets no block, and leads straight to the merge block.
        let shortcut = self.bare_exit(default, inst);
        let default_label = if let Some(exit) = shortcut {
            self.edge(exit)
        } else {
            self.fresh_id()
        };
        let mut operands = Words::from_slice(&[self.value(data.operands[0]), default_label]);
        let scalar = self
            .module
            .ty(data.operands[0])
            .scalar()
            .unwrap_or(Scalar::Int);
        let mut arms = Vec::new();
        for (&region, values) in cases.iter().zip(data.cases()) {
            if values.is_empty() {
                continue;
            }
            // A case that does just what the empty default does is left to the default.
            if let Some(default_exit) = shortcut
                && let Some(exit) = self.bare_exit(region, inst)
                && exit.operands == default_exit.operands
            {
                continue;
            }
            let label = self.fresh_id();
            for &bits in values {
                operands.extend(literal(scalar, bits));
                operands.push(label);
            }
            arms.push((label, region));
        }
        if shortcut.is_none() {
            arms.push((default_label, default));
        }
        self.selection_merge(merge, data.hint);
        self.terminate(spirv::Op::Switch, &operands);
        for (label, region) in arms {
            self.arm(label, region);
        }
        self.close();
    }
}
