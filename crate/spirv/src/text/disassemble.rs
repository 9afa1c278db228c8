//! Prints a binary module as text that `spirv-as` and our own assembler read back.

use super::friendly_names::FriendlyNames;
use super::number;
use crate::binary::{Binary, Error, Instruction, Operand};
use crate::grammar::{self, Kind, NumberType};
use crate::words;
use rspirv::spirv::Op;
use std::fmt::{self, Write};
use std::ops::Range;

/// Result ids are aligned to the right, so that opcodes start in this column.
const OPCODE_COLUMN: usize = 15;

/// A module as text, and where each instruction is in it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub text: String,
    /// The word offset of each instruction in order, and its bytes in `text`, without the indent.
    pub instructions: Vec<(usize, Range<usize>)>,
}

/// Fails only if the words are not a well-formed module.
pub fn disassemble(words: &[u32]) -> Result<Listing, Error> {
    let binary = Binary::read(words)?;
    let printer = Printer {
        names: FriendlyNames::of(&binary),
        binary: &binary,
    };
    let mut text = format!(
        "; SPIR-V\n; Version: 1.{}\n; Bound: {}\n",
        binary.minor_version, binary.bound
    );
    let mut instructions = Vec::with_capacity(binary.instructions.len());
    let mut line = String::new();
    for instruction in &binary.instructions {
        line.clear();
        let opcode_at = printer
            .instruction(&mut line, instruction)
            .unwrap_or_default();
        if instruction.opcode == Op::Function {
            text.push('\n');
        }
        text.extend(std::iter::repeat_n(
            ' ',
            OPCODE_COLUMN.saturating_sub(opcode_at),
        ));
        instructions.push((instruction.offset, text.len()..text.len() + line.len()));
        text.push_str(&line);
        text.push('\n');
    }
    Ok(Listing { text, instructions })
}

struct Printer<'a> {
    binary: &'a Binary<'a>,
    names: FriendlyNames,
}

impl Printer<'_> {
    /// Returns where in the line the opcode starts.
    fn instruction(
        &self,
        line: &mut String,
        instruction: &Instruction,
    ) -> Result<usize, fmt::Error> {
        if let Some(result) = instruction.result {
            write!(line, "%{} = ", self.names.get(result))?;
        }
        let opcode_at = line.len();
        write!(line, "{}", grammar::opcode_name(instruction.opcode))?;
        if let Some(ty) = instruction.result_type {
            write!(line, " %{}", self.names.get(ty))?;
        }
        for &operand in self.binary.operands(instruction) {
            match operand.kind {
                _ if operand.is_id() => write!(line, " %{}", self.names.get(operand.word()))?,
                Kind::LiteralInteger => write!(line, " {}", operand.word())?,
                _ => match self.spelling(instruction, operand) {
                    Some(text) => write!(line, " {text}")?,
                    None => write!(line, " !{}", operand.word())?,
                },
            }
        }
        Ok(opcode_at)
    }

    /// `None` for a value that the grammar has no name for.
    fn spelling(&self, instruction: &Instruction, operand: Operand) -> Option<String> {
        let context = &self.binary.context;
        let word = operand.word();
        Some(match operand.kind {
            Kind::LiteralString => {
                format!(
                    "\"{}\"",
                    words::decode_string(operand.words)
                        .replace('\\', "\\\\")
                        .replace('"', "\\\"")
                )
            }
            Kind::LiteralFloat => number::print(word.into(), NumberType::FLOAT),
            Kind::LiteralContextDependentNumber => {
                let ty = context.number(instruction.result_type.unwrap_or(instruction.words[0]))?;
                number::print(words::decode_number(operand.words), ty)
            }
            Kind::LiteralExtInstInteger => {
                let entry = context
                    .set(instruction.words[0])
                    .and_then(|set| set.lookup_opcode(word));
                entry.map_or_else(|| word.to_string(), |entry| entry.opname.into())
            }
            Kind::LiteralSpecConstantOpInteger => grammar::instruction(word)?.opname.into(),
            kind => grammar::enumerant_name(kind, word)?,
        })
    }
}
