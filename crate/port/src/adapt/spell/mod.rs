//! Rewrites each operator, constructor and built-in call until the target has it.
//!
//! A rule looks at one expression, and may give another for it. That is looked at in turn, so a
//! rule can use what other rules provide. The helpers that rules add are spelled in the same way.

mod calls;
mod constructors;
mod operators;
mod textures;

use crate::program::{Expression, Kind, Program};
use crate::{Language, Options, library};

/// A chain of `?:` with this many conditions reads better as `else if` than as `select`.
const LONG_CHAIN: usize = 3;

pub fn run(program: &mut Program, _: &Options) {
    let mut next = 0;
    while let Some(&item) = program.items.get(next) {
        program.rewrite_item(item, &mut |program, root, _| {
            if program.to == Language::Wgsl {
                use_select(program, root, false);
            }
            spell(program, root);
        });
        next += 1;
    }
}

fn spell(program: &mut Program, expression: &mut Expression) {
    for operand in &mut expression.operands {
        spell(program, operand);
    }
    let other = match expression.kind {
        Kind::Zero => constructors::zero(program, expression.ty),
        Kind::Construct => constructors::construct(program, expression),
        Kind::Unary(operator) => operators::unary(program, operator, expression),
        Kind::Binary(operator) => operators::binary_operator(program, operator, expression),
        Kind::Assign(Some(operator), form) => {
            operators::compound(program, operator, form, expression)
        }
        Kind::Index => operators::index_of_swizzle(program, expression),
        Kind::Length => Some(calls::length(program, expression.operands[0].clone())),
        Kind::BuiltIn(row) => Some(calls::call(program, row, expression.take())),
        Kind::Texture(..) => Some(textures::lookup(program, expression.take())),
        _ => None,
    };
    if let Some(other) = other {
        expression.replace(other);
        spell(program, expression);
    }
}

/// WGSL's `select` computes both sides, so it stands for `?:` only where that is harmless and
/// cheap. The others become `if` statements later.
fn use_select(program: &Program, expression: &mut Expression, is_in_long_chain: bool) {
    let is_conditional = |each: &&Expression| each.kind == Kind::Conditional;
    let chain = std::iter::successors(Some(&*expression), |each| each.operands.get(2))
        .take_while(is_conditional);
    let is_long =
        is_conditional(&&*expression) && (is_in_long_chain || chain.count() >= LONG_CHAIN);
    if is_conditional(&&*expression)
        && !is_long
        && !expression.is_matrix()
        && expression.shape().is_some()
    {
        let is_cheap = |side: &Expression| {
            let effects = program.effects(side);
            !effects.changes_anything() && !effects.loops
        };
        if expression.operands[1..].iter().all(is_cheap) {
            let operands = ["which", "yes", "no"]
                .into_iter()
                .zip(std::mem::take(&mut expression.operands));
            expression.replace(library::spelled_plainly(
                "select(no, yes, which)",
                operands.collect(),
                expression.ty,
            ));
        }
    }
    for (position, operand) in expression.operands.iter_mut().enumerate() {
        use_select(program, operand, is_long && position == 2);
    }
}

/// `T(a, b, c)`, with what `part` gives for each position.
fn construction(count: u8, part: impl Fn(u8) -> String) -> String {
    let parts: Vec<String> = (0..count).map(part).collect();
    format!("T({})", parts.join(", "))
}

fn letter(lane: u8) -> &'static str {
    &"xyzw"[lane.into()..][..1]
}
