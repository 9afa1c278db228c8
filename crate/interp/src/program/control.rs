//! Decodes functions, regions, constructs and the jumps between them.

use super::step::{Action, Move, Test};
use super::{Decoder, Home};
use crate::Moment;
use crate::lanes::Rows;
use shaderscope_ir::{Function, Inst, Op, Region, Type, Value};

/// A construct or a function, as the jumps and calls that lead to it see it.
#[derive(Clone, Default)]
pub struct Target {
    gate: usize,
    /// Where `exit` or `return` puts its values.
    results: Vec<Rows>,
    /// Where a call or a `repeat` puts its values. For a loop these are not the rows of its
    /// parameters, because lanes that are still in this turn may need those.
    arguments: Vec<Rows>,
}

impl Decoder<'_> {
    /// Decodes every function. The entry point's comes first, and so has gate 0.
    pub(super) fn functions(&mut self) {
        let module = self.module;
        let entry = self.program.entry.function;
        let others = module
            .function_order
            .iter()
            .copied()
            .filter(|&function| function != entry);
        let functions: Vec<Function> = std::iter::once(entry).chain(others).collect();
        for &function in &functions {
            let gate = self.new_gate();
            let result = module[function].result;
            let mut results = Vec::new();
            if result != Type::VOID {
                results.push(self.allocator.permanent(module.types.components(result)));
            }
            let arguments = self.define_all(module.parameters(function));
            self.functions[function] = Target {
                gate,
                results,
                arguments,
            };
        }
        for function in functions {
            self.allocator.start_function();
            self.program.starts.push(self.program.steps.len());
            self.lifetimes.find(module, module[function].body);
            self.region(module[function].body, function);
            self.push(Action::Leave, None);
        }
    }

    fn define_all(&mut self, values: &[Value]) -> Vec<Rows> {
        values.iter().map(|&value| self.define(value)).collect()
    }

    fn new_gate(&mut self) -> usize {
        self.program.gates += 1;
        self.program.gates - 1
    }

    fn region(&mut self, region: Region, function: Function) {
        let mut merges = Vec::new();
        let mut variables = Vec::new();
        for &inst in &self.module[region].insts {
            let data = &self.module[inst];
            match data.op {
                _ if self.is_unsupported(data) => self.refuse(inst),
                op if op.is_construct() => merges.push(self.construct(inst, function)),
                Op::Call => merges.push(self.call(inst)),
                Op::Exit | Op::Repeat | Op::Return => self.jump(inst, function),
                Op::Var => variables.push(self.variable(inst)),
                _ => self.operation(inst),
            }
            for value in std::mem::take(&mut self.lifetimes.ending[inst]) {
                if let Home::Rows(rows) = self.program.homes[value] {
                    self.allocator.give_back(rows);
                }
            }
        }
        for rows in variables {
            self.allocator.give_back(rows);
        }
        // A construct or a call that no lane comes out of skips the rest of the region.
        for merge in merges {
            self.skip_to_here(merge);
        }
    }

    /// Backpatching: makes the `Arm` or `Merge` at `position` skip to the step that is pushed next.
    fn skip_to_here(&mut self, position: usize) {
        let here = self.program.steps.len();
        if let Action::Arm { skip, .. } | Action::Merge { skip, .. } =
            &mut self.program.steps[position].action
        {
            *skip = here;
        }
    }

    fn moves(&mut self, values: &[Value], places: &[Rows]) -> Box<[Move]> {
        values
            .iter()
            .zip(places)
            .map(|(&value, place)| Move {
                from: self.rows(value),
                to: place.first,
            })
            .collect()
    }

    /// Decodes an `if`, a `switch`, a `block` or a `loop`, and gives the position of its `Merge`.
    fn construct(&mut self, inst: Inst, function: Function) -> usize {
        let data = &self.module[inst];
        let gate = self.new_gate();
        let results = self.define_all(&data.results);
        self.targets[inst] = Target {
            gate,
            results,
            arguments: Vec::new(),
        };
        self.push(Action::Enter { gate }, Some((Moment::Ran, inst)));
        match data.op {
            Op::Block => self.region(data.regions[0], function),
            Op::Loop => self.loop_body(inst, function),
            _ => {
                let selector = self.rows(data.operands[0]).first;
                for (index, &region) in data.regions.iter().enumerate() {
                    let test = match data.cases().get(index) {
                        Some(values) => Test::OneOf(selector, values),
                        None if index + 1 < data.regions.len() => Test::True(selector),
                        None => Test::Otherwise,
                    };
                    let arm = self.push(
                        Action::Arm {
                            gate,
                            test,
                            skip: 0,
                        },
                        None,
                    );
                    self.region(region, function);
                    self.skip_to_here(arm);
                }
            }
        }
        self.push(
            Action::Merge { gate, skip: 0 },
            Some((Moment::Finished, inst)),
        )
    }

    /// The parameters have two sets of rows. The first values and each `repeat` go to `next`, and
    /// every turn starts by copying those to `own`, which the body reads.
    fn loop_body(&mut self, inst: Inst, function: Function) {
        let data = &self.module[inst];
        let gate = self.targets[inst].gate;
        let parameters = &self.module[data.regions[0]].parameters;
        let own = self.define_all(parameters);
        let next: Vec<Rows> = own
            .iter()
            .map(|rows| self.allocator.take(rows.count))
            .collect();
        let first_values = self.moves(&data.operands, &next);
        self.push(Action::Copy(first_values), None);
        let turn_values = next
            .iter()
            .zip(&own)
            .map(|(&from, to)| Move { from, to: to.first })
            .collect();
        let start = self.push(Action::Copy(turn_values), Some((Moment::Turn, inst)));
        self.targets[inst].arguments = next.clone();
        self.region(data.regions[0], function);
        self.push(Action::Turn { gate, start }, None);
        for rows in own.into_iter().chain(next) {
            self.allocator.give_back(rows);
        }
    }

    /// Decodes a call, and gives the position of its `Merge`. Like a construct, a call may end with
    /// no lanes, if all were discarded.
    fn call(&mut self, inst: Inst) -> usize {
        let data = &self.module[inst];
        let Target {
            gate,
            results,
            arguments,
        } = data
            .callee()
            .map(|callee| self.functions[callee].clone())
            .unwrap_or_default();
        let arguments = self.moves(&data.operands, &arguments);
        self.push(Action::Copy(arguments), None);
        self.push(Action::Call { gate }, Some((Moment::Ran, inst)));
        let results = results
            .iter()
            .zip(&data.results)
            .map(|(&from, &result)| Move {
                from,
                to: self.define(result).first,
            });
        let results = results.collect();
        self.push(Action::Copy(results), None);
        self.push(
            Action::Merge { gate, skip: 0 },
            Some((Moment::Finished, inst)),
        )
    }

    fn jump(&mut self, inst: Inst, function: Function) {
        let data = &self.module[inst];
        let target = match data.target() {
            Some(construct) => self.targets[construct].clone(),
            None => self.functions[function].clone(),
        };
        let gate = target.gate;
        let action = match data.op {
            Op::Repeat => Action::Repeat {
                gate,
                moves: self.moves(&data.operands, &target.arguments),
            },
            _ => Action::Exit {
                gate,
                moves: self.moves(&data.operands, &target.results),
            },
        };
        self.push(action, Some((Moment::Ran, inst)));
    }
}
