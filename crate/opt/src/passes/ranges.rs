//! Value range analysis: works out an interval for each `int`, and removes the clamps and
//! comparisons that it settles.
//!
//! ```text
//! loop (%i = 0) {                           loop (%i = 0) {
//!   %more: bool = lt %i, 4                    %more: bool = lt %i, 4
//!   if %more {} else { exit }         =>      if %more {} else { exit }
//!   %safe: int = clamp %i, 0, 3
//!   %p = access %array, %safe                 %p = access %array, %i
//! ```
//!
//! One walk forward computes each result's range from those of its operands. A condition narrows
//! the ranges of what it compares, inside the arms of its `if`, and after the `if` where only one
//! arm goes on. There is no iteration over loops: a loop's parameter may be any `int`, unless it is
//! a counter that only goes one way.
//!
//! WebGL clamps every index, and this is how most of those clamps are proved needless.

use crate::analysis::Jumps;
use crate::peephole::operands_of;
use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Inst, Module, Op, Region, SideTable, Type, Value};

pub const PASS: Pass = Pass {
    name: "ranges",
    help: "Removes index clamps and comparisons that an integer's range settles",
    run,
};

/// The values from `low` to `high`, both included. The ends are wider than an `int`, so that an
/// overflow shows. The default is any `int`.
#[derive(Clone, Copy, PartialEq)]
struct Range {
    low: i64,
    high: i64,
}

impl Default for Range {
    fn default() -> Self {
        Range {
            low: i32::MIN.into(),
            high: i32::MAX.into(),
        }
    }
}

impl Range {
    /// The range that holds all of `ends`; any `int` at all, if one of them would wrap around.
    fn around(ends: &[i64]) -> Range {
        let mut low = i64::MAX;
        let mut high = i64::MIN;
        for &end in ends {
            low = low.min(end);
            high = high.max(end);
        }
        if i32::try_from(low).is_ok() && i32::try_from(high).is_ok() {
            Range { low, high }
        } else {
            Range::default()
        }
    }

    /// The range of an operation's result. It must take its extremes at the ends of its operands'
    /// ranges.
    fn combine(self, other: Range, operation: fn(i64, i64) -> i64) -> Range {
        Range::around(&[
            operation(self.low, other.low),
            operation(self.low, other.high),
            operation(self.high, other.low),
            operation(self.high, other.high),
        ])
    }
}

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut prover = Prover {
        jumps: Jumps::of(module),
        ..Prover::default()
    };
    for body in bodies(module) {
        prover.region(module, body, context);
        prover.forget_since(0);
    }
    prover.changed
}

#[derive(Default)]
struct Prover {
    jumps: Jumps,
    ranges: SideTable<Value, Range>,
    /// What each range was before a condition narrowed it, so that it can be restored after the
    /// arm.
    narrowed: Vec<(Value, Range)>,
    replacements: Replacements,
    changed: bool,
}

impl Prover {
    fn range(&self, module: &Module, value: Value) -> Range {
        match module.as_constant(value) {
            Some(&[bits]) => Range::around(&[(bits as i32).into()]),
            _ => self.ranges[value],
        }
    }

