//! Mends what naga's reader makes of two operations on images.

use naga::{Expression, Function, Handle, ImageQuery, Module, Scalar, SwizzleComponent, TypeInner};

/// naga spreads whatever is read from a depth texture over four lanes, even the four texels of a gather.
pub fn mend_depth_gathers(module: &mut Module) {
    for (_, Function { expressions, .. }) in module.functions.iter_mut() {
        let is_gather = |value| {
            matches!(
                expressions[value],
                Expression::ImageSample {
                    gather: Some(_),
                    ..
                }
            )
        };
        let mut mended = Vec::new();
        for (splat, expression) in expressions.iter() {
            if let Expression::Splat { size, value } = *expression
                && is_gather(value)
            {
                mended.push((
                    splat,
                    Expression::Swizzle {
                        size,
                        vector: value,
                        pattern: SwizzleComponent::XYZW,
                    },
                ));
            }
        }
        for (splat, all_lanes) in mended {
            expressions[splat] = all_lanes;
        }
    }
}

/// naga drops the number of layers from the size of an array texture. The pass `array-layers` has given that lane a
/// query of its own, which here becomes `textureNumLayers`.
pub fn count_layers(module: &mut Module) {
    let Module {
        functions,
        global_variables,
        types,
        ..
    } = module;
    for (
        _,
        Function {
            expressions,
            arguments,
            ..
        },
    ) in functions.iter_mut()
    {
        let is_arrayed = |image: &Expression| {
            let ty = match *image {
                Expression::GlobalVariable(global) => global_variables[global].ty,
                Expression::FunctionArgument(position) => arguments[position as usize].ty,
                _ => return false,
            };
            matches!(types[ty].inner, TypeInner::Image { arrayed: true, .. })
        };
        let layer_lane = |(lane, expression): (Handle<Expression>, &Expression)| {
            let &Expression::AccessIndex { base, index: 2 } = expression else {
                return None;
            };
            let (query, target) = match expressions[base] {
                Expression::As { expr, target } => (expr, target),
                _ => (base, Scalar::U32),
            };
            let Expression::ImageQuery { image, .. } = expressions[query] else {
                return None;
            };
            is_arrayed(&expressions[image]).then_some((lane, query, image, target))
        };
        for (lane, query, image, target) in expressions
            .iter()
            .filter_map(layer_lane)
            .collect::<Vec<_>>()
        {
            expressions[query] = Expression::ImageQuery {
                image,
                query: ImageQuery::NumLayers,
            };
            expressions[lane] = Expression::As {
                expr: query,
                target,
            };
        }
    }
}
