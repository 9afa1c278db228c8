//! Sparse conditional constant propagation: finds the values that are the same constant whenever
//! they are computed.
//!
//! ```text
//! %last: int = loop (%k = 1) {              %last: int = loop (%k = 1) {
//!   %one: int = mul %k, %k            =>      if %done { exit 1 }
//!   if %done { exit %one }                    repeat 1
//!   repeat %one                             }
//! }                                         ; and uses of %last become 1
//! ```
//!
//! It runs the function on what is known. It starts from the hope that everything is constant,
//! follows only the branches that can be taken, and goes round a loop again whenever a parameter
//! has turned out to vary. Wegman and Zadeck's algorithm keeps work lists for this; in structured
//! code a walk in program order is enough. A second walk puts the constants in.

use crate::analysis::fold;
use crate::rewrite::{Action, bodies, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{Effect, Inst, Module, Op, Region, SideTable, Value, Values};

pub const PASS: Pass = Pass {
    name: "constants",
    help: "Works out the values that are known at compile time",
    run,
};

/// What is known of a value: the lattice. It only ever moves down this list, so going round a loop
/// comes to an end.
#[derive(Clone, Copy, Default, PartialEq)]
enum Knowledge {
    #[default]
    Unreached,
    Constant(Value),
    Varies,
}

impl Knowledge {
    /// What is known of a value that may be either.
    fn join(self, other: Knowledge) -> Knowledge {
        match (self, other) {
            (Knowledge::Unreached, known) | (known, Knowledge::Unreached) => known,
            _ if self == other => self,
            _ => Knowledge::Varies,
        }
    }
}

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut solver = Solver::default();
    for body in bodies(module) {
        for &parameter in &module[body].parameters {
            solver.known[parameter] = Knowledge::Varies;
        }
        solver.region(module, body);
    }
    solver.found_any && rewrite(module, |builder, inst| solver.apply(builder.module, inst))
}

#[derive(Default)]
struct Solver {
    known: SideTable<Value, Knowledge>,
    /// The constructs with an exit that can be reached.
    is_left: SideTable<Inst, bool>,
    /// The loops whose parameters have changed since their body was last looked at.
    is_stale: SideTable<Inst, bool>,
    /// Whether any value has seemed constant. If none has, the second walk is skipped.
    found_any: bool,
}

impl Solver {
    fn knowledge(&self, module: &Module, value: Value) -> Knowledge {
        match self.known[value] {
            Knowledge::Unreached if module.is_constant(value) => Knowledge::Constant(value),
            // What the walk has not met by the time it is used is a global, or is undefined.
            Knowledge::Unreached => Knowledge::Varies,
            known => known,
        }
    }

    fn constant(&self, module: &Module, value: Value) -> Option<Value> {
        match self.knowledge(module, value) {
            Knowledge::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// Notes one thing that `value` may be, and gives whether that is news.
    fn learn(&mut self, value: Value, knowledge: Knowledge) -> bool {
        let before = self.known[value];
        let joined = before.join(knowledge);
        self.known[value] = joined;
        self.found_any |= matches!(joined, Knowledge::Constant(_));
        joined != before
    }

    /// Passes the operands of `sender` to `receivers`, and gives whether that taught anything new.
    fn pass(&mut self, module: &Module, sender: Inst, receivers: &[Value]) -> bool {
        let mut changed = false;
        for (&receiver, &operand) in receivers.iter().zip(&module[sender].operands) {
            changed |= self.learn(receiver, self.knowledge(module, operand));
        }
        changed
    }

    fn region(&mut self, module: &mut Module, region: Region) {
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            match (module[inst].op, module[inst].target()) {
                (Op::Exit, Some(construct)) => {
                    self.is_left[construct] = true;
                    self.pass(module, inst, &module[construct].results);
                }
                (Op::Repeat, Some(construct)) => {
                    let body = module[construct].regions[0];
                    self.is_stale[construct] |= self.pass(module, inst, &module[body].parameters);
                }
                (op, _) if op.is_construct() => {
                    self.construct(module, inst);
                    if !self.is_left[inst] {
                        // The rest of the region cannot be reached.
                        return;
                    }
                }
                _ => self.operation(module, inst),
            }
        }
    }

    fn construct(&mut self, module: &mut Module, construct: Inst) {
        let data = &module[construct];
        if data.op == Op::Loop {
            let body = data.regions[0];
            self.pass(module, construct, &module[body].parameters);
            self.region(module, body);
            while self.is_stale[construct] {
                self.is_stale[construct] = false;
                self.region(module, body);
            }
            return;
        }
        if let Some(&selector) = data.operands.first()
            && let Some(selector) = self.constant(module, selector)
            && let Some(bits) = module.as_constant(selector)
        {
            self.region(module, data.region_for(bits[0]));
        } else {
            for region in data.regions.clone() {
                self.region(module, region);
            }
        }
    }

    fn operation(&mut self, module: &mut Module, inst: Inst) {
        let Some(result) = module[inst].result() else {
            return;
        };
        if self.known[result] == Knowledge::Varies {
            return;
        }
        let knowledge = match self.result_of(module, inst) {
            Some(constant) => Knowledge::Constant(constant),
            None => Knowledge::Varies,
        };
        self.learn(result, knowledge);
    }

    fn result_of(&self, module: &mut Module, inst: Inst) -> Option<Value> {
        let operands = &module[inst].operands;
        // Only the operand that a `select` chooses need be constant.
        if module[inst].op == Op::Select
            && let Some(truth) = module.as_number(self.constant(module, operands[0])?)
        {
            return self.constant(module, operands[if truth != 0.0 { 1 } else { 2 }]);
        }
        let constants: Values = operands
            .iter()
            .map(|&operand| self.constant(module, operand))
            .collect::<Option<_>>()?;
        fold(module, inst, &constants)
    }

    /// Removes the instruction if its result is constant, and else puts in its constant operands.
    /// Results and parameters of constructs that end up unused are left for `dead-code`.
    fn apply(&self, module: &mut Module, inst: Inst) -> Action {
        let data = &mut module[inst];
        if let Some(result) = data.result()
            && let Knowledge::Constant(constant) = self.known[result]
            && data.op.effect() == Effect::Pure
        {
            return Action::Replace(constant);
        }
        let mut action = Action::Keep;
        for operand in &mut data.operands {
            if let Knowledge::Constant(constant) = self.known[*operand] {
                *operand = constant;
                action = Action::Changed;
            }
        }
        action
    }
}
