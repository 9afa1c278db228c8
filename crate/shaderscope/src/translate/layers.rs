//! Mends the size of an array texture, from which naga's reader drops the number of layers.
//!
//! The pass `array-layers` has given that lane a query of its own, which here becomes `textureNumLayers`.

use naga::{Expression, Function, Handle, ImageQuery, Module, Scalar, TypeInner};

pub fn count_layers(module: &mut Module) {
    let Module { functions, global_variables, types, .. } = module;
    for (_, Function { expressions, arguments, .. }) in functions.iter_mut() {
        let is_arrayed = |image: &Expression| {
            let ty = match *image {
                Expression::GlobalVariable(global) => global_variables[global].ty,
                Expression::FunctionArgument(position) => arguments[position as usize].ty,
                _ => return false,
            };
            matches!(types[ty].inner, TypeInner::Image { arrayed: true, .. })
        };
        let layer_lane = |(lane, expression): (Handle<Expression>, &Expression)| {
            let &Expression::AccessIndex { base, index: 2 } = expression else { return None };
            let (query, target) = match expressions[base] {
                Expression::As { expr, target } => (expr, target),
                _ => (base, Scalar::U32),
            };
            let Expression::ImageQuery { image, .. } = expressions[query] else { return None };
            is_arrayed(&expressions[image]).then_some((lane, query, image, target))
        };
        for (lane, query, image, target) in expressions.iter().filter_map(layer_lane).collect::<Vec<_>>() {
            expressions[query] = Expression::ImageQuery { image, query: ImageQuery::NumLayers };
            expressions[lane] = Expression::As { expr: query, target };
        }
    }
}
