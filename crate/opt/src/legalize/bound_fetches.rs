//! Makes `texelFetch` outside a texture give zero, as WebGL promises. WebGPU may give any texel instead.
//!
//! ```text
//! texelFetch(image, at, 0)    =>    all(lessThan(uvec2(at), size)) ? texelFetch(image, at, 0) : vec4(0)
//! ```
//!
//! A level past the last is left alone: Chromium reads the last one, in WebGL too, and shaders rely on that.
//!
//! Only sources in GL's style rely on it, so this runs before `flip` forgets which those are.

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::*;

pub const PASS: Pass = Pass {
    name: "bound-fetches",
    help: "Makes a fetch outside a texture give zero, as in WebGL",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    module.origin == Origin::LowerLeft
        && rewrite(module, |builder, inst| match builder.module[inst].op {
            Op::Fetch => Action::Replace(bounded(builder, &builder.module[inst].clone())),
            _ => Action::Keep,
        })
}

fn bounded(builder: &mut Builder, fetch: &InstData) -> Value {
    let (image, mut coordinate, level) = (
        fetch.operands[0],
        fetch.operands[1],
        fetch.operand_for(Role::Lod),
    );
    let size_operands: Values = [image].into_iter().chain(level).collect();
    let size = builder.op(Op::ImageSize, &size_operands);
    if let Some(offset) = fetch.operand_for(Role::Offset) {
        coordinate = super::expand::offset_coordinate(builder, coordinate, offset);
    }
    let is_inside = is_below(builder, coordinate, size);
    let texel = builder.detailed(Op::Fetch, &fetch.operands, fetch.detail.clone());
    let (is_inside, zero) = (
        builder.splat(is_inside, 4),
        builder.module.zero(builder.ty(texel)),
    );
    builder.op(Op::Select, &[is_inside, texel, zero])
}

/// Whether every lane is from 0 up to its limit. Read as unsigned, a negative number is too large.
fn is_below(builder: &mut Builder, value: Value, limit: Value) -> Value {
    let sides = [value, limit].map(|side| builder.convert(side, Scalar::Uint));
    let below = builder.op(Op::Lt, &sides);
    if builder.ty(below).is_vector() {
        builder.op(Op::All, &[below])
    } else {
        below
    }
}
