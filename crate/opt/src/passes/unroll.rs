//! Full loop unrolling: replaces a loop with a copy of its body for each turn, where the turns can
//! be counted and the copies are no larger than the loop. A loop that asks to be unrolled may grow.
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
//! It counts the turns by a *rehearsal*: it runs the loop at compile time, with only the values
//! that are constant. What folds there will fold in the copies too, so the same run tells how large
//! they will be. Inner loops go first. The later passes do the folding.

use crate::analysis::{Jumps, fold, is_read_only};
use crate::copy::Copier;
use crate::rewrite::bodies;
use crate::{Context, Pass, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Diagnostic, Hint, Inst, Module, Op, Region, Scalar, Value, Values, limits,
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
/// SPIR-V can pass the request on, so for Vulkan more instructions than this are left to the driver.
const MOST_COPIED_FOR_VULKAN: usize = 2048;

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
    /// The module's size, counted when it is first needed.
    size: Option<usize>,
    context: &'a mut Context,
    changed: bool,
}

/// How a loop would go.
struct Course {
    /// The turns that reach the `repeat`.
    turns: usize,
    /// How many instructions of the body the last, unfinished turn runs.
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
        let body = module[construct].regions[0];
        let span = module[construct].location.span;
        let repeats = self.jumps.repeats(construct);
        let repeats_only_at_end = repeats.map(Some).eq([module.terminator(body)]);
        if !repeats_only_at_end {
            self.context.remark(span, || {
                "not unrolled: it repeats from more than one place".into()
            });
            return;
        }
        let is_for_webgpu = self.context.settings.target == Target::WebGpu;
        let on_request = if is_for_webgpu {
            usize::MAX
        } else {
            MOST_COPIED_FOR_VULKAN
        };
        match Rehearsal::default().run(module, construct, on_request) {
            Ok(_) if is_for_webgpu && may_step_a_float(module, construct) => {
                self.context.remark(span, || {
                    "not unrolled: a driver could then merge its steps, and round less".into()
                })
            }
            Ok(course) => {
                if self.make_room(module, construct, &course) {
                    self.context
                        .remark(span, || format!("unrolled: {} turns", course.turns));
                    write_out(module, construct, &course);
                    self.changed = true;
                }
            }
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

    /// Counts the copies toward the module's size, or gives false if they would pass the limit.
    fn make_room(&mut self, module: &Module, construct: Inst, course: &Course) -> bool {
        let size = self.size.get_or_insert_with(|| module.size());
        let grown = *size + course.turns * module.size_of(module[construct].regions[0]);
        if grown > limits::INSTRUCTIONS {
            let message = format!(
                "not unrolled: that would pass the limit of {} instructions",
                limits::INSTRUCTIONS
            );
            let warning = Diagnostic::warning(module[construct].location.span, message);
            let was_requested = module[construct].hint == Some(Hint::Flatten);
            if was_requested && !self.context.diagnostics.contains(&warning) {
                self.context.diagnostics.push(warning);
            }
            return false;
        }
        *size = grown;
        true
    }
}

/// Runs a loop on its constants.
#[derive(Default)]
struct Rehearsal {
    /// The values of this turn that are constant, each with its constant.
    known: FxHashMap<Value, Value>,
    /// How many instructions would be left in the copies.
    size: usize,
    /// Whether a branch that can leave the loop has had a constant condition.
    has_seen_test: bool,
}

impl Rehearsal {
    /// `on_request` is how large the copies of a loop that asks to be unrolled may be.
    fn run(
        mut self,
        module: &mut Module,
        construct: Inst,
        on_request: usize,
    ) -> Result<Course, Refusal> {
        let body = module[construct].regions[0];
        let (most_turns, allowance) = match module[construct].hint {
            Some(_) => (MOST_TURNS_ON_REQUEST, on_request),
            None => (
                MOST_TURNS,
                module.size_of(body) + module[body].parameters.len() + LOOP_OVERHEAD,
            ),
        };
        // The loop gives the parameters their first values, and the `repeat` all the later ones.
        let mut sender = construct;
        for turns in 0..=most_turns {
            let arguments = self.operands(module, sender);
            self.known = FxHashMap::default();
            for (&parameter, argument) in module[body].parameters.iter().zip(arguments) {
                if module.is_constant(argument) {
                    self.known.insert(parameter, argument);
                }
            }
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

    /// The instruction's operands, with constants for those that are known.
    fn operands(&self, module: &Module, inst: Inst) -> Values {
        let known = |operand: &Value| *self.known.get(operand).unwrap_or(operand);
        module[inst].operands.iter().map(known).collect()
    }

    /// Runs one instruction of the body, and gives whether it is sure to leave the loop.
    fn step(&mut self, module: &mut Module, inst: Inst) -> bool {
        let operands = self.operands(module, inst);
        let data = &module[inst];
        let first_constant = operands
            .first()
            .and_then(|&first| module.as_constant(first));
        match (data.op, first_constant) {
            (Op::If | Op::Switch, Some(selector)) => {
                let taken = data.region_for(selector[0]);
                // The only `repeat` is at the end, so an arm that never exits its own branch leaves
                // the loop.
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
                self.size += 2;
                for &inner in &data.regions {
                    self.size += module.size_of(inner);
                }
            }
            // These leave nothing in the copies.
            (Op::Repeat | Op::Bind, _) | (Op::Select, Some(_)) => {}
            _ => {
                if let Some(constant) = fold(module, inst, &operands) {
                    self.known.insert(module[inst].results[0], constant);
                } else if !is_fixed_local_access(module, inst, &operands) {
                    self.size += 1;
                }
            }
        }
        false
    }
}

/// Whether a turn may add a constant to a float from the turn before, or multiply it by one.
/// Written out, a driver makes `(seed + 0.1) + 0.1` into `seed + 0.2`, and a hash of that gives
/// another picture than the loop does in WebGL.
fn may_step_a_float(module: &Module, construct: Inst) -> bool {
    let data = &module[construct];
    let body = data.regions[0];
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

/// Whether this is an `access` into a private or local variable with constant indices. That costs
/// nothing, since the variable is likely to be promoted.
fn is_fixed_local_access(module: &Module, inst: Inst, operands: &[Value]) -> bool {
    module[inst].op == Op::Access
        && matches!(
            module.storage_class(operands[0]),
            Some(StorageClass::Function | StorageClass::Private)
        )
        && operands[1..].iter().all(|&index| module.is_constant(index))
}

/// Turns the loop into a `block` of the copies, so that its exits need no change.
fn write_out(module: &mut Module, construct: Inst, course: &Course) {
    let original = module[module[construct].regions[0]].clone();
    let Some((&repeat, turn)) = original.insts.split_last() else {
        return;
    };
    let region = module.add_region();
    let mut copier = Copier::default();
    let mut arguments = std::mem::take(&mut module[construct].operands);
    for index in 0..=course.turns {
        for (&parameter, argument) in original.parameters.iter().zip(arguments) {
            copier.substitute(parameter, argument);
        }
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
    data.op = Op::Block;
    data.regions[0] = region;
    data.hint = None;
    let location = data.location;
    Builder::at(module, region, location).unreachable();
}

/// For the remark: the name of a variable that the loop's first test is computed from.
fn culprit(module: &Module, construct: Inst) -> Option<&str> {
    const MOST_VALUES: usize = 64;
    let body = &module[module[construct].regions[0]];
    let test = body.insts.iter().find(|&&inst| module[inst].op == Op::If)?;
    let mut pending = vec![module[*test].operands[0]];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop()
        && seen.len() < MOST_VALUES
    {
        let mut parameters = body.parameters.iter();
        if let Some(position) = parameters.position(|&parameter| parameter == value) {
            pending.push(module[construct].operands[position]);
        }
        if let Some(producer) = module.producer(value)
            && seen.insert(value)
        {
            let data = &module[producer];
            if data.op == Op::Load {
                let pointer = data.operands[0];
                return member_name(module, pointer).or(module.name(module.root_of(pointer)));
            }
            pending.extend_from_slice(&data.operands);
        }
    }
    None
}

/// If the pointer leads into a struct variable, such as a uniform block, the name of the member.
fn member_name(module: &Module, pointer: Value) -> Option<&str> {
    let mut access = module.made_by(pointer, Op::Access)?;
    while let Some(outer) = module.made_by(access.operands[0], Op::Access) {
        access = outer;
    }
    let whole = module.types.pointee(module.ty(access.operands[0]))?;
    let index = module.as_index(*access.operands.get(1)?)?;
    let member = module.types.as_struct(whole)?.members.get(index as usize)?;
    Some(&module.names[member.name?])
}
