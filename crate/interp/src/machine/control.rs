//! Splits the lanes at branches, gathers them again at merges, and stops a lane that runs too long.

use super::Machine;
use crate::lanes::{MOST_LANES, Mask, lanes_in};
use crate::program::step::{Action, Move, Test};
use crate::{Failure, failure};
use shaderscope_ir::Span;

#[derive(Clone, Copy, Default)]
pub struct Gate {
    /// The lanes that no arm has taken yet.
    waiting: Mask,
    pub repeating: Mask,
    pub left: Mask,
    /// Of a loop, while it runs.
    turns: u64,
}

/// Counts each lane's instructions. It touches the lanes only when the mask changes.
pub struct Tally {
    lanes: [u64; MOST_LANES],
    mask: Mask,
    under_mask: u64,
    /// Of the whole batch, so no lane has run more.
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
            lanes_in(self.mask).for_each(|lane| self.lanes[lane] += self.under_mask);
            (self.mask, self.under_mask) = (mask, 0);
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

    /// Sends the active lanes and their values to join those that have `arrived`, and gives all of them. The first to
    /// arrive may overwrite every lane.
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

    pub(super) fn turn(&mut self, gate: usize, start: usize) -> Result<(), Failure> {
        self.active = std::mem::take(&mut self.gates[gate].repeating);
        if self.active != 0 {
            self.gates[gate].turns += 1;
            self.position = start;
        }
        self.check_step_limit(Span::NOWHERE)
    }

    pub(super) fn merge(&mut self, gate: usize, skip: usize) {
        self.active = std::mem::take(&mut self.gates[gate]).left;
        if self.active == 0 {
            self.position = skip;
        }
    }

    pub(super) fn call(&mut self, gate: usize, span: Span) -> Result<(), Failure> {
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

    /// Blames the running loop that has gone round most often, and else `otherwise`.
    fn check_step_limit(&self, otherwise: Span) -> Result<(), Failure> {
        let limit = self.program.settings.step_limit;
        if self.tally.total <= limit
            || lanes_in(self.active).all(|lane| self.tally.of(lane) <= limit)
        {
            return Ok(());
        }
        let running = self
            .program
            .steps
            .iter()
            .filter_map(|step| match step.action {
                Action::Enter { gate } if self.gates[gate].turns > 0 => {
                    Some((self.gates[gate].turns, self.span_of(step)))
                }
                _ => None,
            });
        Err(match running.max() {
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
