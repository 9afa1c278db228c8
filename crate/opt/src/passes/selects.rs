//! Replaces a small branch by computing both arms and choosing between their results.
//!
//! ```text
//! %x = if %c { %n = neg %a; exit %n } else { exit %a }    =>    %n = neg %a
//!                                                               %x = select %c, %n, %a
//! ```
//!
//! A guard at the end of a region is the same thing, with the rest of the region as its other arm:
//!
//! ```text
//! if %c { return 0.0 }          =>    %n = neg %a
//! %n = neg %a                         %x = select %c, 0.0, %n
//! return %n                           return %x
//! ```

use crate::analysis::can_speculate;
use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Hint, Inst, Module, Op, Region, Value, Values};

pub const PASS: Pass = Pass {
    name: "selects",
    help: "Turns small branches into `select`",
    run,
};

/// The work that may be done for nothing, in [`cost`]'s units: about what a branch costs on a GPU.
const BUDGET: u32 = 16;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut converter = Converter {
        context,
        replacements: Replacements::default(),
        changed: false,
    };
    for body in bodies(module) {
        converter.region(module, body);
    }
    converter.changed
}

fn cost(module: &Module, inst: Inst) -> Option<u32> {
    match module[inst].op {
        Op::Bind => Some(0),
        _ if !can_speculate(module, inst) => None,
        Op::Access
        | Op::Construct
        | Op::Extract
        | Op::Insert
        | Op::Swizzle
        | Op::Neg
        | Op::Abs
        | Op::Not => Some(0),
        Op::Inverse | Op::Determinant | Op::Refract => Some(BUDGET),
        op => Some(if op.row().exact { 1 } else { 3 }),
    }
}

/// A run of cheap instructions and the terminator that ends it.
struct Arm {
    work: Vec<Inst>,
    cost: u32,
    end: Inst,
}

fn cheap_arm(module: &Module, insts: &[Inst]) -> Option<Arm> {
    let (&end, work) = insts.split_last()?;
    let cost = work.iter().try_fold(0, |sum, &inst| {
        Some(sum + cost(module, inst)?).filter(|&sum| sum <= BUDGET)
    })?;
    // A marker would claim that its assignment always happens.
    Some(Arm {
        work: work
            .iter()
            .copied()
            .filter(|&inst| module[inst].op != Op::Bind)
            .collect(),
        cost,
        end,
    })
}

/// Whether two arms are cheap together and go to the same place, with values that `select` can choose between.
fn can_merge(module: &Module, first: &Arm, second: &Arm) -> bool {
    let (one, other) = (&module[first.end], &module[second.end]);
    let can_choose = |(&x, &y): (&Value, &Value)| x == y || module.ty(x).lanes().is_some();
    first.cost + second.cost <= BUDGET
        && matches!(one.op, Op::Exit | Op::Repeat | Op::Return)
        && (one.op, &one.detail) == (other.op, &other.detail)
        && one.operands.iter().zip(&other.operands).all(can_choose)
}

/// Appends the work of both arms, and gives what to pass on in place of their terminators' operands.
fn merge(builder: &mut Builder, condition: Value, then: &Arm, otherwise: &Arm) -> Values {
    builder.module[builder.region]
        .insts
        .extend(then.work.iter().chain(&otherwise.work));
    let pairs = builder.module[then.end]
        .operands
        .clone()
        .into_iter()
        .zip(builder.module[otherwise.end].operands.clone());
    pairs
        .map(|(x, y)| {
            if x == y {
                x
            } else {
                builder.op(Op::Select, &[condition, x, y])
            }
        })
        .collect()
}

struct Converter<'a> {
    context: &'a mut Context,
    replacements: Replacements,
    changed: bool,
}

impl Converter<'_> {
    fn region(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            for inner in module[inst].regions.clone() {
                self.region(module, inner);
            }
            if self.convert_branch(module, region, inst).is_none() {
                module[region].insts.push(inst);
            }
        }
        while self.convert_guard(module, region).is_some() {}
    }

    fn convert_branch(&mut self, module: &mut Module, region: Region, branch: Inst) -> Option<()> {
        let [then, otherwise] = cheap_arms(module, branch)?;
        if !can_merge(module, &then, &otherwise) || module[then.end].target() != Some(branch) {
            return None;
        }
        let (location, condition) = (module[branch].location, module[branch].operands[0]);
        let chosen = merge(
            &mut Builder {
                module,
                region,
                location,
            },
            condition,
            &then,
            &otherwise,
        );
        for (result, value) in module[branch].results.clone().into_iter().zip(chosen) {
            self.replacements.replace(module, result, value);
        }
        self.report(module, branch);
        Some(())
    }

    fn convert_guard(&mut self, module: &mut Module, region: Region) -> Option<()> {
        let insts = &module[region].insts;
        let at = insts
            .iter()
            .rposition(|&inst| module[inst].op.is_construct())?;
        let guard = insts[at];
        let mut arms = cheap_arms(module, guard)?;
        // Both arms may leave, with nothing after them.
        if let Some(staying) = arms
            .iter_mut()
            .find(|arm| module[arm.end].target() == Some(guard))
        {
            let is_empty = staying.work.is_empty() && module[guard].results.is_empty();
            *staying = cheap_arm(module, &insts[at + 1..]).filter(|_| is_empty)?;
        }
        let [then, otherwise] = arms;
        if !can_merge(module, &then, &otherwise) {
            return None;
        }
        module[region].insts.truncate(at);
        let (location, condition) = (module[guard].location, module[guard].operands[0]);
        module[otherwise.end].operands = merge(
            &mut Builder {
                module,
                region,
                location,
            },
            condition,
            &then,
            &otherwise,
        );
        module[region].insts.push(otherwise.end);
        self.report(module, guard);
        Some(())
    }

    fn report(&mut self, module: &Module, branch: Inst) {
        self.context.remark(module[branch].location.span, || {
            "computes both arms of this branch, and selects one".into()
        });
        self.changed = true;
    }
}

fn cheap_arms(module: &Module, branch: Inst) -> Option<[Arm; 2]> {
    let data = &module[branch];
    if data.op != Op::If || data.hint.is_some_and(|hint| hint != Hint::Flatten) {
        return None;
    }
    Some([
        cheap_arm(module, &module[data.regions[0]].insts)?,
        cheap_arm(module, &module[data.regions[1]].insts)?,
    ])
}
