//! Makes naga's module read as a person would write it.
//!
//! naga drops the names of computed values; they come back from `OpName`. Also `v[2u]` becomes `v.z`,
//! and `vec3<f32>(1f, 1f, 1f)` becomes `vec3(1f)`.

use super::instructions::Instructions;
use naga::{Arena, Constant, Expression, Function, Handle, Literal, Module, Span, TypeInner};
use spirv::Op;

pub fn improve(module: &mut Module, instructions: &Instructions) {
    use_splats(module);
    let Module {
        functions,
        constants,
        global_expressions,
        ..
    } = module;
    for (_, function) in functions.iter_mut() {
        name_values(function, instructions);
        use_fixed_indices(function, |constant| {
            index_in(constant, constants, global_expressions)
        });
    }
}

fn name_values(function: &mut Function, instructions: &Instructions) {
    let mut later_span = Span::UNDEFINED;
    // One instruction can become several expressions, of which the last is its value.
    for (handle, expression) in function.expressions.iter().rev() {
        let span = function.expressions.get_span(handle);
        let is_last = std::mem::replace(&mut later_span, span) != span;
        let is_computed =
            !expression.needs_pre_emit() && !matches!(expression, Expression::Load { .. });
        if is_last
            && is_computed
            && !matches!(
                instructions.opcode(span),
                Some(Op::AccessChain | Op::InBoundsAccessChain)
            )
        {
            function
                .named_expressions
                .extend(instructions.name(span).map(|name| (handle, name)));
        }
    }
}

fn use_splats(module: &mut Module) {
    let expressions = &module.global_expressions;
    let splat = |(handle, expression): (Handle<Expression>, &Expression)| {
        let Expression::Compose { ty, components } = expression else {
            return None;
        };
        let TypeInner::Vector { size, .. } = module.types[*ty].inner else {
            return None;
        };
        let value = *components.first()?;
        let is_same = |&other: &Handle<Expression>| expressions[other] == expressions[value];
        components
            .iter()
            .all(is_same)
            .then_some((handle, Expression::Splat { size, value }))
    };
    for (handle, splat) in expressions.iter().filter_map(splat).collect::<Vec<_>>() {
        module.global_expressions[handle] = splat;
    }
}

fn use_fixed_indices(function: &mut Function, index_in: impl Fn(Handle<Constant>) -> Option<u32>) {
    let expressions = &function.expressions;
    let fixed = |(handle, expression): (Handle<Expression>, &Expression)| {
        let &Expression::Access { base, index } = expression else {
            return None;
        };
        let Expression::Constant(constant) = expressions[index] else {
            return None;
        };
        Some((
            handle,
            Expression::AccessIndex {
                base,
                index: index_in(constant)?,
            },
        ))
    };
    for (handle, fixed) in expressions.iter().filter_map(fixed).collect::<Vec<_>>() {
        function.expressions[handle] = fixed;
    }
}

fn index_in(
    constant: Handle<Constant>,
    constants: &Arena<Constant>,
    expressions: &Arena<Expression>,
) -> Option<u32> {
    match expressions[constants[constant].init] {
        Expression::Literal(Literal::U32(index)) => Some(index),
        Expression::Literal(Literal::I32(index)) => index.try_into().ok(),
        _ => None,
    }
}

/// `vec3(0f).x` becomes `0f`. The validator wants no literal where an `Emit` covers it, so this runs after it.
pub fn use_plain_lanes(module: &mut Module) {
    let Module {
        functions,
        constants,
        global_expressions: globals,
        ..
    } = module;
    let literal_in = |constant: Handle<Constant>, lane: u32| {
        let mut value = match globals[constants[constant].init] {
            Expression::Splat { value, .. } => value,
            Expression::Compose { ref components, .. } => *components.get(lane as usize)?,
            _ => return None,
        };
        if let Expression::Constant(inner) = globals[value] {
            value = constants[inner].init;
        }
        matches!(globals[value], Expression::Literal(_)).then(|| globals[value].clone())
    };
    for (_, Function { expressions, .. }) in functions.iter_mut() {
        for value in expressions
            .iter()
            .map(|(value, _)| value)
            .collect::<Vec<_>>()
        {
            if let Expression::AccessIndex { base, index } = expressions[value]
                && let Expression::Constant(constant) = expressions[base]
                && let Some(literal) = literal_in(constant, index)
            {
                expressions[value] = literal;
            }
        }
    }
}
