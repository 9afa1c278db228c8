//! On the CPU, Skia keeps one set of parameters for each function, and stores each argument as soon
//! as it has it. So an argument that calls the same function spoils those before it.
//!
//! ```text
//! blend(a, blend(b, c))    =>    float inner = blend(b, c); blend(a, inner)
//! ```

use crate::program::{Expression, Kind, Program, sequence};
use crate::{Language, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_tree::{Direction, FunctionId};

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Sksl {
        return;
    }
    // Each function, with itself and all that it calls.
    let mut reached: FxHashMap<FunctionId, FxHashSet<FunctionId>> = FxHashMap::default();
    for id in program.callees_first(&program.function_ids()) {
        let mut all = FxHashSet::from_iter([id]);
        for callee in program.callees(id) {
            all.extend(reached.get(&callee).into_iter().flatten());
        }
        reached.insert(id, all);
    }
    program.rewrite(|program, call| {
        let Kind::Call(callee) = call.kind else {
            return;
        };
        let calls_it = |part: &Expression| match part.kind {
            Kind::Call(inner) => reached[&inner].contains(&callee),
            _ => false,
        };
        let spoils = |position: usize| position > 0 && call.operands[position].any(&calls_it);
        let culprits: Vec<usize> = (0..call.operands.len())
            .filter(|&each| spoils(each))
            .collect();
        let Some(&last) = culprits.last() else {
            return;
        };
        // With an effect among them, the arguments go ahead in their order.
        let has_order = call.operands.iter().any(|each| program.has_effects(each));
        let mut steps = Vec::new();
        for position in 0..=last {
            let is_culprit = culprits.contains(&position);
            let is_value = program.direction(call, position) == Direction::In;
            let argument = &mut call.operands[position];
            if !is_culprit && (!has_order || argument.value.is_some() || argument.ty.is_array()) {
                continue;
            } else if is_value {
                let name = if is_culprit { "inner" } else { "operand" };
                *argument = program.hold(name, argument.take(), &mut steps);
            } else {
                program.pin(argument, &mut steps);
            }
        }
        *call = sequence(steps, call.take());
    });
}
