//! Finds the loops that count, and gives them the three parts of a `for`: a start, a test and a
//! step. The counter is what textbooks call a basic induction variable.
//!
//! Chromium adds a 64-bit counter of its own to every other loop, and the driver then cannot unroll
//! it.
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

use crate::analysis::Jumps;
use crate::rewrite::take_insts;
use shaderscope_ir::{Builder, Definition, Detail, Effect, Inst, Module, Op, Value, Values};

/// The parts of a loop that counts.
pub struct Counted {
    the_loop: Inst,
    /// The counter's place among the parameters.
    counter_index: usize,
    /// The `if` that tests the counter, and the `exit` in its second arm.
    test: Inst,
    exit: Inst,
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

    let comparison = &module[module.producer(module[test].operands[0])?];
    let (Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Ne, &[counter, bound]) =
        (comparison.op, &comparison.operands[..])
    else {
        return None;
    };
    let counter_index = body
        .parameters
        .iter()
        .position(|&parameter| parameter == counter)?;
    let results_are_ready = module[exit]
        .operands
        .iter()
        .all(|&result| is_from_outside(result) || body.parameters.contains(&result));
    if !is_from_outside(bound)
        || !results_are_ready
        || module.is_undefined(module[the_loop].operands[counter_index])
    {
        return None;
    }

    let repeats: Vec<Inst> = jumps.repeats(the_loop).collect();
    let step = module.producer(module[*repeats.first()?].operands[counter_index])?;
    let (Op::Add | Op::Sub | Op::Mul | Op::Div, &[old, stride]) =
        (module[step].op, &module[step].operands[..])
    else {
        return None;
    };
    let steps_alike = |&repeat: &Inst| {
        let other = module.made_by(module[repeat].operands[counter_index], module[step].op);
        other.is_some_and(|other| other.operands == module[step].operands)
    };
    if old != counter || is_defined_in(module, the_loop, stride) || !repeats.iter().all(steps_alike)
    {
        return None;
    }
    Some(Counted {
        the_loop,
        counter_index,
        test,
        exit,
        step,
        repeats,
    })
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
    /// of the old test and the old steps, which other code may still use.
    pub fn reshape(self, module: &mut Module) -> Vec<Value> {
        let body = module[self.the_loop].regions[0];
        let counter = module[body].parameters[self.counter_index];
        let old_test = module[self.test].operands[0];
        let mut replaced = vec![old_test];
        replaced.extend(
            self.repeats
                .iter()
                .map(|&repeat| module[repeat].operands[self.counter_index]),
        );

        let mut work = take_insts(module, body);
        work.retain(|&inst| inst != self.test);
        let location = module[self.test].location;
        let builder = &mut Builder::at(module, body, location);
        if let Some(comparison) = builder.module.producer(old_test) {
            builder.module[self.test].operands[0] = compute_again(builder, comparison);
        }
        builder.append(self.test);
        self.carry_results(builder, counter);
        self.put_counter_last(builder.module);

        builder.location = builder.module[self.step].location;
        let (block, inside) = builder.begin_block();
        builder.module[inside].insts = work;
        for &repeat in &self.repeats {
            let data = &mut builder.module[repeat];
            data.op = Op::Exit;
            data.detail = Detail::Target(block);
        }
        let mut next_turn = Values::new();
        for parameter in builder.module[body].parameters.clone() {
            let next = if parameter == counter {
                compute_again(builder, self.step)
            } else {
                builder.module.add_result(block, builder.ty(parameter))
            };
            next_turn.push(next);
        }
        builder.repeat(self.the_loop, &next_turn);
        replaced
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

/// A nameless copy of a simple instruction, which a `for` can spell out in its header.
fn compute_again(builder: &mut Builder, model: Inst) -> Value {
    let operands = builder.module[model].operands.clone();
    builder.op(builder.module[model].op, &operands)
}
