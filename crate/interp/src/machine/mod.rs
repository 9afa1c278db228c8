//! Runs a program's steps for a batch of lanes.
//!
//! Results are computed for every lane, in or out of the mask, which keeps the inner loops free of branches. That is
//! safe because a lane outside the mask is waiting at a place from which the new value cannot be seen. Only stores,
//! and the values that lanes carry out of a region, heed the mask.

mod control;
mod derivative;
mod image;
mod observer;
mod pointers;

pub use observer::{Moment, Observer};

use crate::lanes::{MOST_LANES, Mask, Registers, Rows, first_lanes, lanes_in};
use crate::program::step::{Action, Evaluation, Step};
use crate::{Failure, Memory, Program, Slot, failure};
use control::{Gate, Tally};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Batch, Bits, Input, Span};
use smallvec::SmallVec;

pub struct Machine<'p> {
    program: &'p Program<'p>,
    registers: Registers,
    /// The next step.
    position: usize,
    /// The lanes that the next step counts for.
    pub(crate) active: Mask,
    /// Lanes that run only so that their neighbours have derivatives. They leave no mark outside themselves.
    pub(crate) helpers: Mask,
    gates: Vec<Gate>,
    /// The gate of each function that is running, and the step to go back to.
    calls: Vec<(usize, usize)>,
    tally: Tally,
    /// After this many steps of the whole batch, [`Machine::run`] pauses once.
    pub(crate) patience: u64,
    /// The lanes that have used an index out of range, which was then clamped.
    pub(crate) strayed: Mask,
    /// What a geometry shader has sent on, with the lane that sent it.
    pub emitted: Vec<(usize, Emitted)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Emitted {
    /// The components of each output slot, in the program's order.
    Vertex(Vec<Vec<Bits>>),
    EndOfPrimitive,
}

/// Why [`Machine::run`] has returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    Finished,
    /// Run the rest of the workgroup up to the barrier, and then this machine again.
    Barrier,
    /// The observer has seen enough.
    Observer,
    /// The batch has run for longer than its owner would wait unasked.
    Overdue,
}

impl<'p> Machine<'p> {
    /// A machine of `width` lanes, at most 64. A fragment shader needs whole quads.
    pub fn new(program: &'p Program<'p>, width: usize) -> Self {
        let width = width.clamp(1, MOST_LANES);
        let mut registers = Registers {
            width,
            cells: vec![0; program.rows * width],
        };
        program
            .constants
            .iter()
            .for_each(|(row, components)| registers.broadcast(*row, components));
        Self {
            program,
            registers,
            position: 0,
            active: 0,
            helpers: 0,
            gates: vec![Gate::default(); program.gates],
            calls: Vec::new(),
            tally: Tally::default(),
            patience: u64::MAX,
            strayed: 0,
            emitted: Vec::new(),
        }
    }

    /// Puts the first `lanes` lanes at the start of the entry point, with their inputs as `memory` has them.
    pub fn start(&mut self, memory: &Memory, lanes: usize) {
        self.start_lanes(memory, first_lanes(lanes.min(self.registers.width)));
    }

    pub(crate) fn start_lanes(&mut self, memory: &Memory, lanes: Mask) {
        for (global, buffer) in self.program.globals.iter().zip(&memory.buffers) {
            if let Some(row) = global.row {
                self.registers
                    .broadcast(row, &buffer[..global.initial.len().min(buffer.len())]);
            }
        }
        self.gates.fill(Gate::default());
        self.calls.clear();
        self.emitted.clear();
        self.strayed = 0;
        (self.position, self.active, self.helpers, self.tally) = (0, lanes, 0, Tally::default());
    }

    fn rows_of(&self, slot: &Slot) -> Rows {
        let first = self.program.globals[slot.buffer]
            .row
            .map(|row| row + slot.offset);
        first
            .zip(slot.components)
            .map(|(first, count)| Rows { first, count })
            .unwrap_or_default()
    }

    /// Gives one lane its own value of an input, after [`start`](Self::start).
    pub fn set_input(
        &mut self,
        slot: &Slot,
        lane: usize,
        components: impl IntoIterator<Item = Bits>,
    ) {
        self.registers
            .set_lane(self.rows_of(slot), lane, components);
    }

    pub fn output(&self, slot: &Slot, lane: usize) -> impl Iterator<Item = Bits> {
        self.registers.lane(self.rows_of(slot), lane)
    }

    /// Whether the lane came to the end of the entry point, and was neither discarded nor demoted.
    pub fn has_output(&self, lane: usize) -> bool {
        (self.gates[0].left & !self.helpers) >> lane & 1 != 0
    }

    /// The instructions that the lane has run.
    pub fn steps(&self, lane: usize) -> u64 {
        self.tally.of(lane)
    }

