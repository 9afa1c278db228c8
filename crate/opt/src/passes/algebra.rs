//! Algebraic simplification that keeps every result exactly.
//!
//! ```text
//! %n: float = neg %b
//! %m: float = mul %n, 1.0       =>    %y: float = sub %a, %b
//! %y: float = add %a, %m
//! ```
//!
//! Much school algebra is not here, because it is false for floats: `x + 0.0` turns -0 into 0,
//! `x * 0.0` is NaN for an infinity, and `(x * 3.0) * 5.0` rounds twice. Those are in `fast_math`.

use crate::peephole::{Better, compute, improve, instead, is, operands_of, same, splatted};
use crate::{Context, Pass};
use shaderscope_ir::spirv::Decoration;
use shaderscope_ir::{
    Builder, Decorations, Detail, Effect, IS_COMPLETE, Inst, Module, Op, Scalar, Type, Value,
    Values,
};

pub const PASS: Pass = Pass {
    name: "algebra",
    help: "Simplifies arithmetic and logic where the result stays exactly the same",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    improve(module, |builder, inst| {
        simplify(builder, inst).or_else(|| on_one_lane(builder, inst))
    })
}

fn simplify(builder: &mut Builder, inst: Inst) -> Option<Better> {
    let module = &mut *builder.module;
    let op = module[inst].op;
    // `if !c { a } else { b }` is `if c { b } else { a }`.
    if op == Op::If {
        let [condition] = operands_of(module, module[inst].operands[0], Op::Not)?;
        module[inst].regions.reverse();
        return instead(Op::If, &[condition]);
    }
    if IS_COMPLETE && op.effect() == Effect::Subgroup {
        return on_same_values(module, inst);
    }
    // Only an operation that has an evaluator is arithmetic.
    op.row().evaluator?;
    let ty = module.ty(module[inst].result()?);
    match module[inst].operands[..] {
        [x] => unary(module, op, x, ty),
        // Constants go on the right, so that each rule need only look there.
        [x, y] if op.row().commutative && module.is_constant(x) && !module.is_constant(y) => {
            instead(op, &[y, x])
        }
        [x, y] => match module.ty(x).scalar()? {
            Scalar::Bool => logic(module, op, x, y, ty),
            scalar if scalar.is_float() => {
                signs(module, op, x, y).or_else(|| floats(module, op, x, y))
            }
            _ => signs(module, op, x, y).or_else(|| integers(module, op, x, y, ty)),
        },
        [condition, x, y] if op == Op::Select => select(module, condition, x, y),
        _ => None,
    }
}

/// Rules for an operation on a subgroup whose invocations all bring the same constant.
fn on_same_values(module: &mut Module, inst: Inst) -> Option<Better> {
    let data = &module[inst];
    let value = *data.operands.first()?;
    module.as_constant(value)?;
    match data.op {
        // In an exclusive scan the first invocation gets no value at all.
        _ if data.detail
            == (Detail::Scan {
                is_inclusive: false,
            }) =>
        {
            None
        }
        // A NaN is not equal to itself.
        Op::SubgroupAllEqual if !module.as_number(value)?.is_nan() => same(module.bool(true)),
        Op::SubgroupAll
        | Op::SubgroupAny
        | Op::SubgroupBroadcastFirst
        | Op::SubgroupBroadcast
        | Op::SubgroupShuffle
        | Op::SubgroupShuffleXor
        | Op::SubgroupShuffleUp
        | Op::SubgroupShuffleDown
        | Op::SubgroupRotate
        | Op::QuadBroadcast
        | Op::QuadSwap
        | Op::SubgroupMin
        | Op::SubgroupMax
        | Op::SubgroupAnd
        | Op::SubgroupOr => same(value),
        _ => None,
    }
}

/// An operation on vectors that are the same in every lane is done once: `sin(vec3(x))` is
/// `vec3(sin(x))`.
fn on_one_lane(builder: &mut Builder, inst: Inst) -> Option<Better> {
    let module = &mut *builder.module;
    let data = &module[inst];
    let op = data.op;
    let result = data.result()?;
    let is_constructed = |&operand: &Value| module.made_by(operand, Op::Construct).is_some();
    if !data.operands.iter().any(is_constructed) || !op.is_lanewise() {
        return None;
    }
    let shape = module.ty(result).shape()?;
    if !shape.is_vector() {
        return None;
    }
    let mut scalars = Values::new();
    for operand in data.operands.clone() {
        if module.ty(operand).is_vector() {
            scalars.push(splatted(module, operand)?);
        } else {
            scalars.push(operand);
        }
    }
    let op = if op == Op::Scale { Op::Mul } else { op };
    let lane = builder.typed(op, shape.scalar.into(), &scalars, Detail::None);
    builder.module[lane].decorations = builder.module[result].decorations;
    instead(Op::Construct, &[lane; 4][..shape.rows.into()])
}

