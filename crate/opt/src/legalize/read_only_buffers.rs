//! Marks the storage buffers that a vertex shader only reads, since WebGPU lets that stage have no others.

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel};
use shaderscope_ir::{Decoration, Decorations, Module};

pub const PASS: Pass =
    Pass { name: "read-only-buffers", help: "Marks the buffers that a vertex shader only reads", run };

fn run(module: &mut Module, _: &mut Context) -> bool {
    if !module.entry_points.iter().all(|entry| entry.stage == ExecutionModel::Vertex) {
        return false;
    }
    let is_unmarked = |&buffer: &_| !module.decorations(buffer).has(Kind::NonWritable);
    let buffers = globals::storage_buffers(module).filter(is_unmarked);
    let read: Vec<_> = buffers.filter(|&buffer| !globals::may_be_written(module, buffer)).collect();
    read.iter().for_each(|&buffer| module.decorate(buffer, Decoration::flag(Kind::NonWritable)));
    !read.is_empty()
}
