//! The frame for passes that improve one instruction at a time, by looking at how its operands were made.

use crate::analysis::fold;
use crate::rewrite::{Action, rewrite};
use shaderscope_ir::{Builder, Detail, Inst, Module, Op, Value, Values};

/// What a rule makes of an instruction. It must be simpler in some way, or the rules would never come to rest.
pub enum Better {
    /// A value that is already there.
    Same(Value),
    /// Another operation with a result of the same type.
    Instead(Op, Values, Detail),
}

pub fn same(value: Value) -> Option<Better> {
    Some(Better::Same(value))
}

pub fn instead(op: Op, operands: &[Value]) -> Option<Better> {
    Some(Better::Instead(op, operands.into(), Detail::None))
}

/// Applies `rule` to each instruction until it has no more to say, and folds what has become constant.
pub fn improve(
    module: &mut Module,
    mut rule: impl FnMut(&mut Builder, Inst) -> Option<Better>,
) -> bool {
    rewrite(module, |builder, inst| {
        let mut action = Action::Keep;
        loop {
            let operands = &builder.module[inst].operands;
            if !operands.is_empty()
                && operands
                    .iter()
                    .all(|&operand| builder.module.is_constant(operand))
            {
                let operands = operands.clone();
                if let Some(constant) = fold(builder.module, inst, &operands) {
                    return Action::Replace(constant);
                }
            }
            match rule(builder, inst) {
                None => return action,
                Some(Better::Same(value)) => return Action::Replace(value),
                Some(Better::Instead(op, operands, detail)) => {
                    let data = &mut builder.module[inst];
                    (data.op, data.operands, data.detail) = (op, operands, detail);
                    action = Action::Changed;
                }
            }
        }
    })
}

/// The operands of the instruction that made `value`, if that is an `op` with so many.
pub fn operands_of<const COUNT: usize>(
    module: &Module,
    value: Value,
    op: Op,
) -> Option<[Value; COUNT]> {
    module.made_by(value, op)?.operands[..].try_into().ok()
}

/// Whether every component of `value` is exactly `number`. The two zeros differ.
pub fn is(module: &Module, value: Value, number: f64) -> bool {
    module
        .as_number(value)
        .is_some_and(|found| found.to_bits() == number.to_bits())
}

/// The constant that `op` makes of constants, as a value of the first one's type.
pub fn compute(module: &mut Module, op: Op, operands: &[Value]) -> Option<Value> {
    let ty = module.ty(*operands.first()?);
    let components = op.evaluate(&module.types, ty, &module.constant_inputs(operands)?, &[])?;
    let is_finite = components.iter().all(|&bits| {
        ty.scalar()
            .is_some_and(|scalar| scalar.decode(bits).is_finite())
    });
    is_finite.then(|| module.constant(ty, &components))
}

/// The scalar in every lane of a vector.
pub fn splatted(module: &mut Module, vector: Value) -> Option<Value> {
    let scalar = module
        .ty(vector)
        .shape()
        .filter(|shape| shape.is_vector())?
        .scalar;
    if let Some((&first, rest)) = module.as_constant(vector).and_then(<[_]>::split_first) {
        return rest
            .iter()
            .all(|&bits| bits == first)
            .then(|| module.constant(scalar.into(), &[first]));
    }
    let (&first, rest) = module
        .made_by(vector, Op::Construct)?
        .operands
        .split_first()?;
    (module.ty(first) == scalar.into() && rest.iter().all(|&other| other == first)).then_some(first)
}