/// Rules for an operation with one operand, by the operation that made that operand.
fn unary(module: &mut Module, op: Op, x: Value, ty: Type) -> Option<Better> {
    // Merging a `precise` operation into the next would lose its decoration.
    if module.decorations(x).has(Decoration::NoContraction) {
        return None;
    }
    let inner = &module[module.producer(x)?];
    let is_whole = matches!(
        inner.op,
        Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::RoundEven | Op::Step
    );
    match (op, inner.op, &inner.operands[..]) {
        (Op::Neg, Op::Neg, &[y])
        | (Op::Not, Op::Not, &[y])
        | (Op::Transpose, Op::Transpose, &[y]) => same(y),
        (Op::Abs | Op::Length, Op::Neg | Op::Abs, &[y]) => instead(op, &[y]),
        (Op::Abs, Op::Length | Op::Distance | Op::Exp | Op::Exp2 | Op::Step, _) => same(x),
        (Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::RoundEven, ..) if is_whole => same(x),
        (Op::Bitcast, Op::Bitcast, &[y]) if module.ty(y) == ty => same(y),
        (Op::Bitcast, Op::Bitcast, &[y]) => instead(Op::Bitcast, &[y]),
        // `-(a * 2.0)` is `a * -2.0`.
        (Op::Neg, Op::Mul | Op::Scale | Op::Div, &[a, b]) if ty.scalar()?.is_float() => {
            let inner_op = inner.op;
            instead(inner_op, &[a, compute(module, Op::Neg, &[b])?])
        }
        (Op::Not, comparison, &[a, b]) => {
            instead(opposite(comparison, module.ty(a).scalar()?)?, &[a, b])
        }
        // `float(c ? 1 : 0)` is `c ? 1.0 : 0.0`.
        (Op::Convert, Op::Select, &[condition, a, b]) => {
            let a = zero_or_one(module, a)?;
            let b = zero_or_one(module, b)?;
            instead(
                Op::Select,
                &[condition, module.number(ty, a), module.number(ty, b)],
            )
        }
        _ => None,
    }
}

/// The value's number, if it is the constant 1 or a positive 0. Every type has those exactly.
fn zero_or_one(module: &Module, value: Value) -> Option<f64> {
    [0.0, 1.0]
        .into_iter()
        .find(|&number| is(module, value, number))
}

/// The comparison that is true when this one is false. A NaN is neither less nor greater than
/// anything, so among floats only `==` and `!=` have one.
fn opposite(comparison: Op, scalar: Scalar) -> Option<Op> {
    match comparison {
        Op::Eq => Some(Op::Ne),
        Op::Ne => Some(Op::Eq),
        _ if scalar.is_float() => None,
        Op::Lt => Some(Op::Ge),
        Op::Le => Some(Op::Gt),
        Op::Gt => Some(Op::Le),
        Op::Ge => Some(Op::Lt),
        _ => None,
    }
}

/// Rules for ones and negations, which hold for floats and integers alike.
fn signs(module: &mut Module, op: Op, x: Value, y: Value) -> Option<Better> {
    let negated = |value| operands_of(module, value, Op::Neg).map(|[inner]| inner);
    let negated_x = negated(x);
    let negated_y = negated(y);
    let is_product =
        matches!(op, Op::Mul | Op::Scale) || (op == Op::Div && module.ty(x).scalar()?.is_float());
    match (op, negated_x, negated_y) {
        (Op::Mul | Op::Scale | Op::Div, ..) if is(module, y, 1.0) => same(x),
        (Op::Sub, ..) if is(module, y, 0.0) => same(x),
        (Op::Min | Op::Max, ..) if x == y => same(x),
        (Op::Add, _, Some(y)) => instead(Op::Sub, &[x, y]),
        (Op::Add, Some(x), _) => instead(Op::Sub, &[y, x]),
        (Op::Sub, _, Some(y)) => instead(Op::Add, &[x, y]),
        _ if !is_product || module.ty(x).lanes().is_none() => None,
        _ if is(module, y, -1.0) => instead(Op::Neg, &[x]),
        (_, Some(x), Some(y)) => instead(op, &[x, y]),
        (_, Some(x), None) => instead(op, &[x, compute(module, Op::Neg, &[y])?]),
        (_, None, Some(y)) => instead(op, &[compute(module, Op::Neg, &[x])?, y]),
        _ => None,
    }
}

fn floats(module: &mut Module, op: Op, x: Value, y: Value) -> Option<Better> {
    match op {
        Op::Add if is(module, y, -0.0) => same(x),
        Op::Add if is(module, y, 0.0) && is_never_negative_zero(module, x, 4) => same(x),
        // `v * vec3(s)` is `scale v, s`.
        Op::Mul if !module.is_constant(y) => match (splatted(module, x), splatted(module, y)) {
            (_, Some(factor)) => instead(Op::Scale, &[x, factor]),
            (Some(factor), _) => instead(Op::Scale, &[y, factor]),
            _ => None,
        },
        Op::Mul if !module.is_constant(x) => instead(Op::Scale, &[y, splatted(module, x)?]),
        // `min(max(v, 0.0), 1.0)` is `clamp(v, 0.0, 1.0)`.
        Op::Min => {
            let [value, low] = operands_of(module, x, Op::Max)?;
            if module.as_number(low)? <= module.as_number(y)? {
                instead(Op::Clamp, &[value, low, y])
            } else {
                None
            }
        }
        _ => None,
    }
}

