//! Leads from a span of naga's back to the SPIR-V instruction that it came from, and to the name of its result.

use super::Place;
use naga::{Module, Span};
use rustc_hash::FxHashMap;
use spirv::Op;

const HEADER_WORDS: usize = 5;

pub struct Instructions<'a> {
    words: &'a [u32],
    /// naga leaves some words of the declarations out of its count, so its spans in functions are short by this many.
    uncounted: usize,
    /// Where, by naga's count, the functions start.
    first_function: usize,
    /// The string operand of each id's `OpName`.
    names: FxHashMap<u32, &'a [u32]>,
}

impl<'a> Instructions<'a> {
    pub fn new(words: &'a [u32], module: &Module) -> Self {
        let mut names = FxHashMap::default();
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(&first) = rest
            .first()
            .filter(|&&first| opcode(first) != Some(Op::Function))
        {
            let (instruction, after) = rest.split_at(((first >> 16) as usize).clamp(1, rest.len()));
            if let (Some(Op::Name), [_, id, name @ ..]) = (opcode(first), instruction) {
                names.insert(*id, name);
            }
            rest = after;
        }
        let spans = module
            .functions
            .iter()
            .filter_map(|(function, _)| module.functions.get_span(function).to_range());
        let counted = spans.map(|bytes| bytes.start / 4).min().unwrap_or(0);
        Self {
            words,
            uncounted: (words.len() - rest.len()).saturating_sub(counted),
            first_function: counted,
            names,
        }
    }

    /// The index of the instruction's first word. Only the spans in functions can be trusted.
    pub fn word(&self, span: Span) -> Option<usize> {
        let counted = span.to_range()?.start / 4;
        if counted >= self.first_function {
            Some(counted + self.uncounted)
        } else {
            None
        }
    }

    /// The first word and the opcode of each instruction, from the one at `word` on.
    pub fn from(&self, word: usize) -> impl Iterator<Item = (usize, Op)> {
        from_word(self.words, word)
    }

    pub fn is_in_function(&self, span: Span) -> bool {
        self.word(span).is_some()
    }

    pub fn place(&self, span: Span) -> Place {
        self.word(span).map_or(Place::Unknown, Place::Word)
    }

    pub fn opcode(&self, span: Span) -> Option<Op> {
        opcode(*self.words.get(self.word(span)?)?)
    }

    /// For an instruction that has a result type and a result.
    pub fn name(&self, span: Span) -> Option<String> {
        let name = self.names.get(self.words.get(self.word(span)? + 2)?)?;
        String::from_utf8(
            name.iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .collect(),
        )
        .ok()
    }
}

pub fn opcode(first_word: u32) -> Option<Op> {
    Op::from_u32(first_word & 0xffff)
}

fn from_word(words: &[u32], mut at: usize) -> impl Iterator<Item = (usize, Op)> {
    std::iter::from_fn(move || {
        let start = at;
        let first = *words.get(start)?;
        at += (first as usize >> 16).max(1);
        Some((start, opcode(first).unwrap_or(Op::Nop)))
    })
}

/// The first word of each instruction that has this opcode.
pub fn all_with_opcode(words: &[u32], wanted: Op) -> impl Iterator<Item = usize> {
    let all = from_word(words, HEADER_WORDS);
    all.filter(move |&(_, opcode)| opcode == wanted)
        .map(|(word, _)| word)
}

pub fn first_with_opcode(words: &[u32], wanted: Op) -> Place {
    all_with_opcode(words, wanted)
        .next()
        .map_or(Place::Unknown, Place::Word)
}
