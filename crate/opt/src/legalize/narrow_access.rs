//! Declares buffers and storage images for no more than the shader does with them.
//!
//! ```text
//! %picture: ptr<UniformConstant, image<…>> = var    =>    %picture: … [NonReadable] = var
//! ```
//!
//! WebGPU lets a vertex shader have only read-only buffers, and few formats of image can be both
//! read and written.

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel};
use shaderscope_ir::{Decoration, Decorations, Module, Op, SideTable, Value, leave_to_full_module};

pub const PASS: Pass = Pass {
    name: "narrow-access",
    help: "Marks the buffers and images that are only read, or only written",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    if context.settings.keeps_interface {
        return false;
    }
    let mut marks = Vec::new();
    let is_vertex_shader = module
        .entry_points
        .iter()
        .all(|entry| entry.stage == ExecutionModel::Vertex);
    for buffer in globals::storage_buffers(module) {
        leave_to_full_module();
        // naga looks for the mark on the variable, where other compilers put it on each member.
        if globals::is_declared_read_only(module, buffer)
            || (is_vertex_shader && !globals::may_be_written(module, buffer))
        {
            marks.push((buffer, Kind::NonWritable));
        }
    }
    marks.extend(image_marks(module));
    marks.retain(|&(global, mark)| !module.decorations(global).has(mark));
    for &(global, mark) in &marks {
        module.decorate(global, Decoration::flag(mark));
    }
    !marks.is_empty()
}

fn image_marks(module: &Module) -> Vec<(Value, Kind)> {
    let is_storage_image = |&global: &Value| {
        module
            .types
            .as_image(globals::pointee(module, global))
            .is_some_and(|image| image.storage)
    };
    let images: Vec<Value> = module.global_variables().filter(is_storage_image).collect();
    if images.is_empty() {
        return Vec::new();
    }
    leave_to_full_module();
    let mut is_read = SideTable::<Value, bool>::default();
    let mut is_written = SideTable::<Value, bool>::default();
    // `pointer-arguments` has inlined the functions that take such an image, so each use loads it
    // from its variable.
    for inst in module.walk_functions() {
        let op = module[inst].op;
        for &operand in &module[inst].operands {
            if let Some(load) = module.made_by(operand, Op::Load) {
                is_read[load.operands[0]] |= op == Op::ImageRead || op == Op::Opaque;
                is_written[load.operands[0]] |= op == Op::ImageWrite || op == Op::Opaque;
            }
        }
    }
    let mut marks = Vec::new();
    for image in images {
        let decorations = module.decorations(image);
        if !is_read[image] && !decorations.has(Kind::NonWritable) {
            marks.push((image, Kind::NonReadable));
        } else if !is_written[image] && !decorations.has(Kind::NonReadable) {
            marks.push((image, Kind::NonWritable));
        }
    }
    marks
}