/// Whether `value` is sure not to be -0, so that adding 0 cannot change it. The search goes back
/// through at most `patience` instructions.
fn is_never_negative_zero(module: &Module, value: Value, patience: u32) -> bool {
    if let Some(components) = module.as_constant(value)
        && let Some(scalar) = module.ty(value).scalar()
    {
        return components.iter().all(|&bits| bits != scalar.encode(-0.0));
    }
    if patience == 0 {
        return false;
    }
    let Some(producer) = module.producer(value) else {
        return false;
    };
    let data = &module[producer];
    let holds = |operand: &Value| is_never_negative_zero(module, *operand, patience - 1);
    match data.op {
        Op::Abs
        | Op::Length
        | Op::Distance
        | Op::Step
        | Op::Smoothstep
        | Op::Exp
        | Op::Exp2
        | Op::Fract => true,
        Op::Mul | Op::Dot => data.operands[0] == data.operands[1],
        Op::Convert => module
            .ty(data.operands[0])
            .scalar()
            .is_some_and(Scalar::is_integer),
        // A sum is -0 only if both its terms are, and a difference only if its first is.
        Op::Add => data.operands.iter().any(holds),
        Op::Sub | Op::Extract | Op::Sqrt => holds(&data.operands[0]),
        Op::Min | Op::Max | Op::Clamp | Op::Construct | Op::Swizzle => {
            data.operands.iter().all(holds)
        }
        _ => false,
    }
}

fn integers(module: &mut Module, op: Op, x: Value, y: Value, ty: Type) -> Option<Better> {
    let is_zero = is(module, y, 0.0);
    match op {
        Op::Add | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight if is_zero => same(x),
        Op::Mul | Op::And if is_zero => same(y),
        Op::And | Op::Or if x == y => same(x),
        Op::Sub | Op::Xor | Op::Ne | Op::Lt | Op::Gt if x == y => same(module.zero(ty)),
        Op::Eq | Op::Le | Op::Ge if x == y => same(module.number(ty, 1.0)),
        Op::Mod | Op::Rem if is(module, y, 1.0) => same(module.zero(ty)),
        Op::Sub if is(module, x, 0.0) => instead(Op::Neg, &[y]),
        // `(i + 1) + 2` is `i + 3`.
        Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Min | Op::Max => {
            let [inner, constant] = operands_of(module, x, op)?;
            instead(op, &[inner, compute(module, op, &[constant, y])?])
        }
        // `(c ? 1 : 0) != 0` is `c`. That is what `bool(int(c))` comes to.
        Op::Ne | Op::Eq if is_zero => {
            let [condition, one, zero] = operands_of(module, x, Op::Select)?;
            let is_flag =
                is(module, one, 1.0) && is(module, zero, 0.0) && module.ty(condition) == ty;
            if !is_flag {
                None
            } else if op == Op::Ne {
                same(condition)
            } else {
                instead(Op::Not, &[condition])
            }
        }
        _ => None,
    }
}

fn logic(module: &mut Module, op: Op, x: Value, y: Value, ty: Type) -> Option<Better> {
    match (op, module.as_number(y).map(|truth| truth != 0.0)) {
        (Op::And | Op::Eq, Some(true)) | (Op::Or | Op::Xor | Op::Ne, Some(false)) => same(x),
        (Op::And, Some(false)) | (Op::Or, Some(true)) => same(y),
        (Op::Eq, Some(false)) | (Op::Xor | Op::Ne, Some(true)) => instead(Op::Not, &[x]),
        (Op::And | Op::Or, _) if x == y => same(x),
        (Op::Xor | Op::Ne, _) if x == y => same(module.zero(ty)),
        _ => None,
    }
}

fn select(module: &Module, condition: Value, x: Value, y: Value) -> Option<Better> {
    if x == y || module.is_undefined(y) || is(module, condition, 1.0) {
        return same(x);
    }
    if module.is_undefined(x) || is(module, condition, 0.0) {
        return same(y);
    }
    // A choice between truth values may be a logical operation.
    if module.ty(condition) == module.ty(x) {
        if is(module, x, 0.0) && is(module, y, 1.0) {
            return instead(Op::Not, &[condition]);
        }
        if is(module, y, 0.0) || y == condition {
            return instead(Op::And, &[condition, x]);
        }
        if is(module, x, 1.0) || x == condition {
            return instead(Op::Or, &[condition, y]);
        }
    }
    if let Some([opposite]) = operands_of(module, condition, Op::Not) {
        return instead(Op::Select, &[opposite, y, x]);
    }
    // An inner choice on the same condition goes the same way.
    if let Some([inner_condition, inner, _]) = operands_of(module, x, Op::Select)
        && inner_condition == condition
    {
        return instead(Op::Select, &[condition, inner, y]);
    }
    if let Some([inner_condition, _, inner]) = operands_of(module, y, Op::Select)
        && inner_condition == condition
    {
        return instead(Op::Select, &[condition, x, inner]);
    }
    None
}
