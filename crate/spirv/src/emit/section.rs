//! A run of encoded instructions, which remembers what each of them came from.

use crate::words::{self, MAX_INSTRUCTION_WORDS};
use rspirv::spirv::Op;
use shaderscope_ir::{Inst, Value};

/// What an emitted instruction stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Where the instruction starts.
    pub word: u32,
    /// One IR instruction may become several. A phi comes from its construct, and a parameter from
    /// none.
    pub inst: Option<Inst>,
    /// The value that the instruction's result is.
    pub value: Option<Value>,
}

#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<u32>,
    pub origins: Vec<Origin>,
    /// The first instruction whose length does not fit in its first word.
    pub too_long: Option<Origin>,
}

impl Section {
    pub fn push(&mut self, opcode: Op, operands: &[u32]) {
        self.push_parts(opcode, &[], operands);
    }

    /// Writes an instruction whose operands are `first` and then `rest`.
    pub fn push_parts(&mut self, opcode: Op, first: &[u32], rest: &[u32]) {
        let start = self.begin(first);
        self.words.extend_from_slice(rest);
        self.end(opcode, start);
    }

    pub fn push_with_text(&mut self, opcode: Op, before: &[u32], text: &str, after: &[u32]) {
        let start = self.begin(before);
        self.words.extend(words::encode_string(text));
        self.words.extend_from_slice(after);
        self.end(opcode, start);
    }

    /// Says where the next instruction comes from.
    pub fn mark(&mut self, inst: Option<Inst>, value: Option<Value>) {
        self.origins.push(Origin {
            word: self.words.len() as u32,
            inst,
            value,
        });
    }

    /// Moves all of `other` to the end of this section.
    pub fn append(&mut self, other: &mut Section) {
        let shift = self.words.len() as u32;
        for mut origin in other.origins.drain(..) {
            origin.word += shift;
            self.origins.push(origin);
        }
        self.words.append(&mut other.words);
        self.too_long = self.too_long.or(other.too_long.take());
    }

    /// Leaves room for an instruction's first word, which [`Self::end`] fills in once the length is
    /// known.
    fn begin(&mut self, operands: &[u32]) -> usize {
        let start = self.words.len();
        self.words.push(0);
        self.words.extend_from_slice(operands);
        start
    }

    fn end(&mut self, opcode: Op, start: usize) {
        let length = self.words.len() - start;
        self.words[start] = words::first_word(opcode, length);
        if length > MAX_INSTRUCTION_WORDS {
            let inst = match self.origins.last() {
                Some(origin) if origin.word as usize == start => origin.inst,
                _ => None,
            };
            self.too_long.get_or_insert(Origin {
                word: start as u32,
                inst,
                value: None,
            });
        }
    }
}
