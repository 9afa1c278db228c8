//! Lets a debugger watch one lane.

use super::Machine;
use crate::lanes::Rows;
use crate::program::Home;
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Components, Inst, Value};

/// When, in the life of an instruction, an [`Observer`] hears of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The instruction has run, and its operands and its result can be read. A construct or a call
    /// has only begun.
    Ran,
    /// A turn of the loop begins, and its parameters can be read.
    Turn,
    /// The construct or the call has ended, and its results can be read.
    Finished,
}

/// Is told of each instruction that one invocation runs.
pub trait Observer {
    /// The lane to watch.
    fn lane(&self) -> Option<usize>;

    /// Called for what the watched invocation does, which is `lane` of this machine. Returns
    /// whether to go on.
    fn notice(&mut self, moment: Moment, inst: Inst, lane: usize, machine: &Machine) -> bool;
}

/// Watches nothing, at no cost.
impl Observer for () {
    fn lane(&self) -> Option<usize> {
        None
    }

    fn notice(&mut self, _: Moment, _: Inst, _: usize, _: &Machine) -> bool {
        true
    }
}

impl Machine<'_> {
    /// What a pointer points to. `None` for memory that lanes share, such as a buffer.
    pub fn pointee(&self, pointer: Value, lane: usize) -> Option<Components> {
        use StorageClass::{Function, Input, Output, Private};
        let module = self.program.module;
        let (class, ty) = module.types.as_pointer(module.ty(pointer))?;
        if !matches!(class, Function | Private | Input | Output) {
            return None;
        }
        let rows = Rows {
            first: usize::try_from(self.value(pointer, lane)[0]).ok()?,
            count: module.types.components(ty),
        };
        if rows.first + rows.count > self.program.rows {
            return None;
        }
        Some(self.registers.lane(rows, lane).collect())
    }

    /// The components of a value that can be read at this [`Moment`]. A pointer has one component,
    /// its address. Addresses count components, so a part that starts `n` components into a
    /// variable has the variable's address plus `n`.
    pub fn value(&self, value: Value, lane: usize) -> Components {
        match self.program.homes[value] {
            Home::Rows(rows) => self.registers.lane(rows, lane).collect(),
            Home::Fixed(address) => Components::from_elem(address, 1),
            Home::Nowhere => self
                .program
                .module
                .as_constant(value)
                .unwrap_or_default()
                .into(),
        }
    }
}
