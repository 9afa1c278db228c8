//! Reads a binary module into instructions, each operand tagged with its kind from the grammar.
//!
//! What comes out is well formed: every instruction has the operands that it must, and every id is
//! in range and defined exactly once. Whether the instructions make sense together is the
//! importer's question.

use crate::grammar::{self, Context, Expected, Kind};
use crate::words::{self, HEADER_WORDS, MAX_BOUND};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use shaderscope_ir::{Diagnostic, Span, limits};
use std::ops::Range;

/// A fault in a module, and the word at which its instruction starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub word: usize,
    pub message: String,
}

impl Error {
    pub(crate) fn new(word: usize, message: impl Into<String>) -> Self {
        Self {
            word,
            message: message.into(),
        }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Diagnostic::error(
            Span::NOWHERE,
            format!("{} (at word {})", error.message, error.word),
        )
    }
}

/// Whether a file starts as a binary module does, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// The words of a `.spv` file in either byte order.
pub fn words_of(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    if bytes.len() > limits::SPIRV_BYTES {
        let message = format!(
            "the module is larger than the limit of {} MiB",
            limits::SPIRV_BYTES >> 20
        );
        return Err(Error::new(limits::SPIRV_BYTES / 4, message));
    }
    if !is_binary(bytes) {
        return Err(Error::new(
            0,
            "this is not a SPIR-V module: it does not start with the magic number",
        ));
    }
    let (chunks, rest) = bytes.as_chunks::<4>();
    if !rest.is_empty() {
        return Err(Error::new(
            chunks.len(),
            "the module is cut off in the middle of a word",
        ));
    }
    let decode = if chunks[0] == MAGIC_NUMBER.to_le_bytes() {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    Ok(chunks.iter().copied().map(decode).collect())
}

/// One operand of an instruction. A string or a 64-bit number has several words, and all else has
/// one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand<'a> {
    pub kind: Kind,
    pub words: &'a [u32],
}

impl Operand<'_> {
    pub fn word(self) -> u32 {
        self.words[0]
    }

    pub fn is_id(self) -> bool {
        grammar::is_id(self.kind)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction<'a> {
    pub opcode: Op,
    /// Where it starts in the module.
    pub offset: usize,
    pub result_type: Option<u32>,
    pub result: Option<u32>,
    /// The words after the result id. All that the grammar requires are there, so indexing them is
    /// safe.
    pub words: &'a [u32],
    /// Where its operands are in the [`Binary`]'s list.
    operands: Range<u32>,
}

impl Instruction<'_> {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.offset, message)
    }

    pub fn name(&self) -> String {
        grammar::opcode_name(self.opcode)
    }
}

/// A whole module that has been split into instructions.
pub(crate) struct Binary<'a> {
    /// The module is of SPIR-V 1.`minor_version`.
    pub minor_version: u8,
    /// Every id is below this.
    pub bound: u32,
    pub instructions: Vec<Instruction<'a>>,
    pub context: Context,
    operands: Vec<Operand<'a>>,
    /// For each id, one more than the index of its instruction; zero for an id that has none.
    definitions: Vec<u32>,
}

