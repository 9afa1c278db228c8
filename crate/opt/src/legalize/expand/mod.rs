//! Spells out, in operations that WGSL, HLSL and MSL have, those that one lacks or that naga
//! translates wrongly.
//!
//! ```text
//! %nan: bool = is_nan %x    =>    %1: uint = bitcast %x
//!                                 %2: uint = and %1, 0x7fffffffu
//!                                 %nan: bool = gt %2, 0x7f800000u
//! ```

mod aggregates;
pub mod for_webgl;
mod integer_dot;
mod inverse;
mod subgroups;

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::{
    Builder, Detail, Effect, Function, IS_COMPLETE, Inst, InstData, Location, Module, Op, Operand,
    Role, Scalar, Type, Value, Values, spirv,
};

pub const PASS: Pass = Pass {
    name: "expand-operations",
    help: "Spells out the operations that WGSL lacks",
    run,
};

const MAGNITUDE_BITS: u32 = 0x7fff_ffff;
const EXPONENT_BITS: u32 = 0x7f80_0000;
const FRACTION_WIDTH: u32 = 23;
/// The exponent field of the numbers from 0.5 to 1.
const EXPONENT_OF_HALF: u32 = 126;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut demote = None;
    let mut inverses = FxHashMap::default();
    rewrite(module, |builder, inst| {
        let had_undefined = define_operands(builder.module, inst);
        match builder.module[inst].op {
            Op::Demote => {
                let function = *demote.get_or_insert_with(|| add_demote(builder.module));
                make_call(builder.module, inst, function);
            }
            Op::Inverse => {
                let ty = builder.ty(builder.module[inst].operands[0]);
                let function = *inverses
                    .entry(ty)
                    .or_insert_with(|| inverse::add_function(builder.module, ty));
                make_call(builder.module, inst, function);
            }
            Op::Fetch if builder.module[inst].roles().contains(&Role::Offset) => {
                add_offset(builder, inst)
            }
            Op::Opaque if is_non_semantic(builder.module, inst) => return Action::Remove,
            _ => match expand(builder, inst) {
                Some(value) => return Action::Replace(value),
                None if !had_undefined => return Action::Keep,
                None => {}
            },
        }
        Action::Changed
    })
}

/// Makes `inst` a call of `function`, with the operands and the result that it has.
fn make_call(module: &mut Module, inst: Inst, function: Function) {
    module[inst].op = Op::Call;
    module[inst].detail = Detail::Callee(function);
}

/// WGSL has no undefined values, and zero is as good as any.
fn define_operands(module: &mut Module, inst: Inst) -> bool {
    let mut changed = false;
    for index in 0..module[inst].operands.len() {
        let operand = module[inst].operands[index];
        if module.is_undefined(operand) && module.types.is_data(module.ty(operand)) {
            module[inst].operands[index] = module.zero(module.ty(operand));
            changed = true;
        }
    }
    changed
}

fn is_non_semantic(module: &Module, inst: Inst) -> bool {
    let Detail::Opaque(opaque) = &module[inst].detail else {
        return false;
    };
    opaque
        .set
        .is_some_and(|set| module.names[set].starts_with("NonSemantic."))
}

/// Adds a function that stands for `demote`. WGSL's `discard` means just that, but naga makes it
/// only from a terminator. In a function of its own, that terminator lets the caller go on.
fn add_demote(module: &mut Module) -> Function {
    let name = module.names.intern("demote");
    let function = module.add_function(Some(name), Type::VOID, Location::default());
    let body = module[function].body;
    Builder::new(module, body).inst(Op::Discard, &[], Detail::None);
    function
}

/// WGSL's fetch takes no offset, so this adds it to the coordinate.
fn add_offset(builder: &mut Builder, fetch: Inst) {
    let InstData {
        mut operands,
        detail: Detail::Roles(mut roles),
        ..
    } = builder.module[fetch].clone()
    else {
        return;
    };
    let Some(position) = roles.iter().position(|&role| role == Role::Offset) else {
        return;
    };
    let first_with_role = operands.len() - roles.len();
    let offset = operands.remove(first_with_role + position);
    roles.remove(position);
    operands[1] = offset_coordinate(builder, operands[1], offset);
    builder.module[fetch].operands = operands;
    builder.module[fetch].detail = Detail::Roles(roles);
}