    pub fn run(
        &mut self,
        memory: &mut Memory,
        observer: &mut impl Observer,
    ) -> Result<Pause, Failure> {
        let program = self.program;
        while let Some(step) = program.steps.get(self.position) {
            let before = self.active;
            self.position += 1;
            self.perform(step, memory)?;
            let Some((moment, inst)) = step.event else {
                continue;
            };
            let lanes = if moment == Moment::Finished {
                self.active
            } else {
                before
            };
            if moment == Moment::Ran {
                self.tally.count(lanes);
            }
            if observer.lane().is_some_and(|lane| {
                lanes >> lane & 1 != 0 && !observer.notice(moment, inst, lane, self)
            }) {
                return Ok(Pause::Observer);
            }
            if matches!(step.action, Action::Barrier) {
                return Ok(Pause::Barrier);
            }
            if self.tally.total >= self.patience {
                self.patience = u64::MAX;
                return Ok(Pause::Overdue);
            }
        }
        Ok(Pause::Finished)
    }

    #[inline]
    fn perform(&mut self, step: &Step, memory: &mut Memory) -> Result<(), Failure> {
        match &step.action {
            Action::Evaluate(evaluation) => self.evaluate(evaluation),
            Action::Copy(moves) => moves
                .iter()
                .for_each(|each| self.registers.copy(each.from, each.to)),
            Action::Access {
                base,
                offset,
                indices,
                out,
            } => self.access(*base, *offset, indices, *out),
            Action::Load {
                space,
                pointer,
                out,
            } => self.load(memory, *space, *pointer, *out),
            Action::Store {
                space,
                pointer,
                value,
            } => self.store(memory, *space, *pointer, *value),
            Action::ArrayLength {
                pointer,
                offset,
                stride,
                out,
            } => {
                for lane in 0..self.registers.width {
                    let length = memory
                        .at(self.registers.get(*pointer, lane))
                        .len()
                        .saturating_sub(*offset)
                        / stride;
                    self.registers.set(*out, lane, length as Bits);
                }
            }
            Action::Atomic(atomic) => self.atomic(memory, atomic),
            Action::Derivative { op, operand, out } => self.derivative(*op, *operand, *out),
            Action::Image(image) => self.image(memory, image),
            Action::Handle { op, operands, out } => self.handle(*op, operands, *out),
            Action::Enter { gate } => self.enter(*gate),
            Action::Arm { gate, test, skip } => self.arm(*gate, test, *skip),
            Action::Exit { gate, moves } => {
                self.gates[*gate].left = self.carry(moves, self.gates[*gate].left)
            }
            Action::Repeat { gate, moves } => {
                self.gates[*gate].repeating = self.carry(moves, self.gates[*gate].repeating)
            }
            Action::Turn { gate, start } => self.turn(*gate, *start)?,
            Action::Merge { gate, skip } => self.merge(*gate, *skip),
            Action::Call { gate } => self.call(*gate, self.span_of(step))?,
            Action::Leave => {
                self.position = self
                    .calls
                    .pop()
                    .map_or(usize::MAX, |(_, position)| position)
            }
            Action::Discard => self.active = 0,
            Action::Demote => self.helpers |= self.active,
            Action::EmitVertex => self.emit_vertex(),
            Action::EndPrimitive => self
                .emitted
                .extend(lanes_in(self.active).map(|lane| (lane, Emitted::EndOfPrimitive))),
            Action::Barrier | Action::Nothing => {}
            Action::Fail(message) => return Err(self.refusal(step, message)),
        }
        Ok(())
    }

    fn span_of(&self, step: &Step) -> Span {
        step.event.map_or(Span::NOWHERE, |(_, inst)| {
            self.program.module[inst].location.span
        })
    }

    fn refusal(&self, step: &Step, message: &str) -> Failure {
        let mut failure = failure(self.span_of(step), message);
        let text = step
            .event
            .map(|(_, inst)| shaderscope_ir::text::inst_text(self.program.module, inst));
        failure
            .notes
            .extend(text.map(|text| format!("in `{text}`")));
        failure
    }

    fn evaluate(&mut self, evaluation: &Evaluation) {
        let Evaluation {
            evaluator,
            ref inputs,
            indices,
            result,
            out,
        } = *evaluation;
        let (width, out) = (self.registers.width, self.registers.range(out));
        let (before, rest) = self.registers.cells.split_at_mut(out.start);
        let (cells, after) = rest.split_at_mut(out.len());
        let input = |&(ty, rows): &(_, Rows)| {
            let (start, length) = (rows.first * width, rows.count * width);
            let onwards = start
                .checked_sub(out.end)
                .map_or_else(|| &before[start..], |start| &after[start..]);
            Input {
                ty,
                components: &onwards[..length],
            }
        };
        let inputs: SmallVec<[Input; 4]> = inputs.iter().map(input).collect();
        evaluator(
            &Batch {
                types: &self.program.module.types,
                width,
                inputs: &inputs,
                indices,
                result,
            },
            cells,
        );
    }

    fn emit_vertex(&mut self) {
        for lane in lanes_in(self.active) {
            let outputs = self
                .program
                .slots
                .iter()
                .filter(|slot| slot.class == StorageClass::Output);
            let vertex = outputs
                .map(|slot| self.output(slot, lane).collect())
                .collect();
            self.emitted.push((lane, Emitted::Vertex(vertex)));
        }
    }
}
