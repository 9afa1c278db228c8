//! Splits each `sampler2D` and its kin into a texture and a sampler, as variables and as
//! parameters.
//!
//! ```text
//! %image: sampler2D = load %iChannel0    =>    %1: texture2D = load %iChannel0
//!                                              %2: sampler = load %iChannel0.sampler
//!                                              %image: sampler2D = combine %1, %2
//! ```
//!
//! The texture keeps the binding, and the sampler takes the next free one. Both keep the name.

use super::globals;
use crate::rewrite::{Action, Replacements, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Detail, Function, Inst, Module, Op, SideTable, Type, TypeKind, Value, Values,
};

pub const PASS: Pass = Pass {
    name: "split-samplers",
    help: "Splits each combined sampler into a texture and a sampler",
    run,
};

/// The sampler for each variable or parameter that now stands for the texture alone.
type Samplers = SideTable<Value, Option<Value>>;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut samplers = Samplers::default();
    let mut changed = false;
    for global in module.global_variables().collect::<Vec<_>>() {
        if let Some((texture_type, sampler_type)) = halves(module, module.ty(global)) {
            let (group, binding) = globals::binding_of(module, global).unwrap_or_default();
            let binding = globals::free_binding(module, group, binding);
            let class = StorageClass::UniformConstant;
            let sampler = globals::add(module, class, Type::VOID, "", binding);
            module[sampler].ty = sampler_type;
            module[sampler].name = module[global].name;
            module[global].ty = texture_type;
            samplers[global] = Some(sampler);
            changed = true;
        }
    }
    let mut combined = Replacements::default();
    for function in module.function_order.clone() {
        changed |= split_parameters(module, function, &mut samplers, &mut combined);
    }
    if !changed {
        return false;
    }
    combined.apply(module);
    rewrite(module, |builder, inst| split_use(builder, inst, &samplers))
}

/// The types of the texture and the sampler in a combined sampler, or those of the pointers to
/// them.
fn halves(module: &mut Module, ty: Type) -> Option<(Type, Type)> {
    match module.types.kind(ty) {
        TypeKind::SampledImage(image) => Some((
            module.types.intern(TypeKind::Image(image)),
            module.types.intern(TypeKind::Sampler),
        )),
        TypeKind::Pointer { pointee, class } if module.types.pointee(pointee).is_none() => {
            let (texture, sampler) = halves(module, pointee)?;
            Some((
                module.types.pointer(class, texture),
                module.types.pointer(class, sampler),
            ))
        }
        _ => None,
    }
}

/// Gives the function two parameters for each combined one. `combined` notes what stands for the
/// old parameter.
fn split_parameters(
    module: &mut Module,
    function: Function,
    samplers: &mut Samplers,
    combined: &mut Replacements,
) -> bool {
    let body = module[function].body;
    let mut changed = false;
    for whole in std::mem::take(&mut module[body].parameters) {
        let ty = module.ty(whole);
        let Some((texture_type, sampler_type)) = halves(module, ty) else {
            module[body].parameters.push(whole);
            continue;
        };
        let texture = module.add_parameter(body, texture_type);
        let sampler = module.add_parameter(body, sampler_type);
        module[texture].name = module[whole].name;
        if let Some(name) = module.name(whole) {
            let name = format!("{name}Sampler");
            module[sampler].name = Some(module.names.intern(&name));
        }
        if module.types.pointee(ty).is_some() {
            samplers[texture] = Some(sampler);
            combined.replace(module, whole, texture);
        } else {
            globals::at_start(module, function, |builder| {
                let value = builder.typed(Op::Combine, ty, &[texture, sampler], Detail::None);
                combined.replace(builder.module, whole, value);
            });
        }
        changed = true;
    }
    changed
}

fn split_use(builder: &mut Builder, inst: Inst, samplers: &Samplers) -> Action {
    let data = &builder.module[inst];
    // The texture and the sampler that a value stands for, or the pointers to them.
    let pair = |value: Value| match builder.module.made_by(value, Op::Combine) {
        Some(combine) => Some([combine.operands[0], combine.operands[1]]),
        None => Some([value, samplers[value]?]),
    };
    let first_pair = data.operands.first().and_then(|&first| pair(first));
    match (data.op, first_pair) {
        (Op::Load, Some(pointers)) => {
            let ty = builder.ty(data.results[0]);
            let halves = pointers.map(|pointer| builder.load(pointer));
            Action::Replace(builder.typed(Op::Combine, ty, &halves, Detail::None))
        }
        (Op::ImageOf, Some([texture, _])) => Action::Replace(texture),
        (Op::Call, _) => {
            let mut arguments = Values::new();
            for &argument in &data.operands {
                match pair(argument) {
                    Some(halves) => arguments.extend(halves),
                    None => arguments.push(argument),
                }
            }
            builder.module[inst].operands = arguments;
            Action::Changed
        }
        _ => Action::Keep,
    }
}
