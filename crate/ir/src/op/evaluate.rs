//! Evaluators that move components about, convert them, or work on their bits.

use super::batch::{Batch, each, unary};
use crate::{Bits, Scalar};

pub fn convert(batch: &Batch, out: &mut [Bits]) {
    // Rust's casts from floats saturate, as most GPUs' do. The lint sees the casts of a type to
    // itself.
    #[allow(clippy::unnecessary_cast)]
    let to_result: super::Evaluator = match batch.result.scalar() {
        Some(Scalar::Int) => each!(unary, number: |x| x as i32),
        Some(Scalar::Uint) => each!(unary, number: |x| x as u32),
        Some(Scalar::Int64) => each!(unary, number: |x| x as i64),
        Some(Scalar::Uint64) => each!(unary, number: |x| x as u64),
        Some(Scalar::Double) => each!(unary, number: |x| x as f64),
        _ => each!(unary, number: |x| x as f32),
    };
    to_result(batch, out);
}

/// Where the widths differ, the earlier lane holds the lower bits.
pub fn bitcast(batch: &Batch, out: &mut [Bits]) {
    let components = batch.inputs[0].components;
    if out.len() == components.len() {
        out.copy_from_slice(components);
        return;
    }
    let from = batch.shape(0).scalar.width() as usize;
    let to = batch.result.scalar().map_or(32, Scalar::width) as usize;
    for (lane, slots) in out.chunks_mut(batch.width).enumerate() {
        for (invocation, slot) in slots.iter_mut().enumerate() {
            // Eight bits at a time, as no scalar is narrower.
            *slot = 0;
            for bit in (0..to).step_by(8) {
                let position = lane * to + bit;
                let source = batch.component(0, position / from)[invocation];
                *slot |= (source >> (position % from) & 0xff) << bit;
            }
        }
    }
}

pub fn select(batch: &Batch, out: &mut [Bits]) {
    let conditions = batch.inputs[0].components;
    // One condition may serve every lane, so the choices are taken in runs as long as it is.
    let run = conditions.len();
    let when_true = batch.inputs[1].components.chunks(run);
    let when_false = batch.inputs[2].components.chunks(run);
    for (slots, (when_true, when_false)) in out.chunks_mut(run).zip(when_true.zip(when_false)) {
        let choices = when_true.iter().zip(when_false);
        for ((slot, &condition), (&x, &y)) in slots.iter_mut().zip(conditions).zip(choices) {
            *slot = if condition != 0 { x } else { y };
        }
    }
}

pub fn any(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        [batch.gather::<bool, 4>(0, invocation).contains(&true)]
    });
}

pub fn all(batch: &Batch, out: &mut [Bits]) {
    let lanes = batch.shape(0).components();
    batch.scatter(out, |invocation| {
        [!batch.gather::<bool, 4>(0, invocation)[..lanes].contains(&false)]
    });
}

pub fn construct(batch: &Batch, mut out: &mut [Bits]) {
    for part in batch.inputs {
        let (slots, rest) = out.split_at_mut(part.components.len());
        slots.copy_from_slice(part.components);
        out = rest;
    }
}

/// Where the part that the instruction's indices lead to starts, in the first operand's components.
fn start_of_part(batch: &Batch) -> usize {
    let part = batch.types.part_at(batch.inputs[0].ty, batch.indices);
    part.map_or(0, |(_, offset)| offset * batch.width)
}

pub fn extract(batch: &Batch, out: &mut [Bits]) {
    out.copy_from_slice(&batch.inputs[0].components[start_of_part(batch)..][..out.len()]);
}

pub fn insert(batch: &Batch, out: &mut [Bits]) {
    let part = batch.inputs[1].components;
    out.copy_from_slice(batch.inputs[0].components);
    out[start_of_part(batch)..][..part.len()].copy_from_slice(part);
}

pub fn swizzle(batch: &Batch, out: &mut [Bits]) {
    let first_lanes = batch.shape(0).components();
    for (slots, &lane) in out.chunks_mut(batch.width).zip(batch.indices) {
        slots.copy_from_slice(match (lane as usize).checked_sub(first_lanes) {
            Some(lane) => batch.component(1, lane),
            None => batch.component(0, lane as usize),
        });
    }
}

