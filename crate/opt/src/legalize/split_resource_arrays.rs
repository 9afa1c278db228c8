//! Gives each element of an array of textures, samplers or buffers a binding of its own, as WebGPU
//! has no such arrays.
//!
//! ```text
//! %p = access %shadows, 2    =>    uses of %p become %shadows[2], a new variable
//! ```
//!
//! Element 0 keeps the binding, and the others take the next free ones. The index must be a
//! constant, as it is in GLSL ES once loops are unrolled.

use super::{globals, refuse};
use crate::rewrite::{Action, retain_globals, rewrite};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{InstData, Module, Op, Type, TypeKind, Value, leave_to_full_module, spirv};

pub const PASS: Pass = Pass {
    name: "split-resource-arrays",
    help: "Gives each element of an array of resources its own binding",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let is_array = |module: &Module, value: Value| {
        globals::binding_of(module, value).is_some()
            && matches!(
                module.types.kind(globals::pointee(module, value)),
                TypeKind::Array { .. }
            )
    };
    if !module
        .global_variables()
        .any(|global| is_array(module, global))
    {
        return false;
    }
    leave_to_full_module();
    let mut elements = FxHashMap::default();
    let mut refused = None;
    rewrite(module, |builder, inst| {
        let InstData { op, operands, .. } = builder.module[inst].clone();
        let Some(&array) = operands
            .iter()
            .find(|&&operand| is_array(builder.module, operand))
        else {
            return Action::Keep;
        };
        let index = match (op, operands.get(1)) {
            (Op::Access, Some(&index)) => builder.module.as_index(index),
            _ => None,
        };
        let Some(index) = index else {
            refused.get_or_insert(builder.location.span);
            return Action::Keep;
        };
        let element = *elements
            .entry((array, index))
            .or_insert_with(|| add_element(builder.module, array, index));
        Action::Replace(if operands.len() > 2 {
            builder.access(element, &operands[2..])
        } else {
            element
        })
    });
    if let Some(span) = refused {
        let feature = "arrays of resources with an index that is not constant";
        context.diagnostics.push(refuse::refusal(span, feature));
        return true;
    }
    retain_globals(module, |module, global| {
        !is_array(module, global) || elements.values().any(|&element| element == global)
    });
    // The elements of an array of arrays are split in their turn.
    if elements.values().any(|&element| is_array(module, element)) {
        run(module, context);
    }
    true
}

fn add_element(module: &mut Module, array: Value, index: u32) -> Value {
    let (group, binding) = globals::binding_of(module, array).unwrap_or_default();
    let mut decorations = module.decorations(array).to_vec();
    if index > 0 {
        decorations
            .retain(|decoration| !matches!(decoration.kind, Kind::DescriptorSet | Kind::Binding));
        decorations.extend(globals::free_binding(module, group, binding));
    }
    let (class, ty) = module
        .types
        .as_pointer(module.ty(array))
        .unwrap_or((spirv::StorageClass::UniformConstant, Type::VOID));
    let name = format!("{}[{index}]", module.name(array).unwrap_or_default());
    let element = module.types.part(ty, 0).unwrap_or(Type::VOID);
    globals::add(module, class, element, &name, decorations)
}
