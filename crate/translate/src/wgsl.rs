//! WGSL, from the SPIR-V that is made for WebGPU.

use super::instructions::Instructions;
use super::interface::exchanges;
use super::{
    Place, Refusal, control_flow, for_statements, functions_mut, inner_blocks, interface, read,
    readable, temporaries, validate, workgroup,
};
use naga::back::wgsl::{Writer, WriterFlags};
use naga::valid::{ModuleInfo, ValidationFlags};
use naga::{BinaryOperator, Block, Expression, Function, Module, Span, Statement};
use shaderscope_wgsl::{EntryPoint, Interface};

/// WebGL lets a shader sample or take a derivative under any branch, and so must we.
const ALLOW_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";
/// naga writes no `enable` for them. The source has been checked for uniformity by its own rules, and
/// optimizing can hide from WGSL's analysis why a call is uniform.
const ALLOW_SUBGROUPS: &str = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n\n";
/// Chromium's limit. A statement and the block inside it each count, and so does a `case`.
const STATEMENT_DEPTH: usize = 127;

pub struct Wgsl {
    pub text: String,
    /// The group and the number of each resource that is declared, and that no entry point uses.
    pub unused_bindings: Vec<[u32; 2]>,
}

/// `source` is the interface of the source, if that was WGSL.
pub fn to_wgsl(words: &[u32], source: Option<&Interface>) -> Result<Wgsl, Refusal> {
    let written = write(words, source)?;
    Ok(Wgsl {
        text: for_statements::write(written.text),
        unused_bindings: match source {
            // Only those are left that an entry point names.
            Some(_) => Vec::new(),
            None => unused_bindings(&written.module, &written.info),
        },
    })
}

/// What naga's writer gave, and what it was given.
pub struct Written<'a> {
    /// It has no `for` statements yet.
    pub text: String,
    pub module: Module,
    pub info: ModuleInfo,
    pub instructions: Instructions<'a>,
}

pub fn write<'a>(words: &'a [u32], source: Option<&Interface>) -> Result<Written<'a>, Refusal> {
    let (mut module, instructions) = read(words)?;
    let source = source.filter(|_| cfg!(feature = "wgsl-source"));
    if let Some(source) = source {
        interface::restore_types(&mut module, source);
    }
    workgroup::pass_uniform_built_ins(&mut module);
    workgroup::use_uniform_loads(&mut module);
    let mut takes_derivatives = false;
    for function in functions_mut(&mut module) {
        check_depth(function, &instructions)?;
        avoid_short_circuits(function);
        control_flow::return_after_last_loop(function);
        takes_derivatives |= function
            .expressions
            .iter()
            .any(|(_, expression)| takes_derivative(expression));
    }
    // naga lacks `uniform_buffer_standard_layout`, which a WGSL source may use.
    let skipped = match source {
        Some(_) => ValidationFlags::STRUCT_LAYOUTS,
        None => ValidationFlags::empty(),
    };
    let info = validate(&module, &instructions, skipped)?;
    readable::use_plain_lanes(&mut module);
    let mut tests = Vec::new();
    if source.is_some() {
        tests.extend(functions_mut(&mut module).map(exchanges::find_tests));
    }
    temporaries::choose(&mut module, &info);
    for (function, tests) in functions_mut(&mut module).zip(tests) {
        exchanges::restore_tests(function, tests);
    }
    let kept = source.map(|source| interface::reserve_names(&mut module, source));

    let mut opening = String::new();
    let uses_subgroups = super::uses_subgroups(words);
    if uses_subgroups {
        opening += ALLOW_SUBGROUPS;
    }
    if takes_derivatives && !module.entry_points.is_empty() {
        opening += ALLOW_DERIVATIVES;
    }
    let mut writer = Writer::new(opening, WriterFlags::empty());
    writer
        .write(&module, &info)
        .map_err(|error| Refusal::our_fault(Place::Unknown, &error))?;
    let mut text = writer.finish();
    if uses_subgroups {
        // In naga's own dialect, the argument is left out where it is true.
        text = text.replace("subgroupBallot()", "subgroupBallot(true)");
    }
    if let Some((source, kept)) = source.zip(kept) {
        let is_unused = |entry: &EntryPoint, resource: &str| {
            entry.resources.iter().any(|named| named == resource)
                && !interface::is_used(&module, &info, &kept, &entry.name, resource)
        };
        text = interface::restore_text(&text, source, &kept, &is_unused)?;
    }
    Ok(Written {
        text,
        module,
        info,
        instructions,
    })
}

fn unused_bindings(module: &Module, info: &ModuleInfo) -> Vec<[u32; 2]> {
    let mut unused = Vec::new();
    for (handle, global) in module.global_variables.iter() {
        let mut entry_points = (0..module.entry_points.len()).map(|at| info.get_entry_point(at));
        if let Some(place) = &global.binding
            && entry_points.all(|uses| uses[handle].is_empty())
        {
            unused.push([place.group, place.binding]);
        }
    }
    unused
}

fn takes_derivative(expression: &Expression) -> bool {
    use naga::SampleLevel::{Auto, Bias};
    matches!(
        expression,
        Expression::Derivative { .. }
            | Expression::ImageSample {
                level: Auto | Bias(_),
                ..
            }
    )
}

/// WGSL's `&&` and `||` are branches, which SPIR-V's operations are not. A few dozen of them can keep a driver
/// compiling for minutes, so they are written as `&` and `|`.
fn avoid_short_circuits(function: &mut Function) {
    for (_, expression) in function.expressions.iter_mut() {
        match expression {
            Expression::Binary {
                op: op @ BinaryOperator::LogicalAnd,
                ..
            } => *op = BinaryOperator::And,
            Expression::Binary {
                op: op @ BinaryOperator::LogicalOr,
                ..
            } => *op = BinaryOperator::InclusiveOr,
            _ => {}
        }
    }
}

fn check_depth(function: &mut Function, instructions: &Instructions) -> Result<(), Refusal> {
    // Each block comes with its depth and with the latest condition on the way in, since constructs have no span.
    let mut pending: Vec<(&mut Block, usize, Span)> =
        vec![(&mut function.body, 1, Span::UNDEFINED)];
    while let Some((block, depth, place)) = pending.pop() {
        if depth + usize::from(!block.is_empty()) > STATEMENT_DEPTH {
            let message = format!(
                "statements nest too deeply here for WebGPU, whose limit is {STATEMENT_DEPTH} levels \
                 (an `if` or a loop takes two)"
            );
            return Err(Refusal::new(instructions.place(place), message));
        }
        for statement in block.iter_mut().rev() {
            let (levels, inner_place) = match *statement {
                Statement::If { condition, .. } => (2, function.expressions.get_span(condition)),
                Statement::Switch { selector, .. } => (3, function.expressions.get_span(selector)),
                _ => (2, place),
            };
            let inner_place = if instructions.is_in_function(inner_place) {
                inner_place
            } else {
                place
            };
            for inner in inner_blocks(statement) {
                pending.push((inner, depth + levels, inner_place));
            }
        }
    }
    Ok(())
}
