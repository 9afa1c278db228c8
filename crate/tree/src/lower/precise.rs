//! Keeps arithmetic as it was written, where the source asks for that.
//!
//! All arithmetic that feeds a precise or invariant result must stay as it is, through any variable
//! or call. Instead of tracing that, a shader with such a result keeps all of its arithmetic.

use crate::attributes::Attributes;
use crate::tree::Tree;
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{Decoration, Module, Op, Scalar};

/// Whether any variable, member or function of the tree is precise or invariant.
pub fn is_wanted(tree: &Tree) -> bool {
    let is_exact =
        |attributes: &Attributes| attributes.is_precise || attributes.varying.is_invariant;
    let mut variables = tree.variables.iter();
    let mut functions = tree.functions.iter();
    let mut members = tree
        .types
        .struct_ids()
        .flat_map(|id| &tree.types[id].members);
    let mut outputs = tree.entry_points.iter().flat_map(|entry| &entry.outputs);
    outputs.any(|port| port.varying.is_invariant)
        || variables.any(|(_, variable)| is_exact(&variable.attributes))
        || functions.any(|(_, function)| function.attributes.is_precise)
        || members.any(|member| is_exact(&member.attributes))
}

/// Forbids fusing and reordering for every arithmetic instruction on floats.
pub fn mark_arithmetic(module: &mut Module) {
    for inst in module.insts.ids() {
        let is_arithmetic = matches!(
            module[inst].op,
            Op::Add
                | Op::Sub
                | Op::Mul
                | Op::Div
                | Op::Neg
                | Op::Scale
                | Op::Dot
                | Op::MatrixProduct
        );
        if is_arithmetic
            && let Some(result) = module[inst].result()
            && module.ty(result).scalar().is_some_and(Scalar::is_float)
        {
            module.decorate(result, Decoration::flag(Kind::NoContraction));
        }
    }
}
