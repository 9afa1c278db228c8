//! Splits the lanes at branches, gathers them again at merges, and stops a lane that runs too long.
//!
//! This is how a GPU handles divergence: it runs every arm that any lane takes, one after another,
//! each under the mask of its own lanes, and the lanes reconverge where the construct ends.
//! Textbooks keep those masks on a reconvergence stack. Shaders do not recurse, so here each
//! construct has a fixed place for them, its [`Gate`].

use super::Machine;
use crate::lanes::{MOST_LANES, Mask, lanes_in};
use crate::program::step::{Action, Move, Test};
use crate::{Failure, failure};
use shaderscope_ir::Span;

/// Where the lanes of one construct, or of one function, wait.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    /// The lanes that no arm has taken yet.
    waiting: Mask,
    /// The lanes that have asked for another turn of the loop.
    pub repeating: Mask,
    /// The lanes that have left the construct, and wait at its end.
    pub left: Mask,
    /// How often the loop has gone round since it was entered.
    turns: u64,
}

/// Counts the instructions that each lane runs. To be cheap, it keeps one count for as long as the
/// mask stays the same, and adds that to the lanes' own counts when the mask changes.
pub struct Tally {
    /// Each lane's count, up to the last change of the mask.
    lanes: [u64; MOST_LANES],
    mask: Mask,
    /// The instructions since that change, which the lanes of `mask` have run.
    under_mask: u64,
    /// The instructions that any lane has run. No single lane has run more.
    pub total: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            lanes: [0; MOST_LANES],
            mask: 0,
            under_mask: 0,
            total: 0,
        }
    }
}

impl Tally {
    #[inline]
    pub fn count(&mut self, mask: Mask) {
        if mask != self.mask {
            for lane in lanes_in(self.mask) {
                self.lanes[lane] += self.under_mask;
            }
            self.mask = mask;
            self.under_mask = 0;
        }
        self.under_mask += 1;
        self.total += 1;
    }

    pub fn of(&self, lane: usize) -> u64 {
        self.lanes[lane] + (self.mask >> lane & 1) * self.under_mask
    }
}

impl Machine<'_> {
    pub(super) fn enter(&mut self, gate: usize) {
        self.gates[gate] = Gate {
            waiting: self.active,
            ..Gate::default()
        };
    }

    /// Makes active the waiting lanes that pass the test. If there are none, goes on at `skip`.
    pub(super) fn arm(&mut self, gate: usize, test: &Test, skip: usize) {
        let waiting = &mut self.gates[gate].waiting;
        self.active = match *test {
            Test::True(row) => *waiting & self.registers.mask_of(row, |bits| bits != 0),
            Test::OneOf(row, values) if *waiting != 0 => {
                *waiting & self.registers.mask_of(row, |bits| values.contains(&bits))
            }
            _ => *waiting,
        };
        *waiting &= !self.active;
        if self.active == 0 {
            self.position = skip;
        }
    }

    /// Makes the active lanes jump: copies the values that they take along, and switches them off.
    /// Gives them together with the lanes that have `arrived` at the same place before.
    ///
    /// The first lanes to arrive copy whole rows, which is quicker, as nothing there is needed yet.
    pub(super) fn carry(&mut self, moves: &[Move], arrived: Mask) -> Mask {
        for &Move { from, to } in moves {
            if arrived == 0 {
                self.registers.copy(from, to)
            } else {
                self.registers.copy_lanes(from, to, self.active)
            }
        }
        arrived | std::mem::take(&mut self.active)
    }

    /// Goes back to the start of the loop, if any lane has asked for another turn.
    pub(super) fn turn(&mut self, gate: usize, start: usize) -> Result<(), Failure> {
        self.active = std::mem::take(&mut self.gates[gate].repeating);
        if self.active != 0 {
            self.gates[gate].turns += 1;
            self.position = start;
        }
        self.check_step_limit(Span::NOWHERE)
    }

    /// Makes active the lanes that have left the construct. If there are none, goes on at `skip`.
    pub(super) fn merge(&mut self, gate: usize, skip: usize) {
        self.active = std::mem::take(&mut self.gates[gate]).left;
        if self.active == 0 {
            self.position = skip;
        }
    }

    pub(super) fn call(&mut self, gate: usize, span: Span) -> Result<(), Failure> {
        // Gate 0 is the entry point's, which is always running.
        if gate == 0 || self.calls.iter().any(|&(running, _)| running == gate) {
            return Err(failure(
                span,
                "this call is recursive, and a shader has no stack for that",
            ));
        }
        self.calls.push((gate, self.position));
        self.position = self.program.starts[gate];
        self.check_step_limit(span)
    }

    /// Fails if an active lane is past the step limit. The error points at the running loop that
    /// has gone round most often, or at `otherwise` if no loop has.
    fn check_step_limit(&self, otherwise: Span) -> Result<(), Failure> {
        let limit = self.program.settings.step_limit;
        if self.total_effort() <= limit
            || lanes_in(self.active).all(|lane| self.effort(lane) <= limit)
        {
            return Ok(());
        }
        let mut busiest = None;
        for step in &self.program.steps {
            if let Action::Enter { gate } = step.action
                && self.gates[gate].turns > 0
            {
                busiest = busiest.max(Some((self.gates[gate].turns, self.span_of(step))));
            }
        }
        Err(match busiest {
            Some((_, span)) => failure(
                span,
                format!("this loop has not ended within the limit of {limit} steps"),
            ),
            None => failure(
                otherwise,
                format!("the program has not ended within the limit of {limit} steps"),
            ),
        })
    }
}