/// The index in the second operand, clamped to the lanes of the first.
fn chosen_lane(batch: &Batch, invocation: usize) -> usize {
    let bits = batch.component(1, 0)[invocation];
    let lane = batch.shape(1).scalar.decode(bits);
    (lane as usize).min(batch.shape(0).components() - 1)
}

pub fn extract_lane(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        [batch.gather::<Bits, 4>(0, invocation)[chosen_lane(batch, invocation)]]
    });
}

pub fn insert_lane(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        let mut lanes = batch.gather::<Bits, 4>(0, invocation);
        lanes[chosen_lane(batch, invocation)] = batch.component(2, 0)[invocation];
        lanes
    });
}

/// The offset and the count of a bit field, from the last two operands, kept within a word.
fn bit_field(batch: &Batch, invocation: usize) -> (u32, u32) {
    let last = batch.inputs.len() - 1;
    let offset = batch.component(last - 1, 0)[invocation].min(32);
    let count = batch.component(last, 0)[invocation];
    (offset as u32, count.min(32 - offset) as u32)
}

pub fn bit_field_extract(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        let (offset, count) = bit_field(batch, invocation);
        let field_of = |word: Bits| {
            if count == 0 {
                return 0;
            }
            // Moving the field to the top and back down fills in with its sign, or with zeros.
            let at_top = word << (64 - offset - count);
            if batch.shape(0).scalar.is_signed() {
                (at_top as i64 >> (64 - count)) as u32
            } else {
                (at_top >> (64 - count)) as u32
            }
        };
        batch.gather::<Bits, 4>(0, invocation).map(field_of)
    });
}

pub fn bit_field_insert(batch: &Batch, out: &mut [Bits]) {
    batch.scatter::<Bits, 4>(out, |invocation| {
        let (offset, count) = bit_field(batch, invocation);
        let mask = ((1 << count) - 1) << offset;
        let base = batch.gather::<Bits, 4>(0, invocation);
        let field = batch.gather::<Bits, 4>(1, invocation);
        std::array::from_fn(|lane| (base[lane] & !mask) | ((field[lane] << offset) & mask))
    });
}

/// GLSL's `smoothstep`, by its defining formula, which also gives reversed edges their usual
/// meaning.
pub fn smoothstep<T: super::geometry::Real>(low: T, high: T, x: T) -> T {
    let t = ((x - low) / (high - low))
        .max(T::from(0.0))
        .min(T::from(1.0));
    t * t * (T::from(3.0) - T::from(2.0) * t)
}

/// The lanes of an operand of `integer_dot`. A word stands for its four bytes.
fn dot_lanes(batch: &Batch, operand: usize, invocation: usize) -> [i128; 4] {
    let shape = batch.shape(operand);
    let mut lanes = batch.gather::<Bits, 4>(operand, invocation);
    let mut scalar = shape.scalar;
    if shape.is_scalar() {
        lanes = (lanes[0] as u32).to_le_bytes().map(Bits::from);
        scalar = Scalar::integer(8, scalar.is_signed());
    }
    lanes.map(|bits| whole_number(scalar, bits))
}

fn whole_number(scalar: Scalar, bits: Bits) -> i128 {
    let spare = 128 - scalar.width();
    if scalar.is_signed() {
        i128::from(bits) << spare >> spare
    } else {
        bits.into()
    }
}

pub fn integer_dot(batch: &Batch, out: &mut [Bits]) {
    let scalar = batch.result.scalar().unwrap_or(Scalar::Uint);
    let all_ones = Bits::MAX >> (64 - scalar.width());
    let highest = i128::from(all_ones >> u32::from(scalar.is_signed()));
    let lowest = highest - i128::from(all_ones);
    batch.scatter(out, |invocation| {
        let [left, right] = [0, 1].map(|operand| dot_lanes(batch, operand, invocation));
        let mut sum = 0i128;
        for (x, y) in left.into_iter().zip(right) {
            sum = sum.wrapping_add(x.wrapping_mul(y));
        }
        if batch.inputs.len() == 3 {
            let start = whole_number(scalar, batch.component(2, 0)[invocation]);
            sum = sum.saturating_add(start).clamp(lowest, highest);
        }
        [sum as Bits & all_ones]
    });
}
