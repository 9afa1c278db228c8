//! Lookups in SkSL.

use super::{Lookup, first_lanes};
use crate::library::{self, spelled};
use crate::program::{Expression, Program, Spelled, StatementKind, binary, convert, index, number};
use shaderscope_ir::Scalar;
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::{Length, Type};
use shaderscope_tree::{BinaryOperator, Direction};

impl Lookup {
    /// A child is evaluated at a position in texels. It has no levels, and does not tell its size.
    pub(super) fn in_sksl(&mut self, program: &mut Program) -> Option<Expression> {
        let vec2 = Type::vector(Scalar::Float, 2);
        let child = self.take("t").filter(|_| !self.has("offset"))?;
        let name = program.variables[child.variable()?].name.clone();
        let channel = name
            .strip_prefix("iChannel")
            .and_then(|digit| digit.parse::<u8>().ok())
            .filter(|_| program.is_shadertoy);
        let mut size = || match channel {
            Some(channel) => {
                let ty = program
                    .types
                    .array(Type::vector(Scalar::Float, 3), Length::Fixed(4));
                let sizes = program.uniform("iChannelResolution", ty);
                first_lanes(
                    index(program, sizes, number(Scalar::Int, channel.into())),
                    2,
                )
            }
            None => program.uniform(&format!("{name}Size"), vec2),
        };
        let position = match self.access {
            ImageAccess::Size => return Some(size()),
            ImageAccess::Fetch => binary(
                BinaryOperator::Add,
                convert(self.take("at")?, Scalar::Float),
                number(Scalar::Float, 0.5),
            ),
            ImageAccess::Sample if channel.is_some() => {
                let size = size();
                return Some(sample_repeating(
                    program,
                    &name,
                    child,
                    size,
                    self.take("at")?,
                ));
            }
            ImageAccess::Sample => binary(BinaryOperator::Multiply, self.take("at")?, size()),
            _ => return None,
        };
        Some(library::call("eval", vec![child, position], self.texel()))
    }
}

/// Shadertoy's textures repeat, whatever tile mode the host gives the child.
fn sample_repeating(
    program: &mut Program,
    name: &str,
    child: Expression,
    size: Expression,
    uv: Expression,
) -> Expression {
    let steps = [
        ("size", "given"),
        ("at", "uv * size - 0.5"),
        ("low", "mod(floor(at), size) + 0.5"),
        ("high", "mod(floor(at) + 1.0, size) + 0.5"),
        (
            "below",
            "mix(child.eval(low), child.eval(float2(high.x, low.y)), fract(at.x))",
        ),
        (
            "above",
            "mix(child.eval(float2(low.x, high.y)), child.eval(high), fract(at.x))",
        ),
    ];
    let (vec2, vec4) = (uv.ty, Type::vector(Scalar::Float, 4));
    let about = "Filters as a texture that repeats. With `TileMode.Repeat` on the child, one `eval` is enough.";
    let helper = (&*format!("sample_{name}"), about);
    program.call_helper(
        helper,
        &[("uv", Direction::In)],
        vec![uv],
        vec4,
        |program, mut given| {
            let mut known = vec![("child", child), ("given", size), ("uv", given.remove(0))];
            let mut body = Vec::new();
            for (name, template) in steps {
                let ty = if template.starts_with("mix") {
                    vec4
                } else {
                    vec2
                };
                let local = program.add_local(name, ty);
                body.push(
                    StatementKind::Declare(
                        local,
                        Some(spelled(template, known.clone(), ty, Spelled::default())),
                    )
                    .made(),
                );
                known.push((name, program.name(local)));
            }
            let mixed = spelled(
                "mix(below, above, fract(at.y))",
                known,
                vec4,
                Spelled::default(),
            );
            body.push(StatementKind::Return(Some(mixed)).made());
            body
        },
    )
}
