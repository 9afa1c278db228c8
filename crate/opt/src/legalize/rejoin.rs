//! In a function with a barrier, lets the invocations meet again before they all make the same
//! jump.
//!
//! ```text
//! loop {                          loop {
//!   control_barrier                 control_barrier
//!   if %odd { repeat }              block {
//!   store %sum, %x          =>        if %odd { exit }
//!   repeat                            store %sum, %x
//! }                                 }
//!                                   repeat
//!                                 }
//! ```
//!
//! Every invocation starts the next turn, so the barrier is sound either way. But WGSL's uniformity
//! analysis goes by the syntax, and on the left it sees a jump that only some invocations take.

use crate::analysis::Barriers;
use crate::{Context, Pass};
use shaderscope_ir::{
    Builder, Detail, Inst, InstData, Module, Op, Region, Values, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "rejoin",
    help: "Lets invocations meet again before a jump, where a barrier may follow",
    run,
};

/// Where a terminator leads: its operation, and its construct unless it is a `return`.
type Destination = (Op, Option<Inst>);

fn run(module: &mut Module, _: &mut Context) -> bool {
    let barriers = Barriers::of(module);
    let mut changed = false;
    for function in module.function_order.clone() {
        if barriers.are_in(function) {
            leave_to_full_module();
            changed |= visit_constructs(module, module[function].body);
        }
    }
    changed
}

fn visit_constructs(module: &mut Module, region: Region) -> bool {
    let mut changed = false;
    for construct in module[region].insts.clone() {
        for inner in module[construct].regions.clone() {
            if let Some(destination) = far_destination(module, construct, inner) {
                changed |= gather_jumps(module, inner, destination);
            }
            changed |= visit_constructs(module, inner);
        }
    }
    changed
}

/// Where the end of a construct's region leads, unless that is just the end of the construct.
fn far_destination(module: &Module, construct: Inst, region: Region) -> Option<Destination> {
    let last = &module[module.terminator(region)?];
    match last.op {
        Op::Exit if last.target() == Some(construct) && module[construct].op != Op::Loop => None,
        Op::Exit | Op::Repeat | Op::Return => Some((last.op, last.target())),
        Op::Unreachable if module[construct].op == Op::Loop => Some((Op::Repeat, Some(construct))),
        _ => None,
    }
}

/// Makes the region's jumps to `destination` the exits of a new block, after which there is one
/// such jump.
fn gather_jumps(module: &mut Module, region: Region, destination: Destination) -> bool {
    let leads_there = |&inst: &Inst| (module[inst].op, module[inst].target()) == destination;
    let holds_jump = |&inst: &Inst| {
        module[inst]
            .regions
            .iter()
            .any(|&inner| module.walk(inner).any(|inst| leads_there(&inst)))
    };
    let Some(start) = module[region].insts.iter().position(holds_jump) else {
        return false;
    };
    let jumps: Vec<Inst> = module.walk(region).filter(leads_there).collect();
    let ends_in_jump = module.terminator(region) == jumps.last().copied();

    let moved = module[region].insts.split_off(start);
    let mut gathered = InstData {
        operands: Values::new(),
        ..module[jumps[0]].clone()
    };
    let mut builder = Builder::at(module, region, gathered.location);
    let (block, inside) = builder.begin_block();
    module[inside].insts = moved;

    let given: Vec<Values> = jumps
        .iter()
        .map(|&jump| std::mem::take(&mut module[jump].operands))
        .collect();
    for (index, &first) in given[0].iter().enumerate() {
        // A value that both the first jump and the region's end can see is defined before the
        // block. It stays out of the block's results, which WGSL would count as varying.
        if ends_in_jump && given.iter().all(|operands| operands[index] == first) {
            gathered.operands.push(first);
            continue;
        }
        gathered
            .operands
            .push(module.add_result(block, module.ty(first)));
        for (&jump, operands) in jumps.iter().zip(&given) {
            module[jump].operands.push(operands[index]);
        }
    }
    for jump in jumps {
        module[jump].op = Op::Exit;
        module[jump].detail = Detail::Target(block);
    }
    let gathered = module.insts.push(gathered);
    module[region].insts.push(gathered);
    true
}
