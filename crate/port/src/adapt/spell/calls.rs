//! Calls of the library's functions: by the target's spelling, or else by a formula.

use super::constructors::cells;
use super::{construction, letter};
use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::adapt::is_constant;
use crate::library::formula::{Formula, Inlining};
use crate::library::{self, Effect, Row, Spelling, spelled, spelled_plainly};
use crate::program::{Expression, Program, Spelled, StatementKind, convert, sequence, splat};
use shaderscope_ir::{Diagnostic, Scalar};
use shaderscope_tree::types::Type;

pub fn call(program: &mut Program, row: &'static Row, mut call: Expression) -> Expression {
    let (to, name) = (program.to, row.name());
    let arguments = &call.operands;
    if to == Wgsl
        && name == "clamp"
        && call.is_vector()
        && call.is_float()
        && is_unit_range(&arguments[1..])
    {
        return library::call("saturate", vec![call.operands.remove(0)], call.ty);
    }
    // GLSL ES 3.00 chooses only between floats.
    let is_spelled = !(name == "select" && to == Glsl && !call.is_float());
    if let Some(spelling) = row.spelling(to).filter(|_| is_spelled) {
        return by_spelling(program, row, &spelling, call);
    }
    let barrier = |name| library::call(name, Vec::new(), Type::Void);
    match (name, to) {
        (_, Sksl) if row.effect == Effect::Barrier => {}
        // Where a barrier cannot be had without waiting, the one that waits orders memory too.
        ("groupMemoryBarrier", _) => return Expression::zero(Type::Void),
        ("memoryBarrier", _) => return barrier("storageBarrier"),
        ("storageBarrier" | "textureBarrier", _) => {
            return sequence(vec![barrier("memoryBarrier")], barrier("workgroupBarrier"));
        }
        ("matrixCompMult", Hlsl) => {
            return spelled_plainly(
                "a * b",
                ["a", "b"].into_iter().zip(call.operands).collect(),
                call.ty,
            );
        }
        _ => {}
    }
    let made = formula_for_shape(row, &call);
    let text = made.as_deref().unwrap_or(row.formula);
    if text.is_empty() {
        let advice = match row.effect {
            Effect::Derivative => {
                "a runtime effect cannot see its neighbours: take the width of a pixel from the resolution"
            }
            _ => "compute it in another way",
        };
        program.refuse(call.span, &format!("`{name}`"), advice);
        return Expression::zero(call.ty);
    }
    let lacks = format!("{} has no `{name}` for these types.", to.name());
    let formula = Formula {
        signature: row.signature,
        text,
        about: if row.about.is_empty() {
            &lacks
        } else {
            row.about
        },
        inlining: if row.about.is_empty() {
            Inlining::Once
        } else {
            Inlining::Never
        },
    };
    formula.apply(program, call.operands, call.ty, call.span)
}

fn is_unit_range(bounds: &[Expression]) -> bool {
    let is_written = |bound: &Expression| bound.is_number();
    bounds.iter().all(is_written)
        && bounds[0].is_always(|low| low == 0.0)
        && bounds[1].is_always(|high| high == 1.0)
}

/// The formulas that have a term for each lane or each column.
fn formula_for_shape(row: &Row, call: &Expression) -> Option<String> {
    let shape = call.shape()?;
    Some(match row.name() {
        "select" => construction(shape.rows, |lane| {
            format!("which.{0} ? yes.{0} : no.{0}", letter(lane))
        }),
        "f32tof16" if call.is_vector() => {
            construction(shape.rows, |lane| format!("f32tof16(x.{})", letter(lane)))
        }
        "f16tof32" if call.is_vector() => construction(shape.rows, |lane| {
            format!("f16tof32(bits.{})", letter(lane))
        }),
        "matrixCompMult" => {
            construction(shape.columns, |column| format!("a[{column}] * b[{column}]"))
        }
        "outerProduct" => construction(shape.columns, |column| {
            format!("column * row.{}", letter(column))
        }),
        "transpose" => cells(shape, |column, row| format!("m[{row}].{}", letter(column))),
        "dot" if call.operands[0].is_vector() => {
            let terms: Vec<_> = (0..call.operands[0].lanes())
                .map(|lane| format!("a.{0} * b.{0}", letter(lane)))
                .collect();
            terms.join(" + ")
        }
        _ => return None,
    })
}