/// A texel's coordinate, moved within its layer.
pub fn offset_coordinate(builder: &mut Builder, coordinate: Value, mut offset: Value) -> Value {
    let ty = builder.ty(coordinate);
    if ty.lanes() != builder.ty(offset).lanes() {
        // An array's coordinate has one more lane than the offset.
        let wider = ty.with_scalar(Scalar::Int);
        let layer = builder.module.int(0);
        offset = builder.construct(wider, &[offset, layer]);
    }
    let offset = builder.bitcast(offset, ty);
    builder.op(Op::Add, &[coordinate, offset])
}

/// The value that replaces the instruction's result, or `None` if it can stay.
fn expand(builder: &mut Builder, inst: Inst) -> Option<Value> {
    let data = &builder.module[inst];
    let op = data.op;
    let result = builder.ty(data.result()?);
    match (op, &data.operands[..], &data.detail) {
        (Op::Select, &[condition, accepted, rejected], _) if result.lanes().is_none() => {
            return Some(aggregates::select_by_branch(
                builder, condition, accepted, rejected,
            ));
        }
        (Op::Insert, &[whole, part], Detail::Indices(path))
            if aggregates::passes_large_composite(builder, whole, path) =>
        {
            let path = path.clone();
            return Some(aggregates::insert_by_variable(builder, whole, &path, part));
        }
        (Op::Opaque, ..) => return without_residency(builder, inst),
        (Op::IntegerDot, &[left, right], _) if IS_COMPLETE => {
            return integer_dot::by_lanes(builder, [left, right], result);
        }
        _ if IS_COMPLETE && op.effect() == Effect::Subgroup => {
            return subgroups::expand(builder, inst);
        }
        _ => {}
    }
    let ty = builder.ty(*data.operands.first()?);
    let scalar = ty.scalar()?;
    let is_vector = ty.is_vector();
    Some(match (op, &data.operands[..]) {
        (Op::IsNan, &[x]) => compare_with_infinity(builder, Op::Gt, x),
        (Op::IsInf, &[x]) => compare_with_infinity(builder, Op::Eq, x),
        (Op::Ne, &[x, y]) if scalar == Scalar::Float && x == y => {
            compare_with_infinity(builder, Op::Gt, x)
        }
        // WGSL's `!=` is false for NaN, where GLSL's is true.
        (Op::Ne, &[x, y]) if scalar.is_float() => {
            let equal = builder.op(Op::Eq, &[x, y]);
            builder.op(Op::Not, &[equal])
        }
        // SwiftShader finds equal integer or bool vectors unequal where it has folded a swizzle to
        // make one of them.
        (Op::Eq, &[x, y]) if is_vector && !scalar.is_float() => {
            let differ = builder.op(Op::Ne, &[x, y]);
            builder.op(Op::Not, &[differ])
        }
        (Op::And, &[x, y]) if scalar == Scalar::Bool && is_vector => {
            builder.op(Op::Select, &[x, y, x])
        }
        (Op::Or, &[x, y]) if scalar == Scalar::Bool && is_vector => {
            builder.op(Op::Select, &[x, x, y])
        }
        (Op::Neg, &[x]) if scalar == Scalar::Uint => {
            let zero = builder.module.zero(ty);
            builder.op(Op::Sub, &[zero, x])
        }
        (Op::Mod, &[x, y]) if scalar == Scalar::Int => signed_modulo(builder, x, y),
        // naga's HLSL leaves out the clamp, so the lowest number would come out below -1.
        (Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16, &[word]) => {
            let unpacked = builder.op(op, &[word]);
            let least = builder.module.number(result, -1.0);
            builder.op(Op::Max, &[unpacked, least])
        }
        (Op::MulHigh, &[x, y]) => multiply_high(builder, x, y),
        (Op::Significand, &[x]) => significand(builder, x),
        (Op::Exponent, &[x]) => exponent(builder, x),
        (Op::Clamp, &[x, low, high]) if are_reversed(builder.module, low, high) => {
            let raised = builder.op(Op::Max, &[x, low]);
            builder.op(Op::Min, &[raised, high])
        }
        (Op::OuterProduct, &[column, row]) => {
            let mut columns = Values::new();
            for lane in 0..u32::from(result.shape()?.columns) {
                let factor = builder.extract(row, &[lane]);
                columns.push(builder.op(Op::Scale, &[column, factor]));
            }
            builder.construct(result, &columns)
        }
        (Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract, operands) if !is_vector => {
            let operands = operands.into();
            in_two_lanes(builder, op, operands)
        }
        _ => return None,
    })
}

