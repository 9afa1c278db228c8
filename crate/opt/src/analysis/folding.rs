//! Constant folding: working out an instruction's result at compile time, but only where that gives
//! what the GPU would.

use shaderscope_ir::{Components, Input, Inst, Module, Op, Scalar, Value};

/// The largest value that an `insert` is folded into. Each store into a large array would otherwise
/// leave a whole new constant behind.
const MOST_COMPONENTS_TO_INSERT: usize = 64;

/// The constant that `inst` gives for these operands, if they are all constants and every GPU
/// agrees on it.
pub fn fold(module: &mut Module, inst: Inst, operands: &[Value]) -> Option<Value> {
    if !module[inst].op.row().exact {
        return None;
    }
    fold_approximately(module, inst, operands)
}

/// As [`fold`], but also for operations that GPUs only approximate.
pub fn fold_approximately(module: &mut Module, inst: Inst, operands: &[Value]) -> Option<Value> {
    let components = evaluate(module, inst, operands)?;
    Some(module.constant(module.ty(module[inst].results[0]), &components))
}

fn evaluate(module: &Module, inst: Inst, operands: &[Value]) -> Option<Components> {
    let data = &module[inst];
    let inputs = module.constant_inputs(operands)?;
    let ty = module.ty(data.result()?);
    if !module.types.is_data(ty) {
        return None;
    }
    if data.op == Op::Insert && module.types.components(ty) > MOST_COMPONENTS_TO_INSERT {
        return None;
    }
    let components = data
        .op
        .evaluate(&module.types, ty, &inputs, data.indices())?;
    let only_moves = matches!(
        data.op,
        Op::Construct | Op::Extract | Op::Insert | Op::Swizzle | Op::Select
    );
    if only_moves {
        return Some(components);
    }
    let result = Input {
        ty,
        components: &components,
    };
    let is_certain = inputs.iter().all(is_ordinary)
        && is_ordinary(&result)
        && is_defined(data.op, &inputs, ty.scalar());
    if is_certain { Some(components) } else { None }
}

fn numbers<'a>(input: &Input<'a>) -> impl Iterator<Item = f64> + use<'a> {
    let scalar = input.ty.scalar().unwrap_or(Scalar::Uint);
    input
        .components
        .iter()
        .map(move |&bits| scalar.decode(bits))
}

/// Whether no component is an infinity, a NaN or a subnormal number. GPUs differ on those.
fn is_ordinary(input: &Input) -> bool {
    let smallest = match input.ty.scalar() {
        Some(Scalar::Half) => Scalar::Half.decode(0x0400),
        Some(Scalar::Float) => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    numbers(input).all(|number| number == 0.0 || (number.is_finite() && number.abs() >= smallest))
}

/// Whether the shading languages define the result for these operands. Where they do not, the
/// author saw whatever the GPU made of it, so it is left to the GPU.
fn is_defined(op: Op, inputs: &[Input], result: Option<Scalar>) -> bool {
    let scalar = inputs[0].ty.scalar().unwrap_or(Scalar::Uint);
    let operand = |index: usize| numbers(&inputs[index]);
    let is_below = |limit: f64| move |number: f64| (0.0..limit).contains(&number);
    match (op, result) {
        (Op::Div | Op::Mod | Op::Rem, _) if scalar.is_integer() => {
            operand(1).all(|divisor| divisor != 0.0)
        }
        (Op::ShiftLeft | Op::ShiftRight, _) => operand(1).all(is_below(scalar.width().into())),
        (Op::ExtractLane | Op::InsertLane, _) => {
            operand(1).all(is_below(inputs[0].components.len() as f64))
        }
        (Op::Clamp, _) => operand(1).zip(operand(2)).all(|(low, high)| low <= high),
        (Op::Round, _) => operand(0).all(|number| number.fract().abs() != 0.5),
        (Op::Convert, Some(to)) if scalar.is_float() && to.is_integer() => {
            let limit = 2f64.powi(to.width() as i32 - i32::from(to.is_signed()));
            if to.is_signed() {
                operand(0).map(f64::abs).all(is_below(limit))
            } else {
                operand(0).all(is_below(limit))
            }
        }
        _ => true,
    }
}