    fn region(&mut self, module: &mut Module, region: Region, context: &mut Context) {
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            if let Some(value) = self.settle(module, inst) {
                if module[inst].op == Op::Clamp {
                    context.remark(module[inst].location.span, || {
                        "no clamp needed: this is always in range".into()
                    });
                }
                self.replacements
                    .replace(module, module[inst].results[0], value);
                self.changed = true;
                continue;
            }
            module[region].insts.push(inst);
            if module[inst].op.is_construct() {
                self.construct(module, inst, context);
            } else if let Some(result) = module[inst].result()
                && module.ty(result) == Type::INT
            {
                self.ranges[result] = self.range_of_result(module, inst).unwrap_or_default();
            }
        }
    }

    fn construct(&mut self, module: &mut Module, construct: Inst, context: &mut Context) {
        let op = module[construct].op;
        if op == Op::Loop {
            self.bound_counter(module, construct);
        }
        for (index, region) in module[construct].regions.clone().into_iter().enumerate() {
            let mark = self.narrowed.len();
            if op == Op::If {
                self.assume(module, module[construct].operands[0], index == 0, 0);
            }
            self.region(module, region, context);
            self.forget_since(mark);
        }
        if let Some(truth) = self.passing_truth(module, construct) {
            self.assume(module, module[construct].operands[0], truth, 0);
        }
    }

    /// Undoes each narrowing but the first `mark`.
    fn forget_since(&mut self, mark: usize) {
        for (value, range) in self.narrowed.drain(mark..).rev() {
            self.ranges[value] = range;
        }
    }

    /// For an `if` that only one of its arms comes out of, the condition's value after it.
    fn passing_truth(&self, module: &Module, branch: Inst) -> Option<bool> {
        if module[branch].op != Op::If {
            return None;
        }
        let mut exits = self.jumps.exits(branch);
        let exit = exits.next()?;
        if exits.next().is_some() {
            return None;
        }
        let mut arms = module[branch].regions.iter();
        let arm = arms.position(|&arm| module.terminator(arm) == Some(exit))?;
        Some(arm == 0)
    }

    /// What it means for a comparison of ints to be `truth`, as the three terms of
    /// `small + gap <= large`.
    fn ordering(
        &self,
        module: &Module,
        condition: Value,
        truth: bool,
    ) -> Option<(Value, i64, Value)> {
        let data = &module[module.producer(condition)?];
        let [x, y] = data.operands[..] else {
            return None;
        };
        let x = self.replacements.resolve(x);
        let y = self.replacements.resolve(y);
        if module.ty(x) != Type::INT {
            return None;
        }
        match (data.op, truth) {
            (Op::Lt, true) | (Op::Ge, false) => Some((x, 1, y)),
            (Op::Le, true) | (Op::Gt, false) => Some((x, 0, y)),
            (Op::Gt, true) | (Op::Le, false) => Some((y, 1, x)),
            (Op::Ge, true) | (Op::Lt, false) => Some((y, 0, x)),
            _ => None,
        }
    }

    /// Narrows the ranges by what follows from `condition` being `truth`.
    fn assume(&mut self, module: &Module, condition: Value, truth: bool, depth: u32) {
        const DEEPEST: u32 = 3;
        // Both sides of a true `and` are true, and both sides of a false `or` are false.
        let connective = if truth { Op::And } else { Op::Or };
        if depth < DEEPEST
            && let Some([left, right]) = operands_of(module, condition, connective)
        {
            self.assume(module, left, truth, depth + 1);
            self.assume(module, right, truth, depth + 1);
        } else if let Some((small, gap, large)) = self.ordering(module, condition, truth) {
            let below = self.range(module, small);
            let above = self.range(module, large);
            let high = below.high.min(above.high - gap);
            let low = above.low.max(below.low + gap);
            self.narrow(small, below, Range { high, ..below });
            self.narrow(large, above, Range { low, ..above });
        }
    }

    fn narrow(&mut self, value: Value, old: Range, new: Range) {
        if new != old && new.low <= new.high {
            self.narrowed.push((value, old));
            self.ranges[value] = new;
        }
    }

    /// Gives a loop's counter its first value as one end of its range. That holds if it always
    /// steps the same way, and the loop's first test keeps it from overflowing. The test itself
    /// gives the other end later.
    fn bound_counter(&mut self, module: &Module, construct: Inst) -> Option<()> {
        let body = &module[module[construct].regions[0]];
        let is_construct = |inst: &Inst| module[*inst].op.is_construct();
        let test = body.insts.iter().copied().find(is_construct)?;
        let truth = self.passing_truth(module, test)?;
        let (small, gap, large) = self.ordering(module, module[test].operands[0], truth)?;
        let mut repeats = self.jumps.repeats(construct);
        let repeat = repeats.next()?;
        if repeats.next().is_some() || body.insts.last() != Some(&repeat) {
            return None;
        }
        for (position, &counter) in body.parameters.iter().enumerate() {
            let first = self.range(module, module[construct].operands[position]);
            let step = step_of(module, counter, module[repeat].operands[position]).unwrap_or(0);
            let any = Range::default();
            if counter == small
                && step > 0
                && self.range(module, large).high - gap + step <= any.high
            {
                self.ranges[counter].low = first.low;
            } else if counter == large
                && step < 0
                && self.range(module, small).low + gap + step >= any.low
            {
                self.ranges[counter].high = first.high;
            }
        }
        Some(())
    }

    fn range_of_result(&self, module: &Module, inst: Inst) -> Option<Range> {
        let data = &module[inst];
        let operand = |index: usize| match data.operands.get(index) {
            Some(&value) if module.ty(value) == Type::INT => Some(self.range(module, value)),
            _ => None,
        };
        if data.op == Op::Select {
            let x = operand(1)?;
            let y = operand(2)?;
            return Some(Range::around(&[x.low, x.high, y.low, y.high]));
        }
        let x = operand(0)?;
        let y = operand(1)?;
        Some(match data.op {
            Op::Add => x.combine(y, |x, y| x + y),
            Op::Sub => x.combine(y, |x, y| x - y),
            Op::Mul => x.combine(y, |x, y| x * y),
            Op::Div if y.low > 0 => x.combine(y, |x, y| x / y),
            Op::ShiftRight if y.low >= 0 && y.high < 32 => x.combine(y, |x, y| x >> y),
            Op::Mod | Op::Rem if y.low > 0 && x.low >= 0 => {
                Range::around(&[0, x.high.min(y.high - 1)])
            }
            Op::And if y.low >= 0 => Range::around(&[0, y.high]),
            Op::Min => x.combine(y, i64::min),
            Op::Max => x.combine(y, i64::max),
            Op::Clamp if y.high <= operand(2)?.low => {
                x.combine(y, i64::max).combine(operand(2)?, i64::min)
            }
            _ => return None,
        })
    }

    /// The result of a clamp or a comparison, if the ranges decide it.
    fn settle(&self, module: &mut Module, inst: Inst) -> Option<Value> {
        let data = &module[inst];
        match (data.op, &data.operands[..]) {
            (Op::Clamp, &[x, low, high]) if module.ty(x) == Type::INT => {
                let range = self.range(module, x);
                let is_within = range.low >= self.range(module, low).high
                    && range.high <= self.range(module, high).low;
                if is_within { Some(x) } else { None }
            }
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, _) => {
                for truth in [true, false] {
                    let (small, gap, large) = self.ordering(module, data.results[0], truth)?;
                    if self.range(module, small).high + gap <= self.range(module, large).low {
                        return Some(module.bool(truth));
                    }
                }
                None
            }
            _ => None,
        }
    }
}

/// The constant that `next` adds to `counter`.
fn step_of(module: &Module, counter: Value, next: Value) -> Option<i64> {
    let data = &module[module.producer(next)?];
    match (data.op, &data.operands[..]) {
        (Op::Add, &[from, step]) if from == counter => Some(module.as_number(step)? as i64),
        (Op::Sub, &[from, step]) if from == counter => Some(-module.as_number(step)? as i64),
        _ => None,
    }
}