/// Replaces an opaque instruction on sparse textures. WebGPU has none, so every texel is resident.
/// DXC and Slang ask about that even where the source does not.
fn without_residency(builder: &mut Builder, inst: Inst) -> Option<Value> {
    use spirv::ImageOperands as Flags;
    let InstData {
        operands,
        results,
        detail: Detail::Opaque(opaque),
        ..
    } = builder.module[inst].clone()
    else {
        return None;
    };
    match opaque.opcode {
        spirv::Op::ImageSparseTexelsResident => Some(builder.module.bool(true)),
        spirv::Op::ImageSparseFetch => {
            let mask = match opaque.operands.get(2) {
                Some(&Operand::Literal(mask)) => Flags::from_bits_retain(mask),
                _ => Flags::NONE,
            };
            let flags = [
                (Flags::LOD, Role::Lod),
                (Flags::CONST_OFFSET | Flags::OFFSET, Role::Offset),
                (Flags::SAMPLE, Role::Sample),
            ];
            let roles = flags
                .into_iter()
                .filter(|&(flag, _)| mask.intersects(flag))
                .map(|(_, role)| role)
                .collect();
            let pair = builder.ty(results[0]);
            let code = builder.module.types.part(pair, 0)?;
            let texel = builder.module.types.part(pair, 1)?;
            let fetch = builder.module.insts.push(InstData::new(
                Op::Fetch,
                &operands,
                Detail::Roles(roles),
                builder.location,
            ));
            // No rule of the IR has checked an opaque instruction's operands.
            if builder.module.result_type(fetch).ok()? != texel {
                return None;
            }
            add_offset(builder, fetch);
            builder.append(fetch);
            let parts = [
                builder.module.zero(code),
                builder.module.add_result(fetch, texel),
            ];
            Some(builder.construct(pair, &parts))
        }
        _ => None,
    }
}

/// An operation on a value and a number in each of its lanes.
fn with_number(builder: &mut Builder, op: Op, value: Value, number: u32) -> Value {
    let number = builder.module.number(builder.ty(value), number.into());
    builder.op(op, &[value, number])
}

fn bits_of(builder: &mut Builder, value: Value) -> Value {
    builder.bitcast(value, builder.ty(value).with_scalar(Scalar::Uint))
}

/// Compares bits, since WGSL may assume that no float is NaN or infinite.
fn compare_with_infinity(builder: &mut Builder, comparison: Op, x: Value) -> Value {
    let bits = bits_of(builder, x);
    let magnitude = with_number(builder, Op::And, bits, MAGNITUDE_BITS);
    with_number(builder, comparison, magnitude, EXPONENT_BITS)
}

/// The remainder, moved by one divisor where its sign is not the divisor's.
fn signed_modulo(builder: &mut Builder, x: Value, y: Value) -> Value {
    let rest = builder.op(Op::Rem, &[x, y]);
    let is_positive = builder
        .module
        .as_number(y)
        .is_some_and(|divisor| divisor > 0.0);
    let signs = if is_positive {
        rest
    } else {
        builder.op(Op::Xor, &[rest, y])
    };
    let signs_differ = with_number(builder, Op::Lt, signs, 0);
    let moved = builder.op(Op::Add, &[rest, y]);
    let adjusted = builder.op(Op::Select, &[signs_differ, moved, rest]);
    if is_positive {
        return adjusted;
    }
    let divides = with_number(builder, Op::Eq, rest, 0);
    builder.op(Op::Select, &[divides, rest, adjusted])
}

