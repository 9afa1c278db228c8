//! Replaces a loop with a copy of its body for each turn, where the turns can be counted and that pays.
//!
//! ```text
//! loop @l (%i = 0, %s = 0.0) {              block @l {
//!   %more: bool = lt %i, 2                    (the body with %i = 0, %s = 0.0)
//!   if %more {} else { exit @l %s }     =>    (the body with %i = 1, %s = …)
//!   …                                         (the test with %i = 2, which exits)
//!   repeat @l %next, %sum                   }
//! }
//! ```
//!
//! It counts the turns by running the loop on what is constant. What folds there will fold in the copies too, so the
//! same run tells how large they will be.

use crate::analysis::{Jumps, fold, is_read_only};
use crate::copy::Copier;
use crate::rewrite::bodies;
use crate::{Context, Pass, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Detail, Hint, Inst, Module, Op, Region, Scalar, Value, Values, limits,
};

pub const PASS: Pass = Pass {
    name: "unroll",
    help: "Writes out short loops turn by turn",
    run,
};

/// What a loop costs in SPIR-V besides its body and its parameters: branches and merges.
const LOOP_OVERHEAD: usize = 4;
const MOST_TURNS: usize = 32;
/// For a loop that asks to be unrolled.
const MOST_TURNS_ON_REQUEST: usize = 1024;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut unroller = Unroller {
        jumps: Jumps::of(module),
        size: None,
        context,
        changed: false,
    };
    for body in bodies(module) {
        unroller.region(module, body);
    }
    unroller.changed
}

struct Unroller<'a> {
    jumps: Jumps,
    /// Of the module, once a loop has needed to know.
    size: Option<usize>,
    context: &'a mut Context,
    changed: bool,
}

/// How a loop would go.
struct Course {
    turns: usize,
    /// How much of the body the last, unfinished turn runs.
    last_turn: usize,
}

enum Refusal {
    /// No test of the loop comes out constant.
    Uncounted,
    TooLarge,
}

impl Unroller<'_> {
    fn region(&mut self, module: &mut Module, region: Region) {
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            for inner in module[inst].regions.clone() {
                self.region(module, inner);
            }
            if module[inst].op == Op::Loop && module[inst].hint != Some(Hint::Keep) {
                self.consider(module, inst);
            }
        }
    }

    fn consider(&mut self, module: &mut Module, construct: Inst) {
        let (body, span) = (
            module[construct].regions[0],
            module[construct].location.span,
        );
        if !self
            .jumps
            .repeats(construct)
            .map(Some)
            .eq([module.terminator(body)])
        {
            return self.context.remark(span, || {
                "not unrolled: it repeats from more than one place".into()
            });
        }
        match Rehearsal::default().run(module, construct) {
            Ok(_)
                if self.context.settings.target == Target::WebGpu
                    && may_step_a_float(module, construct) =>
            {
                self.context.remark(span, || {
                    "not unrolled: a driver could then merge its steps, and round less".into()
                })
            }
            Ok(course) if self.make_room(module, construct, &course) => {
                self.context
                    .remark(span, || format!("unrolled: {} turns", course.turns));
                write_out(module, construct, &course);
                self.changed = true;
            }
            Ok(_) => {}
            Err(Refusal::TooLarge) => self.context.remark(span, || {
                "not unrolled: the copies would be larger than the loop".into()
            }),
            Err(Refusal::Uncounted) => {
                self.context
                    .remark(span, || match culprit(module, construct) {
                        Some(name) => format!("not unrolled: the trip count depends on `{name}`"),
                        None => "not unrolled: the trip count is not known at compile time".into(),
                    })
            }
        }
    }

    fn make_room(&mut self, module: &Module, construct: Inst, course: &Course) -> bool {
        let size = self.size.get_or_insert_with(|| module.size());
        let grown = *size + course.turns * module.size_of(module[construct].regions[0]);
        if grown > limits::INSTRUCTIONS {
            let message = format!(
                "not unrolled: that would pass the limit of {} instructions",
                limits::INSTRUCTIONS
            );
            let warning =
                shaderscope_ir::Diagnostic::warning(module[construct].location.span, message);
            let is_news = module[construct].hint == Some(Hint::Flatten)
                && !self.context.diagnostics.contains(&warning);
            self.context.diagnostics.extend(is_news.then_some(warning));
            return false;
        }
        *size = grown;
        true
    }
}

/// Runs a loop on its constants.
#[derive(Default)]
struct Rehearsal {
    known: FxHashMap<Value, Value>,
    /// The instructions that would be left in the copies.
    size: usize,
    has_seen_test: bool,
}

impl Rehearsal {
    fn run(mut self, module: &mut Module, construct: Inst) -> Result<Course, Refusal> {
        let body = module[construct].regions[0];
        let (most_turns, allowance) = match module[construct].hint {
            Some(_) => (MOST_TURNS_ON_REQUEST, usize::MAX),
            None => (
                MOST_TURNS,
                module.size_of(body) + module[body].parameters.len() + LOOP_OVERHEAD,
            ),
        };
        let mut sender = construct;
        for turns in 0..=most_turns {
            let arguments: Values = module[sender]
                .operands
                .iter()
                .map(|&operand| self.value(operand))
                .collect();
            self.known = module[body]
                .parameters
                .iter()
                .copied()
                .zip(arguments)
                .filter(|&(_, value)| module.is_constant(value))
                .collect();
            for index in 0..module[body].insts.len() {
                sender = module[body].insts[index];
                if self.step(module, sender) {
                    return Ok(Course {
                        turns,
                        last_turn: index + 1,
                    });
                }
                if self.size > allowance && self.has_seen_test {
                    return Err(Refusal::TooLarge);
                }
            }
            if !self.has_seen_test {
                return Err(Refusal::Uncounted);
            }
        }
        Err(Refusal::TooLarge)
    }

