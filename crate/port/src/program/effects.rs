//! What code reads and writes, by whole variables. Two pieces of code can change places unless
//! their effects conflict.

use super::{Expression, Kind, Program, Statement, StatementKind, each_expression, each_statement};
use crate::library::Effect;
use rustc_hash::FxHashSet;
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{Direction, FunctionId, Storage, VariableId};
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Effects {
    /// All that it names, even only to write it.
    pub reads: BTreeSet<VariableId>,
    pub writes: BTreeSet<VariableId>,
    /// It waits at a barrier, writes an image or discards.
    pub acts: bool,
    /// It uses memory that other invocations can write.
    pub shares: bool,
    /// It has a loop, and so may take long.
    pub loops: bool,
    /// It needs the neighbouring pixels.
    pub derives: bool,
}

impl Effects {
    pub fn changes_anything(&self) -> bool {
        self.acts || !self.writes.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.acts |= other.acts;
        self.shares |= other.shares;
        self.loops |= other.loops;
        self.derives |= other.derives;
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        let disturbs = |a: &Self, b: &Self| {
            !a.writes.is_disjoint(&b.reads) || (a.acts && (b.acts || b.shares))
        };
        disturbs(self, other) || disturbs(other, self)
    }
}

impl Program {
    /// What an expression does with one of its operands.
    pub fn direction(&self, expression: &Expression, position: usize) -> Direction {
        match &expression.kind {
            Kind::Assign(None, _) if position == 0 => Direction::Out,
            Kind::Assign(..) if position == 0 => Direction::InOut,
            Kind::Call(function) => {
                let parameter = self.functions[*function].parameters[position];
                self.variables[parameter].direction()
            }
            Kind::BuiltIn(row) if row.effect == Effect::Atomic && position == 0 => Direction::InOut,
            Kind::BuiltIn(row) if row.effect == Effect::Stores(position) => Direction::Out,
            Kind::Spelled(spelled) if spelled.written.contains(&position) => Direction::InOut,
            _ => Direction::In,
        }
    }

    pub fn effects(&self, expression: &Expression) -> Effects {
        let mut effects = Effects::default();
        expression.walk(&mut |part| self.add_own_effects(part, &mut effects));
        effects
    }

    pub fn has_effects(&self, expression: &Expression) -> bool {
        self.effects(expression).changes_anything()
    }

    pub fn effects_of_statements(&self, statements: &[Statement]) -> Effects {
        let mut effects = Effects::default();
        each_expression(statements, &mut |part| {
            self.add_own_effects(part, &mut effects)
        });
        each_statement(statements, &mut |statement| match statement.kind {
            StatementKind::Discard => effects.acts = true,
            StatementKind::Loop(_) => effects.loops = true,
            _ => {}
        });
        effects
    }

    /// Adds what an expression does, apart from what its operands do.
    fn add_own_effects(&self, expression: &Expression, effects: &mut Effects) {
        match &expression.kind {
            &Kind::Variable(id) => {
                effects.reads.insert(id);
                effects.shares |= matches!(
                    self.variables[id].storage,
                    Storage::Buffer | Storage::Shared
                ) || matches!(expression.ty, Type::Opaque(Opaque::Formatted(..)));
            }
            &Kind::Declare(id) => {
                effects.writes.insert(id);
            }
            Kind::Call(function) => effects.add(&self.functions[*function].effects),
            Kind::BuiltIn(row) => {
                effects.acts |= matches!(row.effect, Effect::Barrier | Effect::Atomic)
            }
            Kind::Texture(access, _) => effects.acts |= *access == ImageAccess::Write,
            Kind::Spelled(spelled) => {
                effects.acts |= spelled.acts;
                effects.derives |= spelled.derives;
            }
            _ => {}
        }
        effects.writes.extend(self.written_by(expression));
    }

    /// The variables that an expression writes through its own operands.
    pub fn written_by(&self, expression: &Expression) -> impl Iterator<Item = VariableId> {
        let positions = 0..expression.operands.len();
        positions
            .filter(move |&position| self.direction(expression, position) != Direction::In)
            .filter_map(move |position| expression.operands[position].root())
    }

    pub fn callees(&self, function: FunctionId) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        each_expression(&self.functions[function].body.statements, &mut |part| {
            if let Kind::Call(callee) = part.kind {
                callees.push(callee);
            }
        });
        callees
    }

    /// The functions and all that they call, each after its callees. The search keeps its own
    /// stack, as a chain of calls can be long.
    pub fn callees_first(&self, functions: &[FunctionId]) -> Vec<FunctionId> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut stack: Vec<_> = functions.iter().rev().map(|&id| (id, false)).collect();
        while let Some((function, has_its_callees)) = stack.pop() {
            if has_its_callees {
                order.push(function);
            } else if seen.insert(function) {
                stack.push((function, true));
                stack.extend(self.callees(function).into_iter().map(|id| (id, false)));
            }
        }
        order
    }

    /// Works out each function's effects afresh.
    pub fn summarize(&mut self) {
        for function in self.callees_first(&self.function_ids()) {
            self.summarize_function(function);
        }
    }

    pub fn summarize_function(&mut self, function: FunctionId) {
        let mut effects = self.effects_of_statements(&self.functions[function].body.statements);
        effects.reads.retain(|&id| self.variables[id].is_global());
        effects.writes.retain(|&id| self.variables[id].is_global());
        self.functions[function].effects = effects;
    }
}
