//! Peephole optimization: improving one instruction at a time, by looking at how its operands were
//! made.
//!
//! A pass gives [`improve`] a *rule*: a function that knows something better for an instruction, or
//! gives `None`. The rest of this file helps to write rules.

use crate::analysis::fold;
use crate::rewrite::{Action, rewrite};
use shaderscope_ir::{Builder, Detail, Inst, Module, Op, Value, Values};

/// What a rule makes of an instruction. It must be simpler in some way, or the rules could undo
/// each other for ever.
pub enum Better {
    /// A value that is already there.
    Same(Value),
    /// Another operation with a result of the same type.
    Instead(Op, Values, Detail),
}

/// A rule's answer that the instruction's result is `value`.
pub fn same(value: Value) -> Option<Better> {
    Some(Better::Same(value))
}

/// A rule's answer that the instruction should be this operation.
pub fn instead(op: Op, operands: &[Value]) -> Option<Better> {
    Some(Better::Instead(op, operands.into(), Detail::None))
}

/// Applies `rule` to each instruction until it gives `None`, and folds what has become constant.
pub fn improve(
    module: &mut Module,
    mut rule: impl FnMut(&mut Builder, Inst) -> Option<Better>,
) -> bool {
    rewrite(module, |builder, inst| {
        let mut action = Action::Keep;
        loop {
            let module = &*builder.module;
            let operands = &module[inst].operands;
            if !operands.is_empty() && operands.iter().all(|&operand| module.is_constant(operand)) {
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
                    data.op = op;
                    data.operands = operands;
                    data.detail = detail;
                    action = Action::Changed;
                }
            }
        }
    })
}

/// The operands of the instruction that made `value`, if that is an `op` with `COUNT` operands.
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

/// The result of `op` on constant operands, with the type of the first. Gives `None` if an operand
/// is not constant, or the result is not finite.
pub fn compute(module: &mut Module, op: Op, operands: &[Value]) -> Option<Value> {
    let ty = module.ty(*operands.first()?);
    let components = op.evaluate(&module.types, ty, &module.constant_inputs(operands)?, &[])?;
    for &bits in &components {
        if !ty.scalar()?.decode(bits).is_finite() {
            return None;
        }
    }
    Some(module.constant(ty, &components))
}

/// The scalar that a vector has in every lane, if it is made that way.
pub fn splatted(module: &mut Module, vector: Value) -> Option<Value> {
    let shape = module.ty(vector).shape()?;
    if !shape.is_vector() {
        return None;
    }
    if let Some(&[first, ref rest @ ..]) = module.as_constant(vector) {
        if rest.iter().any(|&bits| bits != first) {
            return None;
        }
        return Some(module.constant(shape.scalar.into(), &[first]));
    }
    let construct = module.made_by(vector, Op::Construct)?;
    let (&first, rest) = construct.operands.split_first()?;
    if module.ty(first) != shape.scalar.into() || rest.iter().any(|&other| other != first) {
        return None;
    }
    Some(first)
}