/// Long multiplication in 16-bit digits, none of whose sums can overflow.
fn multiply_high(builder: &mut Builder, x: Value, y: Value) -> Value {
    let digits = |builder: &mut Builder, value| {
        let bits = bits_of(builder, value);
        (
            with_number(builder, Op::ShiftRight, bits, 16),
            with_number(builder, Op::And, bits, 0xffff),
        )
    };
    let product_plus = |builder: &mut Builder, a, b, carry| {
        let product = builder.op(Op::Mul, &[a, b]);
        builder.op(Op::Add, &[product, carry])
    };
    let (x_high, x_low) = digits(builder, x);
    let (y_high, y_low) = digits(builder, y);
    let low = builder.op(Op::Mul, &[x_low, y_low]);
    let low_carry = with_number(builder, Op::ShiftRight, low, 16);
    let first = product_plus(builder, x_high, y_low, low_carry);
    let (first_carry, first_digit) = digits(builder, first);
    let second = product_plus(builder, x_low, y_high, first_digit);
    let second_carry = with_number(builder, Op::ShiftRight, second, 16);
    let high = product_plus(builder, x_high, y_high, first_carry);
    let high = builder.op(Op::Add, &[high, second_carry]);
    let mut high = builder.bitcast(high, builder.ty(x));
    if builder.ty(x).scalar() == Some(Scalar::Int) {
        // Read as unsigned, a negative factor is 2^32 too large, which adds the other factor to the
        // high word.
        for (factor, other) in [(x, y), (y, x)] {
            let sign = with_number(builder, Op::ShiftRight, factor, 31);
            let excess = builder.op(Op::And, &[sign, other]);
            high = builder.op(Op::Sub, &[high, excess]);
        }
    }
    high
}

/// The exponent field, and whether it is zero. GPUs may flush such tiny numbers, so they count as
/// zero.
fn exponent_field(builder: &mut Builder, bits: Value) -> (Value, Value) {
    let field = with_number(builder, Op::And, bits, EXPONENT_BITS);
    (field, with_number(builder, Op::Eq, field, 0))
}

fn significand(builder: &mut Builder, x: Value) -> Value {
    let bits = bits_of(builder, x);
    let (_, is_zero) = exponent_field(builder, bits);
    let sign_and_fraction = with_number(builder, Op::And, bits, !EXPONENT_BITS);
    let scaled = with_number(
        builder,
        Op::Or,
        sign_and_fraction,
        EXPONENT_OF_HALF << FRACTION_WIDTH,
    );
    let scaled = builder.bitcast(scaled, builder.ty(x));
    builder.op(Op::Select, &[is_zero, x, scaled])
}

fn exponent(builder: &mut Builder, x: Value) -> Value {
    let bits = bits_of(builder, x);
    let ty = builder.ty(x).with_scalar(Scalar::Int);
    let (field, is_zero) = exponent_field(builder, bits);
    let biased = with_number(builder, Op::ShiftRight, field, FRACTION_WIDTH);
    let biased = builder.bitcast(biased, ty);
    let exponent = with_number(builder, Op::Sub, biased, EXPONENT_OF_HALF);
    let zero = builder.module.zero(ty);
    builder.op(Op::Select, &[is_zero, zero, exponent])
}

/// Whether the bounds of a `clamp` are constants, with the low one above the high one in some lane.
fn are_reversed(module: &Module, low: Value, high: Value) -> bool {
    let (Some(lows), Some(highs), Some(scalar)) = (
        module.as_constant(low),
        module.as_constant(high),
        module.ty(low).scalar(),
    ) else {
        return false;
    };
    lows.iter()
        .zip(highs)
        .any(|(&low, &high)| scalar.decode(low) > scalar.decode(high))
}

/// WGSL has these operations for vectors only. A second lane of zero changes no length and no
/// angle.
fn in_two_lanes(builder: &mut Builder, op: Op, mut operands: Values) -> Value {
    let directions = if op == Op::Refract { 2 } else { operands.len() };
    for (index, direction) in operands[..directions].iter_mut().enumerate() {
        // The second lanes multiply to -0. Adding that to a dot product changes nothing, not even
        // the sign of a zero.
        let zero = builder.module.float(if index == 1 { -0.0 } else { 0.0 });
        *direction = builder.construct(Type::VEC2, &[*direction, zero]);
    }
    let vector = builder.op(op, &operands);
    builder.extract(vector, &[0])
}
