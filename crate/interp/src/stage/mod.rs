//! Stands in for the GPU around a shader: deals invocations out to lanes, and gives each its
//! built-in inputs.
//!
//! A vertex, geometry or tessellation shader needs nothing more than a [`Machine`](crate::Machine).

mod compute;
mod fragment;
mod picture;

pub use compute::{dispatch, dispatch_some, set_built_ins};
pub use fragment::{Canvas, Fragment};
pub use picture::draw;

use crate::{Program, Slot};
use shaderscope_ir::spirv::StorageClass;

fn inputs<'p>(program: &'p Program) -> impl Iterator<Item = &'p Slot> {
    program
        .slots
        .iter()
        .filter(|slot| slot.class == StorageClass::Input)
}
