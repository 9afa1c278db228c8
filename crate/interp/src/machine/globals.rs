//! Lets a debugger carry global variables over from one program to another.

use super::Machine;
use crate::lanes::Rows;
use crate::{Memory, Program};
use shaderscope_ir::{Bits, Value};

impl Program<'_> {
    fn position_of(&self, variable: Value) -> Option<usize> {
        self.globals
            .iter()
            .position(|global| global.variable == variable)
    }
}

impl Machine<'_> {
    /// Gives one lane its own value of a private variable or an output, after [`start`](Self::start).
    pub fn set_global(
        &mut self,
        variable: Value,
        lane: usize,
        components: impl IntoIterator<Item = Bits>,
    ) {
        let Some(position) = self.program.position_of(variable) else {
            return;
        };
        let global = &self.program.globals[position];
        if let Some(first) = global.row {
            let count = global.initial.len();
            self.registers
                .set_lane(Rows { first, count }, lane, components);
        }
    }
}

impl Memory {
    /// All that a buffer or a workgroup's variable holds.
    pub fn contents(&mut self, program: &Program, variable: Value) -> Option<&mut Vec<Bits>> {
        self.buffers.get_mut(program.position_of(variable)?)
    }
}
