//! Finds the loops that count, and gives them the three parts of a `for`: a start, a test and a
//! step. The counter is what textbooks call a basic induction variable.
//!
//! ```text
//! %last = loop (%i = 0) {             %last = loop (%last_2 = 0, %i = 0) {
//!   %go = lt %i, 9                      %go = lt %i, 9
//!   if %go {} else { exit %i }          if %go {} else { exit %last_2 }
//!   …                           =>      %last_3 = block { …; exit %next }
//!   %next = add %i, 1                   %1 = add %i, 1
//!   repeat %next                        repeat %last_3, %1
//! }                                   }
//! ```
//!
//! The test of a `for` can do nothing but leave, and its counter ends with it. So each result of
//! the test goes round the loop as a parameter of its own, which `leave-ssa` keeps in the same
//! variable as the result.
//!
//! Chromium must be sure that each loop ends. It sees that only in a `for` whose integer counter
//! steps by 1, and is compared with a constant. To any other it adds a 64-bit counter of its own,
//! which costs time on each turn. So `i < 9 && go` becomes two tests, and a float that counts by
//! ones between constants becomes an `int`.

use crate::analysis::Jumps;
use crate::peephole::{is, operands_of};
use crate::rewrite::take_insts;
use shaderscope_ir::{Builder, Definition, Detail, Effect, Inst, Module, Op, Type, Value, Values};

/// How many parts of a condition are searched for the counter.
const MOST_CONDITIONS: usize = 8;
/// Up to here, a float holds each whole number and its neighbours exactly.
const LARGEST_COUNT: f64 = 8_000_000.0;

/// The parts of a loop that counts.
pub struct Counted {
    the_loop: Inst,
    /// The counter's place among the parameters.
    counter_index: usize,
    /// The `if` that tests the counter, and the `exit` in its second arm.
    test: Inst,
    exit: Inst,
    /// The part of the test's condition that compares the counter with its bound.
    comparison: Inst,
    /// One of the equal instructions that compute the counter's next value.
    step: Inst,
    repeats: Vec<Inst>,
}

/// The step of a loop that [`Counted::reshape`] has shaped. Its first operand is the counter.
pub fn counted_step(module: &Module, the_loop: Inst) -> Option<Inst> {
    match module[module[the_loop].regions[0]].insts[..] {
        [.., block, step, _]
            if module[block].op == Op::Block && module[step].operands.len() == 2 =>
        {
            Some(step)
        }
        _ => None,
    }
}

/// The `if` and its `exit` at the start of a loop that [`Counted::reshape`] has shaped.
pub fn counted_test(module: &Module, the_loop: Inst) -> Option<(Inst, Inst)> {
    counted_step(module, the_loop)?;
    let test = *module[module[the_loop].regions[0]].insts.get(1)?;
    Some((test, exit_of_test(module, test, the_loop)?))
}

/// The parts of the loop, if it starts by comparing a parameter with a bound from outside, and
/// every `repeat` steps that parameter in the same way.
pub fn recognize(module: &Module, jumps: &Jumps, the_loop: Inst) -> Option<Counted> {
    let body = &module[module[the_loop].regions[0]];
    // What comes before the test will move after it, so it may have no effect, and take no
    // derivative.
    let can_move = |inst: Inst| {
        matches!(
            module[inst].op.effect(),
            Effect::Pure | Effect::Read | Effect::Declare
        )
    };
    let position = body.insts.iter().position(|&inst| !can_move(inst))?;
    let opening = &body.insts[..position];
    let test = body.insts[position];
    let exit = exit_of_test(module, test, the_loop)?;
    let is_from_outside = |value: Value| {
        !body.parameters.contains(&value)
            && module
                .producer(value)
                .is_none_or(|inst| !opening.contains(&inst))
    };

    let results_are_ready = module[exit]
        .operands
        .iter()
        .all(|&result| is_from_outside(result) || body.parameters.contains(&result));
    if !results_are_ready {
        return None;
    }

    let repeats: Vec<Inst> = jumps.repeats(the_loop).collect();
    // Each side of an `and` must hold for the loop to go on, so any of them can be its test.
    let mut conditions = vec![module[test].operands[0]];
    for _ in 0..MOST_CONDITIONS {
        let condition = conditions.pop()?;
        if let Some([left, right]) = operands_of(module, condition, Op::And) {
            conditions.extend([right, left]);
        } else if let Some(comparison) = module.producer(condition)
            && let (Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Ne, &[counter, bound]) =
                (module[comparison].op, &module[comparison].operands[..])
            && is_from_outside(bound)
            && let Some(counter_index) = body.parameters.iter().position(|&own| own == counter)
            && let Some(step) = common_step(module, the_loop, counter_index, &repeats)
        {
            return Some(Counted {
                the_loop,
                counter_index,
                test,
                exit,
                comparison,
                step,
                repeats,
            });
        }
    }
    None
}