impl<'a> Binary<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self, Error> {
        let mut binary = Self::from_header(words)?;
        let mut expected = Expected::default();
        let mut offset = HEADER_WORDS;
        while let Some(&first) = words.get(offset) {
            let length = (first >> 16) as usize;
            if length == 0 {
                return Err(Error::new(offset, "an instruction has a length of zero"));
            }
            let Some(all) = words.get(offset..offset + length) else {
                return Err(Error::new(
                    offset,
                    "the module is cut off in the middle of an instruction",
                ));
            };
            binary.read_instruction(all, offset, &mut expected)?;
            offset += length;
        }
        binary.check_uses()?;
        Ok(binary)
    }

    /// The operands after the result id.
    pub fn operands(&self, instruction: &Instruction) -> &[Operand<'a>] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    /// The instruction whose result is `id`.
    pub fn definition(&self, id: u32) -> Option<&Instruction<'a>> {
        let number = *self.definitions.get(id as usize)? as usize;
        self.instructions.get(number.checked_sub(1)?)
    }

    fn from_header(words: &[u32]) -> Result<Self, Error> {
        let Some(&[MAGIC_NUMBER, version, _generator, bound, _]) = words.first_chunk() else {
            return Err(Error::new(
                0,
                "the module does not start with a whole SPIR-V header",
            ));
        };
        let [_, major, minor_version, _] = version.to_be_bytes();
        if major != 1 || minor_version > 6 {
            return Err(Error::new(
                1,
                format!("SPIR-V {major}.{minor_version} is not supported; 1.0 to 1.6 are"),
            ));
        }
        if bound > MAX_BOUND {
            return Err(Error::new(
                3,
                format!("the id bound {bound} is past SPIR-V's limit of {MAX_BOUND}"),
            ));
        }
        let instructions = Vec::with_capacity(words.len() / 4);
        let operands = Vec::with_capacity(words.len() / 2);
        let definitions = vec![0; bound as usize];
        Ok(Self {
            minor_version,
            bound,
            instructions,
            context: Context::default(),
            operands,
            definitions,
        })
    }

    /// Splits the words of one instruction into operands, asking the grammar for the kind of each.
    fn read_instruction(
        &mut self,
        all: &'a [u32],
        offset: usize,
        expected: &mut Expected,
    ) -> Result<(), Error> {
        let number = all[0] & 0xFFFF;
        let entry = grammar::instruction(number).ok_or_else(|| {
let message = if number < grammar::FIRST_EXTENSION_OPCODE {
format!("unknown opcode {number}")
} else {
let version = grammar::SDK_VERSION;
format!("opcode {number} is from an extension that is newer than Shaderscope's grammar, that of Vulkan SDK {version}")
};
Error::new(offset, message)
})?;
        let fault = |what: String| Error::new(offset, format!("`Op{}` {what}", entry.opname));
        let first_operand = self.operands.len() as u32;
        let mut result_type = None;
        let mut result = None;
        let mut after_result = 1;
        let mut at = 1;
        expected.start(entry.operands);
        while let Some(&word) = all.get(at) {
            let kind = expected
                .next()
                .ok_or_else(|| fault("has too many operands".into()))?;
            let words = self
                .operand_words(kind, all, at)
                .map_err(|what| fault(what.into()))?;
            if grammar::is_id(kind) && !(1..self.bound).contains(&word) {
                return Err(fault(format!(
                    "names %{word}, but the module's ids are from 1 to below {}",
                    self.bound
                )));
            }
            match kind {
                Kind::IdResultType => {
                    result_type = Some(word);
                    after_result = at + 1;
                }
                Kind::IdResult => {
                    result = Some(word);
                    after_result = at + 1;
                }
                _ => self.operands.push(Operand { kind, words }),
            }
            expected.follow(kind, word, all[at - 1], &self.context);
            at += words.len();
        }
        if let Some(kind) = expected.required() {
            return Err(fault(format!(
                "ends where {} must come",
                grammar::describe(kind)
            )));
        }
        let words = &all[after_result..];
        let operands = first_operand..self.operands.len() as u32;
        self.instructions.push(Instruction {
            opcode: entry.opcode,
            offset,
            result_type,
            result,
            words,
            operands,
        });
        if let Some(id) = result {
            self.context.record(entry.opcode, result_type, id, words);
            if self.definitions[id as usize] != 0 {
                return Err(fault(format!("defines %{id} a second time")));
            }
            self.definitions[id as usize] = self.instructions.len() as u32;
        }
        Ok(())
    }

    /// The words of the operand that starts at `all[at]`.
    fn operand_words(
        &self,
        kind: Kind,
        all: &'a [u32],
        at: usize,
    ) -> Result<&'a [u32], &'static str> {
        let length = match kind {
            Kind::LiteralString => {
                words::string_length(&all[at..]).ok_or("has a string with no end")?
            }
            Kind::LiteralContextDependentNumber => self
                .context
                .number(all[1])
                .ok_or("has a number whose type is not a numeric one")?
                .words(),
            _ => 1,
        };
        all.get(at..at + length)
            .ok_or("ends in the middle of a number")
    }

    /// An id may be used before its definition, so this has to wait until all is read.
    fn check_uses(&self) -> Result<(), Error> {
        for instruction in &self.instructions {
            let ids = self
                .operands(instruction)
                .iter()
                .filter(|operand| operand.is_id())
                .map(|operand| operand.word());
            for id in ids.chain(instruction.result_type) {
                if self.definition(id).is_none() {
                    let name = instruction.name();
                    return Err(
                        instruction.error(format!("`{name}` uses %{id}, which is never defined"))
                    );
                }
            }
        }
        Ok(())
    }
}
