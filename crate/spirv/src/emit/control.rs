//! Regions, selections and terminators, in as few blocks and branches as SPIR-V allows.

use super::blocks::Join;
use super::constants::literal;
use super::{Emitter, Id, Words};
use rspirv::spirv::{self, SelectionControl};
use shaderscope_ir::{Hint, Inst, InstData, Op, Region, Scalar, Type};

impl<'a> Emitter<'a> {
    pub fn region(&mut self, region: Region) {
        self.insts(&self.module[region].insts);
    }

    /// Stops where the rest cannot be reached.
    fn insts(&mut self, insts: &[Inst]) {
        for (index, &inst) in insts.iter().enumerate() {
            if self.body.block.is_none() {
                return;
            }
            self.inst = Some(inst);
            self.debug_location(self.module[inst].location);
            match self.module[inst].op {
                Op::If if self.fork(inst, &insts[index + 1..]) => {}
                Op::If => self.selection(inst),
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

    /// Records the edge from this block that an `exit` or a `repeat` stands for, and gives the label it leads to.
    pub fn edge(&mut self, jump: &InstData) -> Id {
        let (from, ids) = (
            self.body.block.unwrap_or_default(),
            self.values(&jump.operands),
        );
        let Some(join) = self.join_of(jump) else {
            self.fail("internal error: a jump leaves a construct that it is not in");
            return 0;
        };
        join.edges.push((from, ids));
        join.label
    }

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

    /// The `exit` or `repeat` that is all there is to do in these instructions.
    fn bare_jump(&self, insts: &[Inst]) -> Option<&'a InstData> {
        let module = self.module;
        let skips_markers = self.debug.is_none();
        let first = insts
            .iter()
            .map(|&inst| &module[inst])
            .find(|data| !(skips_markers && data.op == Op::Bind))?;
        first.target().map(|_| first)
    }

    fn bare_exit(&self, region: Region, construct: Inst) -> Option<&'a InstData> {
        self.bare_jump(&self.module[region].insts)
            .filter(|jump| jump.target() == Some(construct))
    }

    /// Writes an `if` from which both ways jump at once as one branch, if it is one.
    fn fork(&mut self, inst: Inst, after: &[Inst]) -> bool {
        let (module, data) = (self.module, &self.module[inst]);
        let onward = after
            .last()
            .map(|&last| &module[last])
            .filter(|last| last.target().is_some());
        let is_next = after
            .iter()
            .rev()
            .skip(1)
            .all(|&between| module[between].op == Op::Bind);
        let way = |arm: Region| match self.bare_jump(&module[arm].insts)? {
            jump if jump.target() == Some(inst) => {
                onward.filter(|_| is_next && data.results.is_empty())
            }
            jump => Some(jump),
        };
        let (Some(then), Some(otherwise)) = (way(data.regions[0]), way(data.regions[1])) else {
            return false;
        };
        let closes_loop = [then, otherwise]
            .iter()
            .any(|jump| self.can_close_loop(jump))
            && then.target() == otherwise.target();
        if (then.op, then.target()) == (otherwise.op, otherwise.target())
            || (self.for_naga() && !closes_loop)
        {
            return false;
        }
        let condition = self.value(data.operands[0]);
        let [then, otherwise] = [then, otherwise].map(|jump| {
            if closes_loop && jump.op == Op::Repeat {
                self.back_edge(jump)
            } else {
                self.edge(jump)
            }
        });
        self.branch(spirv::Op::BranchConditional, &[condition, then, otherwise]);
        true
    }

    fn selection(&mut self, inst: Inst) {
        let (module, arms) = (self.module, &self.module[inst].regions);
        let leaves = |arm: &usize| {
            module
                .terminator(arms[*arm])
                .is_none_or(|last| module[last].target() != Some(inst))
        };
        let is_bare = |arm: &usize| self.bare_jump(&module[arms[*arm]].insts).is_some();
        match [0, 1]
            .into_iter()
            .filter(leaves)
            .min_by_key(|arm| !is_bare(arm))
        {
            Some(leaving) => self.guard(inst, leaving),
            None => self.diamond(inst),
        }
    }

    /// An `if` of which one arm does not come back. The other arm then needs no block of its own.
    fn guard(&mut self, inst: Inst, leaving: usize) {
        let (module, data) = (self.module, &self.module[inst]);
        let (arm, staying) = (
            data.regions[leaving],
            &module[data.regions[1 - leaving]].insts[..],
        );
        let onward = self.fresh_id();
        let in_order = |away: Id| {
            if leaving == 0 {
                [away, onward]
            } else {
                [onward, away]
            }
        };
        match self
            .bare_jump(&module[arm].insts)
            .filter(|_| !self.for_naga() && data.hint.is_none())
        {
            // A break or a continue needs no merge instruction.
            Some(jump) => {
                let (condition, [then, otherwise]) =
                    (self.value(data.operands[0]), in_order(self.edge(jump)));
                self.branch(spirv::Op::BranchConditional, &[condition, then, otherwise]);
                self.begin_block(onward, true);
            }
            None => {
                self.leave_loop_header();
                let label = self.fresh_id();
                self.branch_two_ways(data, onward, in_order(label));
                self.arm(label, arm);
                self.begin_block(onward, false);
            }
        }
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

    /// An `if` whose arms meet again. An empty arm is just an edge to where they meet.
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
        for (label, &region) in labels
            .into_iter()
            .zip(&data.regions)
            .filter(|(label, _)| *label != merge)
        {
            self.arm(label, region);
        }
        self.close();
    }

    fn branch_two_ways(&mut self, data: &InstData, merge: Id, [mut then, mut otherwise]: [Id; 2]) {
        let mut condition = self.value(data.operands[0]);
        if self.for_naga() && then == merge {
            // `if !c { … }` reads better than `if c {} else { … }`.
            let ty = self.type_id(Type::BOOL);
            (condition, then, otherwise) = (
                self.compute(spirv::Op::LogicalNot, ty, &[condition]),
                otherwise,
                then,
            );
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
        // Only an empty default goes straight to the merge block, and with it the cases that do just the same.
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
        for (&region, values) in cases
            .iter()
            .zip(data.cases())
            .filter(|(_, values)| !values.is_empty())
        {
            if self
                .bare_exit(region, inst)
                .zip(shortcut)
                .is_none_or(|(exit, other)| exit.operands != other.operands)
            {
                let label = self.fresh_id();
                operands.extend(
                    values
                        .iter()
                        .flat_map(|&bits| literal(scalar, bits).into_iter().chain([label])),
                );
                arms.push((label, region));
            }
        }
        arms.extend(shortcut.is_none().then_some((default_label, default)));
        self.selection_merge(merge, data.hint);
        self.terminate(spirv::Op::Switch, &operands);
        for (label, region) in arms {
            self.arm(label, region);
        }
        self.close();
    }
}
