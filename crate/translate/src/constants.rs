//! Names the large constants. naga spells out a nameless one at each use, where SPIR-V states it only once.

use naga::{Expression, Handle, Module};

/// The most terms that a constant may have and still be spelled out. A `mat4` has 21.
pub const MOST_TERMS: usize = 24;

pub fn name_large(module: &mut Module) {
    // The terms that each constant takes where it is used. Its parts are older than it is.
    let mut sizes: Vec<usize> = Vec::with_capacity(module.constants.len());
    for (_, constant) in module.constants.iter_mut() {
        let size_of = |&part: &Handle<Expression>| match module.global_expressions[part] {
            Expression::Constant(part) => sizes[part.index()],
            _ => 1,
        };
        let size = match &module.global_expressions[constant.init] {
            Expression::Compose { components, .. } => {
                1 + components.iter().map(size_of).sum::<usize>()
            }
            _ => 1,
        };
        if size > MOST_TERMS && constant.name.is_none() {
            constant.name = Some("table".into());
        }
        sizes.push(if constant.name.is_some() { 1 } else { size });
    }
}
