//! Finds the source files that debug info names, and the lines and columns in them.

use super::DebugInfo;
use super::entry::string;
use super::files::{Drafts, Place};
use crate::binary::{Binary, Instruction};
use crate::words::decode_string;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use shaderscope_ir::limits;

impl DebugInfo {
    /// The place in the source that an instruction of debug info names.
    pub(super) fn place(&self, binary: &Binary, instruction: &Instruction) -> Option<Place> {
        if let (Op::Line, &[file, line, column]) = (instruction.opcode, instruction.words) {
            return Some(Place {
                file,
                start: (line, column),
                end: (line, column),
            });
        }
        let entry = self.entry(binary, instruction)?;
        let position = |line, column| entry.number(line).zip(entry.number(column));
        let (source, start, end) = match entry.what {
            Debug::DebugLine => (*entry.operands.first()?, position(1, 3)?, position(2, 4)),
            Debug::DebugInlinedAt => {
                let scope = self.entry_named(binary, *entry.operands.get(1)?)?;
                (
                    *scope.operands.get(source_operand(scope.what)?)?,
                    (entry.number(0)?, 0),
                    None,
                )
            }
            what => {
                let at = source_operand(what)?;
                (*entry.operands.get(at)?, position(at + 1, at + 2)?, None)
            }
        };
        let source = self.entry_named(binary, source)?;
        if source.what != Debug::DebugSource {
            return None;
        }
        Some(Place {
            file: *source.operands.first()?,
            start,
            end: end.unwrap_or(start),
        })
    }

    /// Gathers the text of each source file, and the places that are named in it.
    pub(super) fn drafts(&self, binary: &Binary) -> Drafts {
        let mut drafts = Drafts::default();
        let mut last_file = 0;
        let mut room = limits::SPIRV_BYTES;
        // Many sources could name one long string, so the text that is copied in all is limited.
        let mut text = |id: u32| {
            room = room.saturating_sub(
                binary
                    .definition(id)
                    .map_or(0, |string| 4 * string.words.len()),
            );
            if room > 0 {
                string(binary, id)
            } else {
                String::new()
            }
        };
        for instruction in &binary.instructions {
            let entry = self
                .entry(binary, instruction)
                .map(|entry| (entry.what, entry.operands));
            match (instruction.opcode, instruction.words, entry) {
                (Op::Source, [_, _, file, words @ ..], _) if !words.is_empty() => {
                    last_file = *file;
                    drafts.set_text(last_file, decode_string(words));
                }
                (_, _, Some((Debug::DebugSource, &[file, id, ..]))) => {
                    last_file = file;
                    drafts.set_text(last_file, text(id));
                }
                (Op::SourceContinued, words, _) => {
                    drafts.continue_text(last_file, &decode_string(words))
                }
                (_, _, Some((Debug::DebugSourceContinued, &[id, ..]))) => {
                    drafts.continue_text(last_file, &text(id))
                }
                _ => {
                    if let Some(place) = self.place(binary, instruction) {
                        drafts.make_room(place);
                    }
                }
            }
        }
        drafts
    }
}

/// The index of an instruction's source operand. Its line and its column are the next two.
fn source_operand(what: Debug) -> Option<usize> {
    match what {
        Debug::DebugLexicalBlock => Some(0),
        Debug::DebugFunction | Debug::DebugLocalVariable | Debug::DebugGlobalVariable => Some(2),
        _ => None,
    }
}
