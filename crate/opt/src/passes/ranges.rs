//! Works out the range of each `int`, and removes the clamps and comparisons that it settles.
//!
//! ```text
//! loop (%i = 0) {                           loop (%i = 0) {
//!   %more: bool = lt %i, 4                    %more: bool = lt %i, 4
//!   if %more {} else { exit }         =>      if %more {} else { exit }
//!   %safe: int = clamp %i, 0, 3
//!   %p = access %array, %safe                 %p = access %array, %i
//! ```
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

/// Both ends are included. They are wider than an `int`, so that an overflow shows.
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
        let (low, high) = ends.iter().fold((i64::MAX, i64::MIN), |(low, high), &end| {
            (low.min(end), high.max(end))
        });
        if i32::try_from(low).is_ok() && i32::try_from(high).is_ok() {
            Range { low, high }
        } else {
            Range::default()
        }
    }

    /// For an operation that takes its extremes at the ends of its operands' ranges.
    fn combine(self, other: Range, operation: fn(i64, i64) -> i64) -> Range {
        let [a, b, c, d] = [self.low, self.high, other.low, other.high];
        Range::around(&[
            operation(a, c),
            operation(a, d),
            operation(b, c),
            operation(b, d),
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
    /// What each range was before a branch narrowed it.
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
            } else if let Some(result) = module[inst]
                .result()
                .filter(|&result| module.ty(result) == Type::INT)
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

    fn forget_since(&mut self, mark: usize) {
        for (value, range) in self.narrowed.drain(mark..).rev() {
            self.ranges[value] = range;
        }
    }

    /// For an `if` that only one of its arms comes out of, the condition's value after it.
    fn passing_truth(&self, module: &Module, branch: Inst) -> Option<bool> {
        let mut exits = self.jumps.exits(branch);
        let exit = exits
            .next()
            .filter(|_| module[branch].op == Op::If && exits.next().is_none())?;
        Some(
            module[branch]
                .regions
                .iter()
                .position(|&arm| module.terminator(arm) == Some(exit))?
                == 0,
        )
    }

    /// The two ints that `condition` compares, as `small + gap <= large`.
    fn ordering(
        &self,
        module: &Module,
        condition: Value,
        truth: bool,
    ) -> Option<(Value, i64, Value)> {
        let data = &module[module.producer(condition)?];
        let [x, y] = <[Value; 2]>::try_from(&data.operands[..])
            .ok()?
            .map(|operand| self.replacements.resolve(operand));
        match (data.op, truth) {
            _ if module.ty(x) != Type::INT => None,
            (Op::Lt, true) | (Op::Ge, false) => Some((x, 1, y)),
            (Op::Le, true) | (Op::Gt, false) => Some((x, 0, y)),
            (Op::Gt, true) | (Op::Le, false) => Some((y, 1, x)),
            (Op::Ge, true) | (Op::Lt, false) => Some((y, 0, x)),
            _ => None,
        }
    }

    fn assume(&mut self, module: &Module, condition: Value, truth: bool, depth: u32) {
        if let Some(both) =
            operands_of::<2>(module, condition, if truth { Op::And } else { Op::Or })
                .filter(|_| depth < 3)
        {
            both.into_iter()
                .for_each(|part| self.assume(module, part, truth, depth + 1));
        } else if let Some((small, gap, large)) = self.ordering(module, condition, truth) {
            let (below, above) = (self.range(module, small), self.range(module, large));
            self.narrow(
                small,
                below,
                Range {
                    high: below.high.min(above.high - gap),
                    ..below
                },
            );
            self.narrow(
                large,
                above,
                Range {
                    low: above.low.max(below.low + gap),
                    ..above
                },
            );
        }
    }

    fn narrow(&mut self, value: Value, old: Range, new: Range) {
        if new != old && new.low <= new.high {
            self.narrowed.push((value, old));
            self.ranges[value] = new;
        }
    }

    /// A counter that the loop's first test keeps from overflowing never goes back past its first value.
    fn bound_counter(&mut self, module: &Module, construct: Inst) -> Option<()> {
        let body = &module[module[construct].regions[0]];
        let test = *body
            .insts
            .iter()
            .find(|&&inst| module[inst].op.is_construct())?;
        let (small, gap, large) = self.ordering(
            module,
            *module[test].operands.first()?,
            self.passing_truth(module, test)?,
        )?;
        let mut repeats = self.jumps.repeats(construct);
        let repeat = repeats
            .next()
            .filter(|&repeat| repeats.next().is_none() && body.insts.last() == Some(&repeat))?;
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
        let operand = |index: usize| {
            data.operands
                .get(index)
                .filter(|&&value| module.ty(value) == Type::INT)
                .map(|&value| self.range(module, value))
        };
        if data.op == Op::Select {
            return Some(Range::around(&[
                operand(1)?.low,
                operand(1)?.high,
                operand(2)?.low,
                operand(2)?.high,
            ]));
        }
        let (x, y) = (operand(0)?, operand(1)?);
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

    /// What the instruction is known to give.
    fn settle(&self, module: &mut Module, inst: Inst) -> Option<Value> {
        let data = &module[inst];
        match (data.op, &data.operands[..]) {
            (Op::Clamp, &[x, low, high]) if module.ty(x) == Type::INT => {
                let [range, low, high] = [x, low, high].map(|value| self.range(module, value));
                (range.low >= low.high && range.high <= high.low).then_some(x)
            }
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, _) => {
                let holds = |&truth: &bool| {
                    let ordering = self.ordering(module, data.results[0], truth);
                    ordering.is_some_and(|(small, gap, large)| {
                        self.range(module, small).high + gap <= self.range(module, large).low
                    })
                };
                [true, false]
                    .into_iter()
                    .find(holds)
                    .map(|truth| module.bool(truth))
            }
            _ => None,
        }
    }
}

/// How much `next` adds to `counter`.
fn step_of(module: &Module, counter: Value, next: Value) -> Option<i64> {
    let step = |op| {
        operands_of(module, next, op)
            .filter(|&[from, _]| from == counter)
            .and_then(|[_, step]| module.as_number(step))
    };
    step(Op::Add)
        .or_else(|| Some(-step(Op::Sub)?))
        .map(|step| step as i64)
}
