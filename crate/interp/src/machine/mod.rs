//! Runs a program's steps for a batch of lanes.
//!
//! Results are computed for every lane, in or out of the mask, which keeps the inner loops free of
//! branches. That is safe because a lane outside the mask is waiting at a place from which the new
//! value cannot be seen. Only stores, and the values that lanes carry out of a region, heed the
//! mask.

mod control;
mod derivative;
mod globals;
mod image;
mod observer;
mod pointers;
mod subgroup;

pub use observer::{Moment, Observer};

use crate::lanes::{MOST_LANES, Mask, Registers, Rows, first_lanes, has_lane, lanes_in};
use crate::program::step::{Action, Evaluation, Step};
use crate::{Failure, Memory, Program, Slot, failure};
use control::{Gate, Tally};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Batch, Bits, Input, Span, limits, widened};
use smallvec::SmallVec;

/// The state of a batch of invocations that run one [`Program`] side by side.
pub struct Machine<'p> {
    program: &'p Program<'p>,
    registers: Registers,
    /// The next step.
    position: usize,
    /// The lanes that the next step counts for.
    pub(crate) active: Mask,
    /// Lanes that run only so that their neighbours have derivatives. They write to no buffer or
    /// image.
    pub(crate) helpers: Mask,
    /// One for each function and each construct of the program.
    gates: Vec<Gate>,
    /// The gate of each function that is running, and the step to go back to.
    calls: Vec<(usize, usize)>,
    tally: Tally,
    /// The image operations among those instructions.
    lookups: Tally,
    /// The lanes that have used an index out of range, which was then clamped.
    pub(crate) strayed: Mask,
    /// What a geometry shader has sent on, with the lane that sent it.
    pub emitted: Vec<(usize, Emitted)>,
}

/// What a geometry shader sends on.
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
}

impl<'p> Machine<'p> {
    /// A machine of `width` lanes, at most 64. A fragment shader needs whole quads.
    pub fn new(program: &'p Program<'p>, width: usize) -> Self {
        let width = width.clamp(1, MOST_LANES);
        let mut registers = Registers {
            width,
            cells: vec![0; program.rows * width],
        };
        for (row, components) in &program.constants {
            registers.broadcast(*row, components);
        }
        Self {
            program,
            registers,
            position: 0,
            active: 0,
            helpers: 0,
            gates: vec![Gate::default(); program.gates],
            calls: Vec::new(),
            tally: Tally::default(),
            lookups: Tally::default(),
            strayed: 0,
            emitted: Vec::new(),
        }
    }

    /// Puts the first `lanes` lanes at the start of the entry point, with their inputs as `memory`
    /// has them.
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
        self.set_subgroup_inputs();
        self.gates.fill(Gate::default());
        self.calls.clear();
        self.emitted.clear();
        self.strayed = 0;
        self.position = 0;
        self.active = lanes;
        self.helpers = 0;
        self.tally = Tally::default();
        self.lookups = Tally::default();
    }

    /// The registers of a slot that each lane has its own copy of; no rows for any other slot.
    fn rows_of(&self, slot: &Slot) -> Rows {
        match (self.program.globals[slot.buffer].row, slot.components) {
            (Some(row), Some(count)) => Rows {
                first: row + slot.offset,
                count,
            },
            _ => Rows::default(),
        }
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

    /// The components that a lane has in an output slot.
    pub fn output(&self, slot: &Slot, lane: usize) -> impl Iterator<Item = Bits> {
        self.registers.lane(self.rows_of(slot), lane)
    }

    /// Whether the lane came to the end of the entry point, and was neither discarded nor demoted.
    pub fn has_output(&self, lane: usize) -> bool {
        has_lane(self.gates[0].left & !self.helpers, lane)
    }

    /// The instructions that the lane has run.
    pub fn steps(&self, lane: usize) -> u64 {
        self.tally.of(lane)
    }

    /// Runs until the entry point ends or there is a reason to pause. Another call goes on from
    /// there.
    pub fn run(
        &mut self,
        memory: &mut Memory,
        observer: &mut impl Observer,
    ) -> Result<Pause, Failure> {
        loop {
            if let Some(pause) = self.advance(memory, observer)? {
                return Ok(pause);
            }
        }
    }

    /// Runs steps up to and including the next one that has an event. `None` means that there is no
    /// reason to pause.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        memory: &mut Memory,
        observer: &mut impl Observer,
    ) -> Result<Option<Pause>, Failure> {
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
            if let Some(lane) = observer.lane()
                && has_lane(lanes, lane)
                && !observer.notice(moment, inst, lane, self)
            {
                return Ok(Some(Pause::Observer));
            }
            if matches!(step.action, Action::Barrier) {
                return Ok(Some(Pause::Barrier));
            }
            return Ok(None);
        }
        Ok(Some(Pause::Finished))
    }

    /// The instructions that the batch as a whole has run. It can serve as a clock for all lanes.
    pub fn total_steps(&self) -> u64 {
        self.tally.total
    }

    /// The lane's steps as the step limit counts them, with more for each image operation.
    pub(crate) fn effort(&self, lane: usize) -> u64 {
        self.tally.of(lane) + limits::STEPS_PER_LOOKUP * self.lookups.of(lane)
    }

    /// As [`effort`](Self::effort), for the batch as a whole. No lane's is more.
    pub(crate) fn total_effort(&self) -> u64 {
        self.tally.total + limits::STEPS_PER_LOOKUP * self.lookups.total
    }

    #[inline]
    fn perform(&mut self, step: &Step, memory: &mut Memory) -> Result<(), Failure> {
        match &step.action {
            Action::Evaluate(evaluation) => self.evaluate(evaluation),
            Action::Copy(moves) => {
                for each in moves {
                    self.registers.copy(each.from, each.to);
                }
            }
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
            Action::Subgroup(step) => self.subgroup(step),
            Action::Image(image) => {
                self.lookups.count(self.active);
                self.image(memory, image);
            }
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
                self.position = match self.calls.pop() {
                    Some((_, after_call)) => after_call,
                    // The entry point has ended, so no step comes next.
                    None => usize::MAX,
                };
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
        if let Some((_, inst)) = step.event {
            let text = shaderscope_ir::text::inst_text(self.program.module, inst);
            failure.notes.push(format!("in `{text}`"));
        }
        failure
    }

    /// Runs an operation's evaluator once, for all lanes.
    fn evaluate(&mut self, evaluation: &Evaluation) {
        let Evaluation {
            evaluator,
            needs_widening,
            ref inputs,
            indices,
            result,
            out,
        } = *evaluation;
        let width = self.registers.width;
        let out = self.registers.range(out);
        // The result's cells are borrowed mutably, so each input is found before or after them.
        let (before, rest) = self.registers.cells.split_at_mut(out.start);
        let (cells, after) = rest.split_at_mut(out.len());
        let input = |&(ty, rows): &(_, Rows)| {
            let start = rows.first * width;
            let length = rows.count * width;
            let onwards = if start >= out.end {
                &after[start - out.end..]
            } else {
                &before[start..]
            };
            Input {
                ty,
                components: &onwards[..length],
            }
        };
        let inputs: SmallVec<[Input; 4]> = inputs.iter().map(input).collect();
        let batch = Batch {
            types: &self.program.module.types,
            width,
            inputs: &inputs,
            indices,
            result,
        };
        if needs_widening {
            widened(evaluator, &batch, cells);
        } else {
            evaluator(&batch, cells);
        }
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
