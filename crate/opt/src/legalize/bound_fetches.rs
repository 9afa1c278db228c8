//! Makes `texelFetch` outside a texture give zero, as WebGL promises. WebGPU may give any texel
//! instead.
//!
//! ```text
//! texelFetch(image, at, 0)
//!   =>    all(lessThan(uvec2(at), size)) ? texelFetch(image, at, 0) : vec4(0)
//! ```
//!
//! A level past the last is left alone: Chromium reads the last one, in WebGL too, and shaders rely
//! on that.
//!
//! Only sources in GL's style rely on the zero. They are known by their origin at the lower left,
//! so this runs before `flip` changes that.

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, InstData, Module, Op, Origin, Role, Scalar, Value, Values};

pub const PASS: Pass = Pass {
    name: "bound-fetches",
    help: "Makes a fetch outside a texture give zero, as in WebGL",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    if module.origin != Origin::LowerLeft {
        return false;
    }
    rewrite(module, |builder, inst| match builder.module[inst].op {
        Op::Fetch => Action::Replace(bounded(builder, &builder.module[inst].clone())),
        _ => Action::Keep,
    })
}

/// Reads a texel, or gives zero where its coordinate is outside the image.
pub(super) fn bounded(builder: &mut Builder, fetch: &InstData) -> Value {
    let mut coordinate = fetch.operands[1];
    let mut size_operands = Values::from([fetch.operands[0]]);
    if let Some(level) = fetch.operand_for(Role::Lod) {
        size_operands.push(level);
    }
    let size = builder.op(Op::ImageSize, &size_operands);
    if let Some(offset) = fetch.operand_for(Role::Offset) {
        coordinate = super::expand::offset_coordinate(builder, coordinate, offset);
    }
    let is_inside = is_below(builder, coordinate, size);
    let texel = builder.detailed(fetch.op, &fetch.operands, fetch.detail.clone());
    or_zero(builder, is_inside, texel)
}

/// A number or a vector where the condition holds, and else zero.
pub(super) fn or_zero(builder: &mut Builder, condition: Value, value: Value) -> Value {
    let ty = builder.ty(value);
    let conditions = builder.splat(condition, ty.lanes().unwrap_or(1));
    let zero = builder.module.zero(ty);
    builder.op(Op::Select, &[conditions, value, zero])
}

/// Whether every lane is from 0 up to its limit. Read as unsigned, a negative number is too large.
pub(super) fn is_below(builder: &mut Builder, value: Value, limit: Value) -> Value {
    let sides = [value, limit].map(|side| builder.convert(side, Scalar::Uint));
    let below = builder.op(Op::Lt, &sides);
    if builder.ty(below).is_vector() {
        builder.op(Op::All, &[below])
    } else {
        below
    }
}
