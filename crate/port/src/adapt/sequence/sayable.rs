//! Which expressions the target can say as they are.

use super::Sequencer;
use crate::Language;
use crate::language::Order;
use crate::program::{Effects, Expression, Form, Kind};
use shaderscope_tree::BinaryOperator::{Comma, LogicalAnd, LogicalOr};
use shaderscope_tree::Direction;

impl Sequencer<'_> {
    pub(super) fn is_sayable(&self, expression: &Expression, is_statement: bool) -> bool {
        let rules = self.program.to.rules();
        let operands = &expression.operands;
        let is_skippable =
            |side: &Expression| rules.short_circuits || !self.program.has_effects(side);
        let is_own_sayable = match expression.kind {
            Kind::Declare(_) | Kind::Binary(Comma) => false,
            Kind::Conditional => {
                self.program.to != Language::Wgsl
                    && expression.shape().is_some()
                    && operands[1..].iter().all(is_skippable)
            }
            Kind::Binary(LogicalAnd | LogicalOr) => is_skippable(&operands[1]),
            Kind::Assign(_, form) => {
                let assigns_again = |part: &Expression| {
                    matches!(part.kind, Kind::Assign(..))
                        && part.operands[0].root() == operands[0].root()
                };
                let is_plain =
                    form != Form::Postfix || expression.is_scalar() || rules.is_like_glsl;
                (is_statement
                    || (rules.assigns_in_expressions && is_plain && expression.shape().is_some()))
                    && !self.is_lacking_store(&operands[0])
                    && !operands.iter().any(|side| side.any(&assigns_again))
                    && !self.has_conflict(expression)
            }
            _ => {
                (0..operands.len()).all(|position| self.is_bindable(expression, position))
                    && !self.has_conflict(expression)
            }
        };
        is_own_sayable
            && operands
                .iter()
                .all(|operand| self.is_sayable(operand, false))
    }

    /// WGSL cannot assign several lanes at once.
    pub(super) fn is_lacking_store(&self, target: &Expression) -> bool {
        self.program.to == Language::Wgsl
            && matches!(target.kind, Kind::Swizzle(..))
            && target.is_vector()
    }

    /// Whether a callee can write the argument itself. A reference must not be to something that
    /// the callee can reach in another way, as the source's parameter is a copy.
    pub(super) fn is_bindable(&self, call: &Expression, position: usize) -> bool {
        let program = &*self.program;
        let Kind::Call(callee) = call.kind else {
            return true;
        };
        let parameter = &program.variables[program.functions[callee].parameters[position]];
        let argument = &call.operands[position];
        if parameter.direction() == Direction::In {
            return true;
        } else if argument.ty != parameter.ty || program.to.rules().is_like_glsl {
            return argument.ty == parameter.ty;
        }
        let is_passed_before = |other: usize| {
            program.direction(call, other) != Direction::In
                && call.operands[other].root() == argument.root()
        };
        // HLSL promises copies, but Slang passes references.
        if !program.to.rules().passes_references {
            let named = &program.functions[callee].effects.reads;
            return argument.root().is_none_or(|root| !named.contains(&root))
                && !(0..position).any(is_passed_before);
        }
        let is_lane = |part: &Expression| part.is_part() && part.operands[0].shape().is_some();
        let is_whole = match program.to {
            Language::Msl => !argument.any(&is_lane),
            _ => argument.variable().is_some(),
        };
        is_whole
            && argument
                .root()
                .is_some_and(|root| !program.variables[root].is_global())
            && !(0..position).any(is_passed_before)
    }

    /// Whether the target evaluates the operands from left to right.
    pub(super) fn is_ordered(&self, expression: &Expression) -> bool {
        let rules = self.program.to.rules();
        let is_call = match &expression.kind {
            Kind::Call(_) => {
                let is_value =
                    |position| self.program.direction(expression, position) == Direction::In;
                if rules.passes_references && !(0..expression.operands.len()).all(is_value) {
                    return false;
                }
                true
            }
            Kind::Spelled(spelled) if !spelled.keeps_order() => return false,
            Kind::Spelled(_) => true,
            kind => *kind == Kind::Construct,
        };
        rules.order == Order::All || (rules.order == Order::Arguments && is_call)
    }

    /// What evaluating one operand does. A place that is only written is not read.
    pub(super) fn operand_effects(&self, operand: &Expression, direction: Direction) -> Effects {
        if direction != Direction::Out {
            return self.program.effects(operand);
        }
        let mut effects = Effects::default();
        if let [whole, indexes @ ..] = &operand.operands[..] {
            effects = self.operand_effects(whole, direction);
            for index in indexes {
                effects.add(&self.program.effects(index));
            }
        }
        effects
    }

    fn has_conflict(&self, expression: &Expression) -> bool {
        if expression.operands.len() < 2 || self.is_ordered(expression) {
            return false;
        }
        let mut earlier = Effects::default();
        for (position, operand) in expression.operands.iter().enumerate() {
            let own = self.operand_effects(operand, self.program.direction(expression, position));
            if own.conflicts_with(&earlier) {
                return true;
            }
            earlier.add(&own);
        }
        false
    }
}
