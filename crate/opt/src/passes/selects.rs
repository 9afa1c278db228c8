//! If-conversion: replaces a small branch by computing both arms and choosing between their
//! results.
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

/// The most that both arms together may [`cost`]: about what a branch costs on a GPU.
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

/// A rough price in simple operations, or `None` if the instruction must stay under its branch.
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
    let mut total = 0;
    for &inst in work {
        total += cost(module, inst)?;
        if total > BUDGET {
            return None;
        }
    }
    // A `bind` marker outside its arm would tell a debugger that the assignment always happens.
    let mut work = work.to_vec();
    work.retain(|&inst| module[inst].op != Op::Bind);
    Some(Arm {
        work,
        cost: total,
        end,
    })
}

/// Whether two arms are cheap together and go to the same place, with values that `select` can
/// choose between.
fn can_merge(module: &Module, first: &Arm, second: &Arm) -> bool {
    let one = &module[first.end];
    let other = &module[second.end];
    let can_choose = |(&x, &y): (&Value, &Value)| x == y || module.ty(x).lanes().is_some();
    first.cost + second.cost <= BUDGET
        && matches!(one.op, Op::Exit | Op::Repeat | Op::Return)
        && (one.op, &one.detail) == (other.op, &other.detail)
        && one.operands.iter().zip(&other.operands).all(can_choose)
}

/// Appends the work of both arms, and gives what to pass on in place of their terminators'
/// operands.
fn merge(builder: &mut Builder, condition: Value, then: &Arm, otherwise: &Arm) -> Values {
    for &inst in then.work.iter().chain(&otherwise.work) {
        builder.append(inst);
    }
    let if_true = builder.module[then.end].operands.clone();
    let if_false = builder.module[otherwise.end].operands.clone();
    let mut chosen = Values::new();
    for (x, y) in if_true.into_iter().zip(if_false) {
        if x == y {
            chosen.push(x);
        } else {
            chosen.push(builder.op(Op::Select, &[condition, x, y]));
        }
    }
    chosen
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

    /// The first example at the top. Gives `None` if the branch stays.
    fn convert_branch(&mut self, module: &mut Module, region: Region, branch: Inst) -> Option<()> {
        let [then, otherwise] = cheap_arms(module, branch)?;
        if !can_merge(module, &then, &otherwise) || module[then.end].target() != Some(branch) {
            return None;
        }
        let location = module[branch].location;
        let condition = module[branch].operands[0];
        let builder = &mut Builder::at(module, region, location);
        let chosen = merge(builder, condition, &then, &otherwise);
        for (result, value) in module[branch].results.clone().into_iter().zip(chosen) {
            self.replacements.replace(module, result, value);
        }
        self.report(module, branch);
        Some(())
    }

    /// The second example, for the last construct of the region. Gives `None` if that stays.
    fn convert_guard(&mut self, module: &mut Module, region: Region) -> Option<()> {
        let insts = &module[region].insts;
        let at = insts
            .iter()
            .rposition(|&inst| module[inst].op.is_construct())?;
        let guard = insts[at];
        let mut arms = cheap_arms(module, guard)?;
        // The rest of the region takes the place of the arm that goes on to it, if one does.
        let goes_on = |arm: &&mut Arm| module[arm.end].target() == Some(guard);
        if let Some(staying) = arms.iter_mut().find(goes_on) {
            if !staying.work.is_empty() || !module[guard].results.is_empty() {
                return None;
            }
            *staying = cheap_arm(module, &insts[at + 1..])?;
        }
        let [then, otherwise] = arms;
        if !can_merge(module, &then, &otherwise) {
            return None;
        }
        module[region].insts.truncate(at);
        let location = module[guard].location;
        let condition = module[guard].operands[0];
        let builder = &mut Builder::at(module, region, location);
        module[otherwise.end].operands = merge(builder, condition, &then, &otherwise);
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

/// The arms of an `if`, if both are cheap and no hint asks to keep it.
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
