//! The encoding of a module as 32-bit words: its header, strings and instructions.

use rspirv::spirv::{MAGIC_NUMBER, Op};

pub(crate) const HEADER_WORDS: usize = 5;
/// An instruction's length has 16 bits.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xFFFF;
/// The largest id bound that the specification's universal limits allow.
pub(crate) const MAX_BOUND: u32 = 0x3F_FFFF;

/// The header of a module of SPIR-V 1.`minor`, whose ids are all below `bound`.
pub(crate) fn header(minor: u8, bound: u32) -> [u32; HEADER_WORDS] {
    [MAGIC_NUMBER, 1 << 16 | u32::from(minor) << 8, 0, bound, 0]
}

/// An instruction starts with its length in words in the high half, and its opcode in the low half.
pub(crate) fn first_word(opcode: Op, length: usize) -> u32 {
    (length as u32) << 16 | opcode as u32
}

/// UTF-8 with a zero byte at the end, padded to whole words.
pub(crate) fn encode_string(text: &str) -> impl Iterator<Item = u32> {
    let bytes = text.as_bytes();
    (0..=bytes.len() / 4).map(move |word| {
        bytes[4 * word..]
            .iter()
            .take(4)
            .rev()
            .fold(0, |packed, &byte| packed << 8 | u32::from(byte))
    })
}

pub(crate) fn decode_string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
        .collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// How many of `words` the string at their start takes, if it ends among them.
pub(crate) fn string_length(words: &[u32]) -> Option<usize> {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map(|last| last + 1)
}

/// A literal of one or two words, the low one first.
pub(crate) fn decode_number(words: &[u32]) -> u64 {
    words
        .iter()
        .rev()
        .fold(0, |number, &word| number << 32 | u64::from(word))
}
