//! Stops computing the lanes of a vector that nothing reads.
//!
//! ```text
//! %a: float = sin %t
//! %v: vec2 = construct %x, %a         =>    %v: vec2 = construct %x, 0.0
//! %w: vec2 = mul %v, %k                     %w: vec2 = mul %v, %k
//! %y: float = extract %w.x                  %y: float = extract %w.x
//! ```
//!
//! This is liveness analysis lane by lane, which LLVM calls demanded elements. A walk from the end
//! to the start gathers which lanes of each value are read. Where an operand of a `construct`,
//! `insert` or `swizzle` has none that is, it becomes zero, and `dead-code` removes the work that
//! made it.

use crate::rewrite::{Action, bodies, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{Inst, InstData, Module, Op, Region, Scalar, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "dead-lanes",
    help: "Stops computing vector lanes that nothing reads",
    run,
};

/// A bit for each lane. For what is not a vector, any bit means all of it.
type Lanes = u8;
const ALL: Lanes = 0b1111;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut demand = Demand::default();
    for body in bodies(module) {
        demand.region(module, body);
    }
    rewrite(module, |builder, inst| demand.apply(builder.module, inst))
}

#[derive(Default)]
struct Demand {
    /// The lanes of each value that are read.
    read: SideTable<Value, Lanes>,
}

impl Demand {
    fn region(&mut self, module: &Module, region: Region) {
        for &inst in module[region].insts.iter().rev() {
            let data = &module[inst];
            for &inner in &data.regions {
                // What one turn reads of a loop's parameters, the turn before must give. So the
                // walk repeats until that is settled.
                loop {
                    let before = self.of_parameters(module, inner);
                    self.region(module, inner);
                    if before == self.of_parameters(module, inner) {
                        break;
                    }
                }
            }
            for (position, &operand) in data.operands.iter().enumerate() {
                self.read[operand] |= self.of_operand(module, data, position);
            }
        }
    }

    fn of_parameters(&self, module: &Module, region: Region) -> Vec<Lanes> {
        let parameters = module[region].parameters.iter();
        parameters.map(|&parameter| self.read[parameter]).collect()
    }

    /// The lanes of one operand that bear on what is read of the result.
    fn of_operand(&self, module: &Module, data: &InstData, position: usize) -> Lanes {
        let lanes_of = |value: Value| module.ty(value).lanes().unwrap_or(1);
        let operand = data.operands[position];
        let of_result = data.result().map_or(ALL, |result| self.read[result]);
        let gives_vector = data
            .result()
            .is_some_and(|result| module.ty(result).is_vector());
        // `construct` and `swizzle` number their operands' lanes end to end. `own` picks this
        // operand's lanes out of such a set.
        let start: u8 = data.operands[..position.min(4)]
            .iter()
            .map(|&earlier| lanes_of(earlier))
            .sum();
        let own = |lanes: u16| (lanes >> start) as Lanes & ((1 << lanes_of(operand)) - 1);
        match (data.op, data.target(), data.indices()) {
            (Op::Exit, Some(construct), _) => self.read[module[construct].results[position]],
            (Op::Repeat, Some(construct), _) => {
                self.read[module[module[construct].regions[0]].parameters[position]]
            }
            (Op::Loop, ..) => self.read[module[data.regions[0]].parameters[position]],
            (Op::Extract, _, &[lane]) if module.ty(operand).is_vector() && of_result != 0 => {
                1 << lane
            }
            (Op::Construct, ..) if gives_vector => own(of_result.into()),
            (Op::Insert, _, &[lane]) if gives_vector => {
                if position == 0 {
                    of_result & !(1 << lane)
                } else {
                    of_result & (1 << lane)
                }
            }
            (Op::Swizzle, _, lanes) => {
                let mut read = 0;
                for (at, lane) in lanes.iter().enumerate() {
                    if of_result & (1 << at) != 0 {
                        read |= 1 << lane;
                    }
                }
                own(read)
            }
            // An integer divisor's unread lanes must not become zero.
            (Op::Div | Op::Mod | Op::Rem, ..) if position == 1 && is_integer(module, operand) => {
                ALL
            }
            (op, ..) if op.is_lanewise() && gives_vector => of_result,
            _ => ALL,
        }
    }

    fn apply(&self, module: &mut Module, inst: Inst) -> Action {
        let data = &module[inst];
        if !matches!(data.op, Op::Construct | Op::Insert | Op::Swizzle) {
            return Action::Keep;
        }
        let result = data.results[0];
        if !module.ty(result).is_vector() || self.read[result] == 0 {
            return Action::Keep;
        }
        if data.op == Op::Insert && self.of_operand(module, data, 1) == 0 {
            return Action::Replace(data.operands[0]);
        }
        let mut action = Action::Keep;
        for position in 0..data.operands.len() {
            let operand = module[inst].operands[position];
            if !module.is_constant(operand) && self.of_operand(module, &module[inst], position) == 0
            {
                module[inst].operands[position] = module.zero(module.ty(operand));
                action = Action::Changed;
            }
        }
        action
    }
}

fn is_integer(module: &Module, value: Value) -> bool {
    module.ty(value).scalar().is_some_and(Scalar::is_integer)
}