/// The step of the parameter at `index`, if it has a start and each `repeat` steps it alike.
fn common_step(module: &Module, the_loop: Inst, index: usize, repeats: &[Inst]) -> Option<Inst> {
    let step = module.producer(module[*repeats.first()?].operands[index])?;
    let (Op::Add | Op::Sub | Op::Mul | Op::Div, &[old, stride]) =
        (module[step].op, &module[step].operands[..])
    else {
        return None;
    };
    let steps_alike = |&repeat: &Inst| {
        let other = module.made_by(module[repeat].operands[index], module[step].op);
        other.is_some_and(|other| other.operands == module[step].operands)
    };
    let counts = old == module[module[the_loop].regions[0]].parameters[index]
        && !module.is_undefined(module[the_loop].operands[index])
        && repeats.iter().all(steps_alike)
        && !is_defined_in(module, the_loop, stride);
    if counts { Some(step) } else { None }
}

/// The `exit` in `if %go {} else { exit @the_loop }`, if `test` is that.
fn exit_of_test(module: &Module, test: Inst, the_loop: Inst) -> Option<Inst> {
    let (Op::If, &[then, otherwise]) = (module[test].op, &module[test].regions[..]) else {
        return None;
    };
    let (&[stay], &[exit]) = (&module[then].insts[..], &module[otherwise].insts[..]) else {
        return None;
    };
    let stays = module[stay].target() == Some(test) && module[test].results.is_empty();
    let leaves = module[exit].op == Op::Exit && module[exit].target() == Some(the_loop);
    if stays && leaves { Some(exit) } else { None }
}

fn is_defined_in(module: &Module, the_loop: Inst, value: Value) -> bool {
    let body = module[the_loop].regions[0];
    match module[value].definition {
        Definition::Constant(_) | Definition::Undefined => false,
        Definition::Parameter(region) => {
            region == body
                || module
                    .walk(body)
                    .any(|inst| module[inst].regions.contains(&region))
        }
        Definition::Result(producer) => module.walk(body).any(|inst| inst == producer),
    }
}

impl Counted {
    /// Rebuilds the body as the test, a `block` with all the work, and the step. Gives the values
    /// of the old test, counter and steps, which other code may still use.
    pub fn reshape(mut self, module: &mut Module) -> Vec<Value> {
        let body = module[self.the_loop].regions[0];
        let old_counter = module[body].parameters[self.counter_index];
        let condition = module[self.test].operands[0];
        let compared = module[self.comparison].results[0];
        let mut replaced = vec![condition, compared];
        for &repeat in &self.repeats {
            replaced.push(module[repeat].operands[self.counter_index]);
        }
        let whole_range = self.whole_range(module);

        // What else the old test asks stays where it was, as the start of the work.
        let mut work = take_insts(module, body);
        match operands_of(module, condition, Op::And) {
            None => work.retain(|&inst| inst != self.test),
            Some([left, right]) if left == compared => module[self.test].operands[0] = right,
            Some([left, right]) if right == compared => module[self.test].operands[0] = left,
            Some(_) => {}
        }
        let location = module[self.test].location;
        let builder = &mut Builder::at(module, body, location);
        let comparison = self.write_test(builder);
        self.carry_results(builder, old_counter);
        self.put_counter_last(builder.module);

        builder.location = builder.module[self.step].location;
        let (block, inside) = builder.begin_block();
        let mut counter = old_counter;
        let mut stride = builder.module[self.step].operands[1];
        if let Some([start, bound]) = whole_range {
            counter = builder.within(inside, |builder| self.count_in_int(builder, start));
            stride = builder.module.int(1);
            builder.module[comparison].operands = [counter, builder.module.int(bound)].into();
            replaced.push(old_counter);
        }
        builder.module[inside].insts.extend(work);
        for &repeat in &self.repeats {
            let data = &mut builder.module[repeat];
            data.op = Op::Exit;
            data.detail = Detail::Target(block);
        }
        let mut next_turn = Values::new();
        for parameter in builder.module[body].parameters.clone() {
            let next = if parameter == counter {
                builder.op(builder.module[self.step].op, &[counter, stride])
            } else {
                builder.module.add_result(block, builder.ty(parameter))
            };
            next_turn.push(next);
        }
        builder.repeat(self.the_loop, &next_turn);
        replaced
    }

