//! `integer_dot` as products and sums, since naga reads none of SPIR-V's instructions for it.

use shaderscope_ir::{Builder, Op, Type, Value};

pub fn by_lanes(builder: &mut Builder, operands: [Value; 2], result: Type) -> Option<Value> {
    let count = match builder.ty(operands[0]).lanes()? {
        1 => 4,
        lanes => lanes,
    };
    let mut sum = None;
    for index in 0..count.into() {
        let factors = operands.map(|operand| {
            let lane = lane_of(builder, operand, index);
            builder.bitcast(lane, result)
        });
        let product = builder.op(Op::Mul, &factors);
        sum = Some(match sum {
            Some(sum) => builder.op(Op::Add, &[sum, product]),
            None => product,
        });
    }
    sum
}

/// A lane of a vector, or a byte of a word.
fn lane_of(builder: &mut Builder, operand: Value, index: u32) -> Value {
    if builder.ty(operand).is_vector() {
        return builder.extract(operand, &[index]);
    }
    let [offset, bits] = [8 * index, 8].map(|number| builder.module.uint(number));
    builder.op(Op::BitFieldExtract, &[operand, offset, bits])
}