/// Whether the language allows the call in a constant, and its usual reader cannot compute it. naga,
/// which Firefox and wgpu use, refuses such a call with only abstract operands too.
fn is_not_folded(program: &Program, spelling: &Spelling) -> bool {
    let starts_of_names = match program.to {
        // The author has chosen to write it so, and may need the constant.
        Wgsl if program.from == Wgsl => "",
        Wgsl => {
            "bitcast determinant extractBits faceForward frexp insertBits ldexp mix modf pack \
             quantizeToF16 reflect refract smoothstep transpose unpack"
        }
        // glslang is the reader here.
        Glsl => {
            "bitCount bitfield determinant findLSB findMSB inverse( ldexp pack transpose unpack"
        }
        _ => "",
    };
    starts_of_names
        .split_whitespace()
        .any(|start| spelling.template.starts_with(start))
}

fn by_spelling(
    program: &mut Program,
    row: &Row,
    spelling: &Spelling,
    call: Expression,
) -> Expression {
    let to = program.to;
    let lanes = call.lanes();
    let mut operands: Vec<_> = library::parameters(row.signature)
        .into_iter()
        .zip(call.operands)
        .collect();
    // WGSL lets a scalar stand among vectors only in `mix`.
    for &position in row
        .spread
        .iter()
        .filter(|_| to == Wgsl && row.name() != "mix")
    {
        operands[position].1 = splat(operands[position].1.take(), lanes);
    }
    let is_left_to_run_time = is_not_folded(program, spelling);
    let may_be_abstract =
        |(_, operand): &(&str, Expression)| operand.is_scalar() && is_constant(program, operand);
    if is_left_to_run_time
        && to == Wgsl
        && operands[0].1.is_float()
        && operands.iter().all(may_be_abstract)
    {
        let first = operands[0].1.take();
        let ty = first.ty;
        operands[0].1 = spelled_plainly("T(x)", vec![("x", first)], ty);
    }
    let mut facts = Spelled {
        acts: matches!(row.effect, Effect::Atomic | Effect::Barrier),
        derives: row.effect == Effect::Derivative,
        is_constant: row.effect == Effect::None && to != Msl && !is_left_to_run_time,
        ..Spelled::default()
    };
    match row.effect {
        Effect::Stores(position) => facts.written.push(position),
        Effect::Atomic if spelling.template == "place" => return operands.remove(0).1,
        Effect::Atomic => facts.written.push(0),
        _ => {}
    }
    if spelling.template.to_lowercase().contains("weak") && program.from != Wgsl {
        let message = format!(
            "in {} an exchange can fail even where the values are equal",
            to.name()
        );
        program.report(
            Diagnostic::warning(call.span, message)
                .help("in the port, try it again in a loop until it says that it has exchanged"),
        );
    }
    if library::words(&spelling.template).any(|word| word == "old") {
        let mut steps = Vec::new();
        let first = (to == Msl).then(|| operands.remove(1).1);
        let old = program.add_local("old", operands[0].1.ty);
        steps.push(Expression::declare(old, first));
        facts.written.push(operands.len());
        operands.push(("old", program.name(old)));
        steps.push(spelled(&spelling.template, operands, Type::Void, facts));
        return sequence(steps, program.name(old));
    }
    match (spelling.gives, call.ty.shape()) {
        (Some(given), Some(wanted)) => {
            let result = spelled(
                &spelling.template,
                operands,
                Type::vector(given, lanes),
                facts,
            );
            convert(result, wanted.scalar)
        }
        _ => spelled(&spelling.template, operands, call.ty, facts),
    }
}

/// The length of the array that ends a buffer.
pub fn length(program: &mut Program, array: Expression) -> Expression {
    let name = array
        .root()
        .map_or(String::new(), |root| program.variables[root].name.clone());
    let mut operands = vec![("array", array)];
    match program.to {
        Wgsl => spelled(
            "arrayLength(&array)",
            operands,
            Type::UINT,
            Spelled::default(),
        ),
        Hlsl => {
            let helper = (
                &*format!("{name}Length"),
                "How many elements the buffer has.",
            );
            program.call_helper(helper, &[], Vec::new(), Type::UINT, |program, _| {
                let results =
                    ["count", "stride"].map(|name| (name, program.add_local(name, Type::UINT)));
                let mut body: Vec<_> = results
                    .iter()
                    .map(|&(_, id)| StatementKind::Declare(id, None).made())
                    .collect();
                operands.extend(results.map(|(name, id)| (name, program.name(id))));
                let facts = Spelled {
                    written: vec![1, 2],
                    ..Spelled::default()
                };
                body.push(
                    spelled(
                        "array.GetDimensions(count, stride)",
                        operands,
                        Type::Void,
                        facts,
                    )
                    .run(),
                );
                body.push(StatementKind::Return(Some(program.name(results[0].1))).made());
                body
            })
        }
        // Metal does not tell a shader how long a buffer is.
        Msl => program.uniform(&format!("{name}Length"), Type::UINT),
        Glsl | Sksl => convert(
            spelled("array.length()", operands, Type::INT, Spelled::default()),
            Scalar::Uint,
        ),
    }
}