    /// Writes the test anew, with a nameless comparison that a `for` can spell out in its header.
    /// Gives that comparison.
    fn write_test(&mut self, builder: &mut Builder) -> Inst {
        let model = builder.module[self.comparison].clone();
        let comparison = builder.inst(model.op, &model.operands, Detail::None);
        let goes_on = builder.module.add_result(comparison, Type::BOOL);
        let (test, then, otherwise) = builder.begin_if(goes_on);
        builder.within(then, |builder| builder.exit(test, &[]));
        let results = builder.module[self.exit].operands.clone();
        let target = Detail::Target(self.the_loop);
        self.exit = builder.within(otherwise, |builder| {
            builder.inst(Op::Exit, &results, target)
        });
        comparison
    }

    /// The start and the bound of the same count in an `int`, if the counter is a float that goes by
    /// ones from a whole constant toward another constant.
    fn whole_range(&self, module: &Module) -> Option<[i32; 2]> {
        let (step, comparison) = (&module[self.step], &module[self.comparison]);
        let first = module[self.the_loop].operands[self.counter_index];
        let start = module.as_number(first)? as i32;
        let bound = module.as_number(comparison.operands[1])?;
        let whole_bound = match (step.op, comparison.op) {
            (Op::Add, Op::Lt) | (Op::Sub, Op::Ge) => bound.ceil(),
            (Op::Add, Op::Le) | (Op::Sub, Op::Gt) => bound.floor(),
            _ => return None,
        };
        let is_exact = module.ty(first) == Type::FLOAT
            && is(module, first, start.into())
            && is(module, step.operands[1], 1.0)
            && f64::from(start).abs() < LARGEST_COUNT
            && bound.abs() < LARGEST_COUNT;
        is_exact.then_some([start, whole_bound as i32])
    }

    /// Replaces the last parameter, a float, with an `int`. The float is computed from that.
    fn count_in_int(&self, builder: &mut Builder, start: i32) -> Value {
        let module = &mut *builder.module;
        let body = module[self.the_loop].regions[0];
        let last = module[body].parameters.len() - 1;
        let float = module[body].parameters.remove(last);
        let counter = module.add_parameter(body, Type::INT);
        module[counter].name = Some(module.names.intern("turn"));
        module[self.the_loop].operands[last] = module.int(start);
        let convert = builder.inst(Op::Convert, &[counter], Detail::None);
        builder.module[convert].results.push(float);
        builder.module[float].definition = Definition::Result(convert);
        counter
    }

    /// Makes each result of the test a different parameter of the loop, and none of them the
    /// counter.
    fn carry_results(&self, builder: &mut Builder, counter: Value) {
        let body = builder.region;
        let mut taken = vec![counter];
        let results = builder.module[self.exit].operands.clone();
        for (index, result) in results.into_iter().enumerate() {
            let position = builder.module[body]
                .parameters
                .iter()
                .position(|&parameter| parameter == result);
            if builder.module.is_undefined(result)
                || (position.is_some() && !taken.contains(&result))
            {
                taken.push(result);
                continue;
            }
            let carrier = builder.module.add_parameter(body, builder.ty(result));
            builder.module[carrier].name =
                builder.module[builder.module[self.the_loop].results[index]].name;
            builder.module[self.exit].operands[index] = carrier;

            // The carrier copies the parameter that the result was, or else keeps a value from
            // outside the loop.
            let initial = match position {
                Some(position) => builder.module[self.the_loop].operands[position],
                None => result,
            };
            builder.module[self.the_loop].operands.push(initial);
            for &repeat in &self.repeats {
                let next = match position {
                    Some(position) => builder.module[repeat].operands[position],
                    None => carrier,
                };
                builder.module[repeat].operands.push(next);
            }
        }
    }

    /// Makes the counter the last parameter, so that its first store will stand right before the
    /// loop. Also takes its next value out of the repeats, as the new step gives that.
    fn put_counter_last(&self, module: &mut Module) {
        let body = module[self.the_loop].regions[0];
        module[body].parameters[self.counter_index..].rotate_left(1);
        module[self.the_loop].operands[self.counter_index..].rotate_left(1);
        for &repeat in &self.repeats {
            module[repeat].operands.remove(self.counter_index);
        }
    }
}
