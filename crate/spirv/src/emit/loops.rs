//! Turns loops into basic blocks.
//!
//! A SPIR-V loop has a *header* block with the phis and `OpLoopMerge`, a *merge* block that breaks
//! lead to, and a *continue target* that starts the code from which the one *back edge* returns to
//! the header. The phis and `OpLoopMerge` name blocks and values that come later, so they are
//! written with zeros, and backpatched when the body is done.
//!
//! Two shortcuts save blocks. The header stays *open*, taking the body's instructions, until the
//! first branch, so the loop's test needs no block of its own. And where the only `repeat` ends a
//! plain block, that block is the continue target.

use super::blocks::{Join, Open, common_id};
use super::{Emitter, Id, Words};
use rspirv::spirv::{self, LoopControl};
use shaderscope_ir::{Hint, Inst, InstData, Op};

/// A loop that is being written.
pub(super) struct OpenLoop {
    header: Id,
    /// Where `repeat` leads. Its label is the continue target, unless a plain block takes that
    /// role.
    pub continuing: Join,
    /// The block that the back edge leaves, and the ids that it brings to the header's phis.
    back_edge: Option<(Id, Words)>,
    /// Whether the code being written follows the loop's `block`, and so is the continue construct.
    is_continuing: bool,
    /// The word of `OpLoopMerge` that names the continue target; `None` while the header is still
    /// open.
    continue_operand: Option<usize>,
    /// How many selections lie around the loop.
    selections: usize,
}

impl Emitter<'_> {
    fn innermost_loop(&mut self) -> Option<&mut OpenLoop> {
        self.body
            .open
            .iter_mut()
            .rev()
            .find_map(|open| open.looping.as_mut())
    }

    /// Writes a `loop`, from the branch into its header to the start of its merge block.
    pub fn whole_loop(&mut self, inst: Inst) {
        let module = self.module;
        let data = &self.module[inst];
        let initial = self.values(&data.operands);
        let header = self.fresh_id();
        let entered_from = self.body.block.unwrap_or(0);
        self.branch(spirv::Op::Branch, &[header]);
        self.begin_block(header, true);
        // Each phi's last two words are for the back edge's value and block.
        let mut phi_ends = Vec::with_capacity(initial.len());
        for (&parameter, &initial) in module[data.regions[0]].parameters.iter().zip(&initial) {
            let ty = self.type_id(module.ty(parameter));
            let id = self.compute(spirv::Op::Phi, ty, &[initial, entered_from, 0, 0]);
            self.define_written(parameter, id);
            phi_ends.push(self.body.code.words.len());
        }

        self.open(inst);
        let continuing = Join {
            label: self.fresh_id(),
            edges: Vec::new(),
        };
        if let Some(open) = self.body.open.last_mut() {
            open.looping = Some(OpenLoop {
                header,
                continuing,
                back_edge: None,
                is_continuing: false,
                continue_operand: None,
                selections: self.body.selections,
            });
        }
        self.region(data.regions[0]);

        let Some(mut looping) = self
            .body
            .open
            .last_mut()
            .and_then(|open| open.looping.take())
        else {
            return;
        };
        self.inst = Some(inst);
        let (from, ids) = match looping.back_edge.take() {
            Some(edge) => edge,
            None => self.continue_block(data, &looping, initial),
        };
        // Now the zeros in the header can be filled in.
        for (end, id) in phi_ends.into_iter().zip(ids) {
            self.body.code.words[end - 2..end].copy_from_slice(&[id, from]);
        }
        if let Some(word) = looping.continue_operand {
            self.body.code.words[word] = if looping.is_continuing {
                looping.continuing.label
            } else {
                from
            };
        }
        self.close();
    }

    /// Writes a continue target that only gathers the `repeat`s, if there are any, and goes back to
    /// the header. Gives that back edge.
    fn continue_block(
        &mut self,
        data: &InstData,
        looping: &OpenLoop,
        initial: Words,
    ) -> (Id, Words) {
        let join = &looping.continuing;
        let parameters = &self.module[data.regions[0]].parameters;
        let mut ids = initial;
        self.begin_block(join.label, false);
        if !join.edges.is_empty() {
            for (index, &parameter) in parameters.iter().enumerate() {
                ids[index] =
                    common_id(join, index).unwrap_or_else(|| self.phi(join, index, parameter));
            }
        }
        self.terminate(spirv::Op::Branch, &[looping.header]);
        (join.label, ids)
    }

    /// Writes the one kind of `block` that `legal-exits` leaves: a loop's body, with the loop's
    /// step after it. The block's end is the continue target, so an `exit` of it is SPIR-V's
    /// continue.
    pub fn continued_block(&mut self, inst: Inst) {
        let label = self.open(inst);
        self.region(self.module[inst].regions[0]);
        let is_reached = self
            .body
            .open
            .last()
            .is_some_and(|open| !open.merge.edges.is_empty());
        match self.innermost_loop() {
            Some(looping) if is_reached => {
                looping.continuing.label = label;
                looping.is_continuing = true;
                self.close();
            }
            Some(_) => drop(self.body.open.pop()),
            None => self.fail("internal error: a `block` is left that is not the body of a loop"),
        }
    }

    /// Whether `jump` is a `repeat` that can branch straight to the header, as the back edge. It
    /// can at the end of the loop's step. For Vulkan it also can if it is the loop's only `repeat`,
    /// in a plain block that no selection within the loop is around.
    pub fn can_close_loop(&mut self, jump: &InstData) -> bool {
        if jump.op != Op::Repeat {
            return false;
        }
        let can_be_target = self.body.block_is_plain && !self.for_naga();
        let selections = self.body.selections;
        let Some(looping) = self.innermost_loop() else {
            return false;
        };
        let is_only_repeat =
            looping.continuing.edges.is_empty() && looping.selections == selections;
        looping.is_continuing || (can_be_target && is_only_repeat)
    }

    /// As [`Self::edge`], for a `repeat` that can close its loop.
    pub fn back_edge(&mut self, repeat: &InstData) -> Id {
        let edge = (self.body.block.unwrap_or(0), self.values(&repeat.operands));
        let Some(looping) = self.innermost_loop() else {
            return 0;
        };
        looping.back_edge = Some(edge);
        looping.header
    }

    /// The loop whose header is the current block.
    fn open_header(&self) -> Option<&Open> {
        let open = self.body.open.iter().rfind(|open| open.looping.is_some())?;
        let is_open = open.looping.as_ref()?.continue_operand.is_none();
        if is_open { Some(open) } else { None }
    }

    /// Writes `OpLoopMerge`, if the branch that comes next ends a loop's header.
    pub fn close_loop_header(&mut self) {
        let Some(open) = self.open_header() else {
            return;
        };
        let control = match self.module[open.construct].hint {
            Some(Hint::Flatten) => LoopControl::UNROLL,
            Some(Hint::Keep) => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        let operands = [open.merge.label, 0, control.bits()];
        let word = self.body.code.words.len() + 2;
        self.body.code.mark(Some(open.construct), None);
        self.body.code.push(spirv::Op::LoopMerge, &operands);
        if let Some(looping) = self.innermost_loop() {
            looping.continue_operand = Some(word);
        }
    }

    /// Goes on in a new block if this one is a loop's header, which can only end in a plain branch.
    pub fn leave_loop_header(&mut self) {
        if self.open_header().is_some() {
            let label = self.fresh_id();
            self.branch(spirv::Op::Branch, &[label]);
            self.begin_block(label, true);
            if let Some(inst) = self.inst {
                self.debug_location(self.module[inst].location);
            }
        }
    }
}
