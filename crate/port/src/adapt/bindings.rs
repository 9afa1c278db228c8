//! Gathers loose uniforms into a block, or takes blocks apart, and numbers the resources.

use crate::program::{Item, Kind, Program, Variable};
use crate::{Language, Options};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{Storage, VariableId};

pub fn run(program: &mut Program, options: &Options) {
    let is_function = options.function.is_some() || program.to == Language::Sksl;
    if is_function || (program.to == Language::Glsl && !keeps_blocks(program)) {
        dissolve_blocks(program, is_function);
    } else if program.to != Language::Glsl {
        gather_loose_uniforms(program);
    }
    let Some(function) = &options.function else {
        return number(program);
    };
    for id in program.global_ids() {
        let variable = &mut program.variables[id];
        variable.is_given = variable.is_resource();
        if let Some(spelling) = function
            .spellings
            .get(&variable.source_name)
            .filter(|_| variable.is_given)
        {
            let is_term =
                !spelling.starts_with(['-', '!']) && !crate::write::has_operator(spelling);
            variable.name = if is_term {
                spelling.clone()
            } else {
                format!("({spelling})")
            };
        }
    }
}

/// In GLSL plain uniforms are enough, unless the source is GLSL with a block, or has buffers anyway.
pub fn keeps_blocks(program: &Program) -> bool {
    let computes = |&id: &_| super::entry_point::model(program, id) == ExecutionModel::GLCompute;
    program.from == Language::Glsl
        || program.entry_ids().iter().any(computes)
        || program
            .global_ids()
            .into_iter()
            .any(|id| program.variables[id].storage == Storage::Buffer)
}

fn dissolve_blocks(program: &mut Program, splits_structs: bool) {
    for item in program.items.clone() {
        match item {
            Item::Block(block) => {
                program.remove(item);
                for id in program.members(block) {
                    program.variables[id].block = None;
                    program.items.push(Item::Variable(id));
                }
            }
            Item::Variable(id) if program.variables[id].storage == Storage::Uniform => {
                program.variables[id].packing = None;
                if splits_structs {
                    split_struct(program, id);
                }
            }
            _ => {}
        }
    }
}

/// Makes a uniform of each member of a struct, if that is never used whole.
fn split_struct(program: &mut Program, id: VariableId) {
    let Type::Struct(ty) = program.variables[id].ty else {
        return;
    };
    let mut whole_uses = 0;
    program.each_expression(&mut |part| match part.kind {
        Kind::Variable(named) if named == id => whole_uses += 1,
        Kind::Member(_) if part.operands[0].variable() == Some(id) => whole_uses -= 1,
        _ => {}
    });
    if whole_uses != 0 {
        return;
    }
    let mut members = Vec::new();
    for field in program.structs[&ty].fields.clone() {
        members.push(program.add_global(Variable {
            span: field.span,
            ..Variable::new(&field.name, field.ty, Storage::Uniform)
        }));
    }
    program.remove(Item::Variable(id));
    program.rewrite(|program, part| match part.kind {
        Kind::Member(position) if part.operands[0].variable() == Some(id) => {
            part.replace(program.name(members[position as usize]))
        }
        _ => {}
    });
    // It is written again if anything else needs it.
    program.struct_mut(ty).span = shaderscope_ir::Span::NOWHERE;
}

fn gather_loose_uniforms(program: &mut Program) {
    let mut loose = program.global_ids();
    loose.retain(|&id| {
        let variable = &program.variables[id];
        variable.storage == Storage::Uniform
            && variable.block.is_none()
            && variable.packing.is_none()
            && !matches!(variable.ty, Type::Opaque(_))
    });
    if loose.is_empty() {
        return;
    }
    let ty = program.add_struct("Uniforms", Vec::new());
    program.remove(Item::Struct(ty));
    let block = program.variables.push(Variable {
        packing: Some(Packing::Std140),
        ..Variable::new("uniforms", Type::Struct(ty), Storage::Uniform)
    });
    program.items.insert(0, Item::Block(block));
    for id in loose {
        program.remove(Item::Variable(id));
        program.variables[id].block = Some(block);
    }
}

/// The letter of a resource's registers in HLSL, or what stands for its kind of binding elsewhere.
pub fn class(to: Language, variable: &Variable) -> char {
    let is_buffer = variable.storage == Storage::Buffer;
    match (to, variable.ty) {
        (Language::Wgsl, _) => 'b',
        (_, Type::Opaque(Opaque::Sampler { .. })) => 's',
        (Language::Hlsl | Language::Glsl, Type::Opaque(Opaque::Formatted(..))) => 'u',
        (_, Type::Opaque(_)) => 't',
        (Language::Hlsl, _) if is_buffer && variable.attributes.memory.is_read_only => 't',
        (Language::Hlsl | Language::Glsl, _) if is_buffer => 'u',
        _ => 'b',
    }
}

/// A resource keeps the number that the source gives it, where the target has a place for that.
fn number(program: &mut Program) {
    let to = program.to;
    let mut ids = Vec::new();
    for &item in &program.items {
        if let Item::Variable(id) | Item::Block(id) = item
            && program.variables[id].is_resource()
        {
            ids.push(id);
        }
    }
    ids.sort_by_key(|&id| program.variables[id].span.ranks());
    let has_groups = matches!(to, Language::Wgsl | Language::Hlsl);
    let uses_groups = ids
        .iter()
        .any(|&id| program.variables[id].attributes.resource.set != 0);
    let keeps_numbers = program.from != Language::Hlsl && (has_groups || !uses_groups);
    let mut taken = FxHashSet::default();
    for &id in &ids {
        let variable = &mut program.variables[id];
        let class = class(to, variable);
        let resource = &mut variable.attributes.resource;
        resource.set = if has_groups { resource.set } else { 0 };
        resource.binding = resource
            .binding
            .filter(|&number| keeps_numbers && taken.insert((class, resource.set, number)));
    }
    for id in ids {
        let variable = &mut program.variables[id];
        let class = class(to, variable);
        let resource = &mut variable.attributes.resource;
        if resource.binding.is_none() {
            resource.binding = (0..).find(|&number| taken.insert((class, resource.set, number)));
        }
    }
}
