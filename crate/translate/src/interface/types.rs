//! The part of the interface that naga's module can hold.

use super::{KeptNames, placeholder};
use crate::inner_blocks;
use naga::{
    AddressSpace, Binding, Block, Expression, Function, Handle, ImageClass, ImageQuery, Module,
    SampleLevel, Sampling, ShaderStage, Span, Statement, StorageFormat, Type, TypeInner,
};
use shaderscope_wgsl::{Interface, ResourceForm, is_predeclared};

pub fn restore_types(module: &mut Module, interface: &Interface) {
    restore_resources(module, interface);
    pass_on_external_textures(module);
    restore_sampling(module, interface);
}

/// Gives a placeholder to each thing whose name is kept. It runs last, so that no other name is made
/// from one.
pub fn reserve_names(module: &mut Module, interface: &Interface) -> KeptNames {
    let mut kept = KeptNames::new();
    let mut keep = |name: &str| {
        kept.push(name.into());
        placeholder(kept.len() - 1)
    };
    for entry in &mut module.entry_points {
        entry.name = keep(&entry.name);
    }
    for (_, constant) in module.overrides.iter_mut() {
        let id = constant.id.map(u32::from);
        if let Some(described) = interface.overrides.iter().find(|each| Some(each.id) == id) {
            constant.name = Some(keep(&described.name));
        }
    }
    for (_, global) in module.global_variables.iter_mut() {
        if let Some(name) = &mut global.name
            && (global.binding.is_some() || global.space == AddressSpace::WorkGroup)
        {
            *name = keep(name);
        }
    }
    // What is left of an override that is an array's length is a constant that nothing uses.
    let is_length =
        |name: &String| name == "…" || interface.overrides.iter().any(|each| each.name == *name);
    for (_, constant) in module.constants.iter_mut() {
        constant.name.take_if(|name| is_length(name));
    }
    kept
}

/// A variable's name is no part of what the host relies on, so one that would hide a built-in may
/// give way.
pub fn may_give_way(name: &str, interface: &Interface) -> bool {
    is_predeclared(name)
        && interface.overrides.iter().all(|each| each.name != name)
        && interface.entry_points.iter().all(|each| each.name != name)
}

fn restore_resources(module: &mut Module, interface: &Interface) {
    for (_, global) in module.global_variables.iter_mut() {
        let is_it = |resource: &&shaderscope_wgsl::Resource| {
            global.binding.is_some() && global.name.as_ref() == Some(&resource.name)
        };
        let Some(resource) = interface.resources.iter().find(is_it) else {
            continue;
        };
        let mut inner = module.types[global.ty].inner.clone();
        match (resource.form, &mut inner) {
            (ResourceForm::ComparisonSampler, TypeInner::Sampler { comparison }) => {
                *comparison = true
            }
            (ResourceForm::ExternalTexture, TypeInner::Image { class, .. }) => {
                *class = ImageClass::External
            }
            (
                ResourceForm::BgraTexture,
                TypeInner::Image {
                    class: ImageClass::Storage { format, .. },
                    ..
                },
            ) => {
                *format = StorageFormat::Bgra8Unorm;
            }
            _ => continue,
        }
        global.ty = module
            .types
            .insert(Type { name: None, inner }, Span::UNDEFINED);
    }
}

/// Gives the type of an external texture to the parameters that are passed one, and takes the mip
/// level out of what is done with it. Callers come after their callees.
fn pass_on_external_textures(module: &mut Module) {
    let is_external = |ty: &Type| {
        matches!(
            ty.inner,
            TypeInner::Image {
                class: ImageClass::External,
                ..
            }
        )
    };
    let Some((external, _)) = module.types.iter().find(|(_, ty)| is_external(ty)) else {
        return;
    };
    let handles: Vec<Handle<Function>> =
        module.functions.iter().map(|(handle, _)| handle).collect();
    for handle in handles.into_iter().rev() {
        let function = &mut module.functions[handle];
        let mut textures = Vec::new();
        for (value, expression) in function.expressions.iter() {
            let ty = match *expression {
                Expression::GlobalVariable(global) => module.global_variables[global].ty,
                Expression::FunctionArgument(position) => function.arguments[position as usize].ty,
                _ => continue,
            };
            if ty == external {
                textures.push(value);
            }
        }
        for (_, expression) in function.expressions.iter_mut() {
            match expression {
                Expression::ImageSample {
                    image,
                    level,
                    clamp_to_edge,
                    ..
                } if textures.contains(image) => {
                    *level = SampleLevel::Zero;
                    *clamp_to_edge = true;
                }
                Expression::ImageLoad { image, level, .. }
                | Expression::ImageQuery {
                    image,
                    query: ImageQuery::Size { level },
                } if textures.contains(image) => {
                    *level = None;
                }
                _ => {}
            }
        }
        let mut passed = Vec::new();
        each_statement(&mut function.body, |statement| {
            if let Statement::Call {
                function,
                arguments,
                ..
            } = statement
            {
                for (position, argument) in arguments.iter().enumerate() {
                    if textures.contains(argument) {
                        passed.push((*function, position));
                    }
                }
            }
        });
        for (callee, position) in passed {
            module.functions[callee].arguments[position].ty = external;
        }
    }
}

fn each_statement(body: &mut Block, mut visit: impl FnMut(&Statement)) {
    let mut pending = vec![body];
    while let Some(block) = pending.pop() {
        for statement in block.iter_mut() {
            visit(statement);
            pending.extend(inner_blocks(statement));
        }
    }
}

/// Marks the varyings that may come from either vertex, which WebGPU's compatibility mode insists on.
fn restore_sampling(module: &mut Module, interface: &Interface) {
    for entry in &mut module.entry_points {
        let Some(described) = interface
            .entry_points
            .iter()
            .find(|each| each.name == entry.name)
        else {
            continue;
        };
        let mark = |binding: &mut Option<Binding>| {
            if let Some(Binding::Location {
                location, sampling, ..
            }) = binding
                && described.from_either_vertex.contains(location)
            {
                *sampling = Some(Sampling::Either);
            }
        };
        if entry.stage == ShaderStage::Fragment {
            for argument in &mut entry.function.arguments {
                mark(&mut argument.binding);
            }
        } else if let Some(result) = &mut entry.function.result {
            let mut outputs = module.types[result.ty].clone();
            if let TypeInner::Struct { members, .. } = &mut outputs.inner {
                members
                    .iter_mut()
                    .for_each(|member| mark(&mut member.binding));
            }
            let old = result.ty;
            result.ty = module.types.insert(outputs, Span::UNDEFINED);
            for (_, expression) in entry.function.expressions.iter_mut() {
                if let Expression::Compose { ty, .. } = expression
                    && *ty == old
                {
                    *ty = result.ty;
                }
            }
        }
    }
}
