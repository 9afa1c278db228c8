//! The intrinsics that work on an integer's bits. SPIR-V counts and reverses bits only in 32-bit
//! words, so a narrower integer is widened, and a wider one is taken as two words.

use super::formula::{joined, lanes, with_number};
use shaderscope_ir::{Builder, Op, Scalar, Type, Value, Values};
use shaderscope_tree::intrinsic::Intrinsic;

/// What stands in for an operation on words, for integers of 16 or 64 bits.
pub fn for_other_widths(op: Op) -> Option<Intrinsic> {
    Some(Intrinsic::Formula(match op {
        Op::BitCount => count,
        Op::LowestBit => lowest,
        Op::HighestBit => highest,
        Op::BitReverse => reverse,
        _ => return None,
    }))
}

/// The low word, filled up with zeros, and the high one if there is one.
fn words(builder: &mut Builder, value: Value) -> (Value, Option<Value>) {
    let width = builder.ty(value).scalar().map_or(32, Scalar::width);
    let unsigned = builder.convert(value, Scalar::integer(width, false));
    let low = builder.convert(unsigned, Scalar::Uint);
    if width < 64 {
        return (low, None);
    }
    let high = with_number(builder, Op::ShiftRight, unsigned, 32.0);
    (low, Some(builder.convert(high, Scalar::Uint)))
}

fn count(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let (low, high) = words(builder, arguments[0]);
    let mut sum = builder.op(Op::BitCount, &[low]);
    if let Some(high) = high {
        let more = builder.op(Op::BitCount, &[high]);
        sum = builder.op(Op::Add, &[sum, more]);
    }
    [sum].into()
}

/// The position of a bit of the high word. "None" is all ones, and stays so.
fn in_high_word(builder: &mut Builder, op: Op, high: Value) -> Value {
    let position = builder.op(op, &[high]);
    with_number(builder, Op::Or, position, 32.0)
}

fn lowest(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let (low, high) = words(builder, arguments[0]);
    let mut position = builder.op(Op::LowestBit, &[low]);
    if let Some(high) = high {
        let later = in_high_word(builder, Op::LowestBit, high);
        position = builder.op(Op::Min, &[position, later]);
    }
    [position].into()
}

fn highest(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let mut value = arguments[0];
    if builder.ty(value).scalar().is_some_and(Scalar::is_signed) {
        // In a negative number it is the highest zero that counts.
        let flipped = builder.op(Op::Not, &[value]);
        value = builder.op(Op::Max, &[value, flipped]);
    }
    let (low, high) = words(builder, value);
    let mut position = builder.op(Op::HighestBit, &[low]);
    if let Some(high) = high {
        let has_high = with_number(builder, Op::Ne, high, 0.0);
        let later = in_high_word(builder, Op::HighestBit, high);
        position = builder.op(Op::Select, &[has_high, later, position]);
    }
    [position].into()
}

fn reverse(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let (low, high) = words(builder, arguments[0]);
    let low = builder.op(Op::BitReverse, &[low]);
    let reversed = match high {
        None => with_number(builder, Op::ShiftRight, low, 16.0),
        Some(high) => {
            let high = builder.op(Op::BitReverse, &[high]);
            let [top, bottom] = [low, high].map(|word| builder.convert(word, Scalar::Uint64));
            let top = with_number(builder, Op::ShiftLeft, top, 32.0);
            builder.op(Op::Or, &[top, bottom])
        }
    };
    [builder.convert(reversed, result.scalar().unwrap_or(Scalar::Uint))].into()
}

/// Adds 64-bit numbers that are each a low lane and a high one.
pub fn add_pairs(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let sum = builder.op(Op::Add, arguments);
    let wrapped = builder.op(Op::Lt, &[sum, arguments[0]]);
    let wrapped = builder.convert(wrapped, Scalar::Uint);
    let zero = builder.module.uint(0);
    let mut carries = Values::new();
    for pair in lanes(builder, wrapped).chunks(2) {
        carries.extend([zero, pair[0]]);
    }
    let carries = joined(builder, result, carries)[0];
    [builder.op(Op::Add, &[sum, carries])].into()
}

fn bytes(builder: &mut Builder, words: Value) -> Vec<Value> {
    let mut bytes = Vec::new();
    for word in lanes(builder, words) {
        for offset in [0.0, 8.0, 16.0, 24.0] {
            let moved = with_number(builder, Op::ShiftRight, word, offset);
            bytes.push(with_number(builder, Op::And, moved, 255.0));
        }
    }
    bytes
}

/// `msad4`: slides four bytes along eight, and adds up their differences at each of four places. A
/// zero among the four counts for nothing.
pub fn masked_differences(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let [reference, source] = [0, 1].map(|position| bytes(builder, arguments[position]));
    let mut sums = lanes(builder, arguments[2]);
    for (place, sum) in sums.iter_mut().enumerate() {
        for (&wanted, &found) in reference.iter().zip(&source[place..]) {
            let ends = [Op::Max, Op::Min].map(|op| builder.op(op, &[wanted, found]));
            let difference = builder.op(Op::Sub, &ends);
            let is_masked = with_number(builder, Op::Eq, wanted, 0.0);
            let counted = builder.op(Op::Select, &[is_masked, wanted, difference]);
            *sum = builder.op(Op::Add, &[*sum, counted]);
        }
    }
    joined(builder, result, sums)
}
