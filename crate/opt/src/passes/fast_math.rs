//! Algebra that is true of real numbers and only nearly true of floats. It can change a picture, so
//! it is off by default.
//!
//! ```text
//! %a: float = mul %x, 3.0
//! %b: float = div %a, 5.0       =>    %b: float = mul %x, 0.6
//! %c: float = add %b, 0.0
//! ```
//!
//! It leaves alone what is `precise`, and all of a shader that has an `invariant` output.

use crate::analysis::fold_approximately;
use crate::peephole::{Better, compute, improve, instead, is, operands_of, same};
use crate::{Context, Pass};
use shaderscope_ir::spirv::Decoration;
use shaderscope_ir::{
    Builder, Decorations, Inst, Module, Op, TypeKind, Value, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "fast-math",
    help: "Simplifies floating-point arithmetic in ways that change its rounding",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    if has_invariant_output(module) {
        return false;
    }
    improve(module, |builder, inst| {
        let better = simplify(builder, inst)?;
        let data = &builder.module[inst];
        let name = data.op.name();
        context.remark(data.location.span, || {
            format!("simplified this `{name}`, which may round differently")
        });
        Some(better)
    })
}

fn has_invariant_output(module: &Module) -> bool {
    let has_invariant_member = |(_, kind)| match kind {
        TypeKind::Struct(id) => module.types[id]
            .members
            .iter()
            .any(|member| member.decorations.has(Decoration::Invariant)),
        _ => false,
    };
    module
        .global_variables()
        .any(|global| module.decorations(global).has(Decoration::Invariant))
        || module.types.iter().any(has_invariant_member)
}

fn is_precise(module: &Module, value: Value) -> bool {
    module.decorations(value).has(Decoration::NoContraction)
}

fn simplify(builder: &mut Builder, inst: Inst) -> Option<Better> {
    let module = &mut *builder.module;
    let op = module[inst].op;
    let operands = module[inst].operands.clone();
    let result = module[inst].result()?;
    let ty = module.ty(result);
    if is_precise(module, result) || !ty.scalar()?.is_float() {
        return None;
    }
    let is_zero = |value| module.as_number(value) == Some(0.0);
    match (op, &operands[..]) {
        (Op::Add | Op::Sub, &[x, y]) if is_zero(y) => same(x),
        (Op::Sub, &[x, y]) if is_zero(x) => instead(Op::Neg, &[y]),
        (Op::Sub, &[x, y]) if x == y => same(module.zero(ty)),
        (Op::Mul | Op::Scale | Op::Dot, &[x, y]) if is_zero(x) || is_zero(y) => {
            same(module.zero(ty))
        }
        (Op::Mix, &[x, y, t]) if is_zero(t) || x == y => same(x),
        (Op::Mix, &[_, y, t]) if is(module, t, 1.0) => same(y),
        (Op::Pow, &[x, y]) if is(module, y, 1.0) => same(x),
        (Op::Pow, &[x, y]) if is(module, y, 2.0) => instead(Op::Mul, &[x, x]),
        (Op::Pow, &[x, y]) if is(module, y, 0.5) => instead(Op::Sqrt, &[x]),
        _ if operands.iter().all(|&operand| module.is_constant(operand)) => {
            same(fold_approximately(module, inst, &operands)?)
        }
        (Op::Length, &[gap]) if !is_precise(module, gap) => {
            instead(Op::Distance, &operands_of::<2>(module, gap, Op::Sub)?)
        }
        // Subtracting a constant becomes an addition, and dividing by one a multiplication, so that
        // the last rule can merge two constants.
        (Op::Sub, &[x, y]) => instead(Op::Add, &[x, compute(module, Op::Neg, &[y])?]),
        (Op::Div, &[x, y]) => {
            let one = module.number(ty, 1.0);
            instead(Op::Mul, &[x, compute(module, Op::Div, &[one, y])?])
        }
        (Op::Add | Op::Mul | Op::Scale, &[x, y]) if !is_precise(module, x) => {
            let [inner, constant] = operands_of(module, x, op)?;
            let merging = if op == Op::Add { Op::Add } else { Op::Mul };
            instead(op, &[inner, compute(module, merging, &[constant, y])?])
        }
        _ => None,
    }
}