    fn value(&self, value: Value) -> Value {
        self.known.get(&value).copied().unwrap_or(value)
    }

    /// Gives whether the instruction is sure to leave the loop.
    fn step(&mut self, module: &mut Module, inst: Inst) -> bool {
        let operands: Values = module[inst]
            .operands
            .iter()
            .map(|&operand| self.value(operand))
            .collect();
        let data = &module[inst];
        match (
            data.op,
            operands
                .first()
                .and_then(|&first| module.as_constant(first)),
        ) {
            (Op::If | Op::Switch, Some(selector)) => {
                let taken = data.region_for(selector[0]);
                // Any other way out of an arm could be the branch's own exit.
                let leaves = |&arm: &Region| {
                    module
                        .walk(arm)
                        .all(|inner| module[inner].target() != Some(inst))
                };
                self.has_seen_test |= data.regions.iter().any(leaves);
                self.size += module.size_of(taken) - 1;
                return leaves(&taken);
            }
            (op, _) if op.is_construct() => {
                self.size += 2 + data
                    .regions
                    .iter()
                    .map(|&inner| module.size_of(inner))
                    .sum::<usize>()
            }
            (Op::Repeat | Op::Bind, _) => {}
            (Op::Select, Some(_)) => {}
            _ => match fold(module, inst, &operands) {
                Some(constant) => _ = self.known.insert(module[inst].results[0], constant),
                None => self.size += usize::from(!is_fixed_local_access(module, inst, &operands)),
            },
        }
        false
    }
}

/// Whether a turn may add a constant to a float from the turn before, or multiply it by one. Written out, a driver
/// makes `(seed + 0.1) + 0.1` into `seed + 0.2`, and a hash of that gives another picture than the loop does in WebGL.
fn may_step_a_float(module: &Module, construct: Inst) -> bool {
    let (data, body) = (&module[construct], module[construct].regions[0]);
    let is_carried = |value: Value| match module.made_by(value, Op::Load) {
        Some(load) => !is_read_only(module, load.operands[0]),
        None => {
            let mut parameters = module[body].parameters.iter().zip(&data.operands);
            parameters.any(|(&parameter, &first)| parameter == value && !module.is_constant(first))
        }
    };
    let is_step = |inst: Inst| match (module[inst].op, &module[inst].operands[..]) {
        (Op::Add | Op::Sub | Op::Mul | Op::Scale | Op::Div, &[x, y]) => {
            module.ty(x).scalar().is_some_and(Scalar::is_float)
                && module.is_constant(y)
                && is_carried(x)
        }
        (op, _) => op == Op::Call,
    };
    data.hint.is_none() && module.walk(body).any(is_step)
}

/// Such an access is likely to vanish, with its variable promoted.
fn is_fixed_local_access(module: &Module, inst: Inst, operands: &[Value]) -> bool {
    module[inst].op == Op::Access
        && matches!(
            module.storage_class(operands[0]),
            Some(StorageClass::Function | StorageClass::Private)
        )
        && operands[1..].iter().all(|&index| module.is_constant(index))
}

fn write_out(module: &mut Module, construct: Inst, course: &Course) {
    let original = module[module[construct].regions[0]].clone();
    let Some((&repeat, turn)) = original.insts.split_last() else {
        return;
    };
    let region = module.add_region();
    let mut copier = Copier::default();
    let mut arguments = std::mem::take(&mut module[construct].operands);
    for index in 0..=course.turns {
        original
            .parameters
            .iter()
            .zip(arguments)
            .for_each(|(&parameter, argument)| copier.substitute(parameter, argument));
        let insts = if index < course.turns {
            turn
        } else {
            &turn[..course.last_turn]
        };
        copier.copy(module, insts, region, &mut |_, location| location);
        arguments = module[repeat]
            .operands
            .iter()
            .map(|&operand| copier.copy_of(operand))
            .collect();
    }
    let data = &mut module[construct];
    (data.op, data.regions[0], data.hint) = (Op::Block, region, None);
    let location = data.location;
    Builder {
        module,
        region,
        location,
    }
    .inst(Op::Unreachable, &[], Detail::None);
}

/// The name of an input that the loop's first test is computed from.
fn culprit(module: &Module, construct: Inst) -> Option<&str> {
    const MOST_VALUES: usize = 64;
    let body = &module[module[construct].regions[0]];
    let test = body.insts.iter().find(|&&inst| module[inst].op == Op::If)?;
    let mut pending = vec![module[*test].operands[0]];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
        if let Some(position) = body
            .parameters
            .iter()
            .position(|&parameter| parameter == value)
        {
            pending.push(module[construct].operands[position]);
        }
        let Some(data) = module
            .producer(value)
            .map(|inst| &module[inst])
            .filter(|_| seen.insert(value))
        else {
            continue;
        };
        match data.op {
            Op::Load => return name_of_place(module, data.operands[0]),
            _ => pending.extend_from_slice(&data.operands),
        }
    }
    None
}

/// The member of a block, or else the variable.
fn name_of_place(module: &Module, pointer: Value) -> Option<&str> {
    let root = module.root_of(pointer);
    let member = || {
        let mut access = module.made_by(pointer, Op::Access)?;
        while let Some(outer) = module.made_by(access.operands[0], Op::Access) {
            access = outer;
        }
        let block = module
            .types
            .as_struct(module.types.pointee(module.ty(root))?)?;
        Some(
            &module.names[block
                .members
                .get(module.as_index(*access.operands.get(1)?)? as usize)?
                .name?],
        )
    };
    member().or(module.name(root))
}
