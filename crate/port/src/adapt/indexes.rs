//! Clamps the indexes that the source's language clamps, where the target would read past the end.
//!
//! ```text
//! palette[int(4.0 * t)]    =>    palette[clamp(int(4.0 * t), 0, 3)]
//! ```
//!
//! It spares those that are plainly in range, such as the counter of a loop.

use super::ranges::Ranges;
use crate::program::{Kind, Program, number};
use crate::{Language, Options, library};
use shaderscope_ir::Scalar;

pub fn run(program: &mut Program, _: &Options) {
    if !program.semantics.clamps_indexes || !matches!(program.to, Language::Hlsl | Language::Msl) {
        return;
    }
    let ranges = Ranges::find(program);
    program.rewrite(|program, part| {
        let (Kind::Index, [whole, index]) = (&part.kind, &mut part.operands[..]) else {
            return;
        };
        let Some(length) = program
            .types
            .indexed(whole.ty)
            .and_then(|(_, length)| length.known())
        else {
            return;
        };
        let last = f64::from(length - 1);
        let [low, high] = ranges.of(index);
        if low < 0.0 || high > last {
            let (ty, span) = (index.ty, index.span);
            let [first, last] =
                [0.0, last].map(|bound| number(index.scalar().unwrap_or(Scalar::Int), bound));
            *index = library::call("clamp", vec![index.take(), first, last], ty).at(span);
        }
    });
}
