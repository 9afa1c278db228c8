//! Recognizes the instructions of the debug info sets, and reads their operands.

use super::DebugInfo;
use crate::binary::{Binary, Instruction};
use crate::words::decode_string;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use shaderscope_ir::DebugFormat;

/// An instruction of either debug info set. The two number their instructions alike.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub what: Debug,
    pub operands: &'a [u32],
    pub format: DebugFormat,
    binary: &'a Binary<'a>,
}

impl Entry<'_> {
    /// The operand at `index` as a number. OpenCL's numbers are literals, and the other set's are
    /// constants.
    pub fn number(self, index: usize) -> Option<u32> {
        let word = *self.operands.get(index)?;
        match self.format {
            DebugFormat::OpenCl => Some(word),
            _ => match self.binary.definition(word) {
                Some(constant) if constant.opcode == Op::Constant => Some(constant.words[0]),
                _ => None,
            },
        }
    }
}

/// The text of an `OpString`; empty for any other id.
pub(super) fn string(binary: &Binary, id: u32) -> String {
    match binary.definition(id) {
        Some(string) if string.opcode == Op::String => decode_string(string.words),
        _ => String::new(),
    }
}

impl DebugInfo {
    /// `None` for an instruction that is not of a debug info set.
    pub(super) fn entry<'a>(
        &self,
        binary: &'a Binary<'a>,
        instruction: &Instruction<'a>,
    ) -> Option<Entry<'a>> {
        let [set, number, operands @ ..] = instruction.words else {
            return None;
        };
        if !matches!(
            instruction.opcode,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
        ) {
            return None;
        }
        let format = *self.sets.get(set)?;
        Some(Entry {
            what: Debug::from_u32(*number)?,
            operands,
            format,
            binary,
        })
    }

    pub(super) fn entry_named<'a>(&self, binary: &'a Binary<'a>, id: u32) -> Option<Entry<'a>> {
        self.entry(binary, binary.definition(id)?)
    }
}
