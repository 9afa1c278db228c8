//! Turns assembly text into a binary module. Ids are numbered in the order in which they first
//! appear.
//!
//! One pass is enough: a name gets its number when it is first seen, even if that is before its
//! definition. At the end, every name must have been defined.

use super::number;
use super::tokens::{Token, tokenize};
use crate::grammar::{self, Context, Expected, Kind, NumberType};
use crate::words::{self, HEADER_WORDS, MAX_INSTRUCTION_WORDS};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, FileId, Span};

/// A binary module, and where each part of it stood in the text.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub words: Vec<u32>,
    /// The word offset and the text of each instruction, in order.
    pub(crate) spans: Vec<(usize, Span)>,
}

impl Assembly {
    /// The text of the instruction that holds a word.
    pub fn span(&self, word: usize) -> Span {
        let index = self
            .spans
            .partition_point(|&(offset, _)| offset <= word)
            .saturating_sub(1);
        self.spans
            .get(index)
            .map_or(Span::NOWHERE, |&(_, span)| span)
    }
}

/// Assembles the text of `file`. Without a `; Version: 1.N` comment at the top, the module is of
/// SPIR-V 1.6.
pub fn assemble(text: &str, file: FileId) -> Result<Assembly, Diagnostic> {
    let tokens = tokenize(text, file)?;
    let first_token = tokens
        .first()
        .map_or(text.len(), |token| token.span.start as usize);
    let opening_comments = &text[..first_token];
    let minor_version = version_header(opening_comments, file)?;
    let mut assembler = Assembler::default();
    assembler.output.words.resize(HEADER_WORDS, 0);
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let (instruction, after) = rest.split_at(instruction_length(rest));
        assembler.instruction(instruction)?;
        rest = after;
    }
    if let Some(id) = assembler.ids.iter().find(|id| id.definition.is_none()) {
        return Err(Diagnostic::error(
            id.first.span,
            format!("`{}` is never defined", id.first.text),
        ));
    }
    let header = words::header(minor_version, assembler.ids.len() as u32 + 1);
    assembler.output.words[..HEADER_WORDS].copy_from_slice(&header);
    Ok(assembler.output)
}

/// The minor version that the opening comments ask for.
fn version_header(comments: &str, file: FileId) -> Result<u8, Diagnostic> {
    const HEADER: &str = "; Version:";
    let Some(start) = comments.find(HEADER) else {
        return Ok(6);
    };
    let line = comments[start..]
        .split(['\n', '\r'])
        .next()
        .unwrap_or_default();
    match line[HEADER.len()..].trim().as_bytes() {
        [b'1', b'.', minor @ b'0'..=b'6'] => Ok(minor - b'0'),
        _ => Err(Diagnostic::error(
            Span::new(file, start..start + line.len()),
            "the version must be from 1.0 to 1.6",
        )),
    }
}

/// How many of the tokens belong to the first instruction. Line ends mean nothing: an instruction
/// goes on until the next opcode or `%id =`.
fn instruction_length(tokens: &[Token]) -> usize {
    let assigns = |at: usize| tokens.get(at + 1).is_some_and(|token| token.text == "=");
    let first_operand = if assigns(0) { 3 } else { 1 };
    (first_operand..tokens.len())
        .find(|&at| tokens[at].is_opcode() || assigns(at))
        .unwrap_or(tokens.len())
}

struct NamedId<'a> {
    /// Where the name first appears.
    first: Token<'a>,
    definition: Option<Span>,
}

#[derive(Default)]
struct Assembler<'a> {
    output: Assembly,
    /// Id `n` is at `n - 1`.
    ids: Vec<NamedId<'a>>,
    numbers: FxHashMap<&'a str, u32>,
    context: Context,
    expected: Expected,
}

impl<'a> Assembler<'a> {
    fn instruction(&mut self, tokens: &[Token<'a>]) -> Result<(), Diagnostic> {
        let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
        let (result, opcode, operands) = match tokens {
            [result, Token { text: "=", .. }, opcode, operands @ ..] => {
                (Some(*result), opcode, operands)
            }
            _ => (None, &tokens[0], &tokens[1..]),
        };
        let fault =
            |what: &str| Diagnostic::error(opcode.span, format!("`{}` {what}", opcode.text));
        let entry = opcode
            .text
            .strip_prefix("Op")
            .and_then(grammar::instruction_named);
        let entry = entry.ok_or_else(|| {
            let version = grammar::SDK_VERSION;
            fault("is not a SPIR-V instruction").help(format!(
                "Shaderscope has the grammar of Vulkan SDK {version}, and no newer instruction"
            ))
        })?;
        let result_at = entry
            .operands
            .iter()
            .position(|operand| operand.kind == Kind::IdResult);
        // The text has the result id before the opcode, and the binary has it among the operands.
        let mut operands = operands.to_vec();
        match (result_at, result) {
            (Some(at), Some(_)) if at > operands.len() => return Err(fault("needs a result type")),
            (Some(at), Some(result)) => operands.insert(at, result),
            (Some(_), None) => {
                return Err(
                    fault("has a result").help(format!("write `%name = {} …`", opcode.text))
                );
            }
            (None, Some(_)) => return Err(fault("has no result to name")),
            (None, None) => {}
        }

        let start = self.output.words.len();
        self.output.words.push(0);
        self.output.spans.push((start, span));
        self.expected.start(entry.operands);
        for token in operands {
            let surplus = || {
                Diagnostic::error(
                    token.span,
                    format!("`{}` takes no more operands", opcode.text),
                )
            };
            let kind = self.expected.next().ok_or_else(surplus)?;
            self.operand(kind, token, start)?;
        }
        if let Some(kind) = self.expected.required() {
            return Err(Diagnostic::error(
                span,
                format!(
                    "`{}` ends where {} must come",
                    opcode.text,
                    grammar::describe(kind)
                ),
            ));
        }

        let written = &mut self.output.words[start..];
        if written.len() > MAX_INSTRUCTION_WORDS {
            return Err(fault(&format!(
                "is longer than SPIR-V's limit of {MAX_INSTRUCTION_WORDS} words"
            )));
        }
        written[0] = words::first_word(entry.opcode, written.len());
        if let Some(at) = result_at {
            let result_type = if at == 1 { Some(written[1]) } else { None };
            self.context.record(
                entry.opcode,
                result_type,
                written[at + 1],
                &written[at + 2..],
            );
        }
        Ok(())
    }

    fn operand(
        &mut self,
        kind: Kind,
        token: Token<'a>,
        instruction_start: usize,
    ) -> Result<(), Diagnostic> {
        let mismatch = || {
            Diagnostic::error(
                token.span,
                format!(
                    "expected {}, found `{}`",
                    grammar::describe(kind),
                    token.text
                ),
            )
        };
        let previous = self.output.words[self.output.words.len() - 1];
        let integer = |text| number::parse(text, NumberType::UINT).map(|number| number as u32);
        let word = match kind {
            _ if grammar::is_id(kind) && token.text.len() > 1 && token.text.starts_with('%') => {
                Some(self.id(kind, token)?)
            }
            _ if grammar::is_id(kind) => None,
            Kind::LiteralString => {
                let string = token.string().ok_or_else(mismatch)?;
                if string.contains('\0') {
                    return Err(mismatch());
                }
                self.output.words.extend(words::encode_string(&string));
                return Ok(());
            }
            Kind::LiteralContextDependentNumber => {
                return self.typed_number(token, self.output.words[instruction_start + 1]);
            }
            // The way to write a value that the grammar has no name for.
            _ if token.text.starts_with('!') => integer(&token.text[1..]),
            Kind::LiteralInteger => integer(token.text),
            Kind::LiteralFloat => {
                number::parse(token.text, NumberType::FLOAT).map(|bits| bits as u32)
            }
            Kind::LiteralSpecConstantOpInteger => {
                grammar::instruction_named(token.text).map(|entry| entry.opcode as u32)
            }
            Kind::LiteralExtInstInteger => integer(token.text).or_else(|| {
                self.context
                    .set(previous)?
                    .iter()
                    .find(|entry| entry.opname == token.text)
                    .map(|entry| entry.opcode.into())
            }),
            _ => grammar::enumerant_value(kind, token.text),
        };
        let word = word.ok_or_else(mismatch)?;
        self.output.words.push(word);
        self.expected.follow(kind, word, previous, &self.context);
        Ok(())
    }

    /// Writes a literal of the type that `typed_id` is or has: a constant's type, or a switch's
    /// selector.
    fn typed_number(&mut self, token: Token, typed_id: u32) -> Result<(), Diagnostic> {
        let fault =
            |what: String| Diagnostic::error(token.span, format!("`{}` {what}", token.text));
        let ty = self
            .context
            .number(typed_id)
            .ok_or_else(|| fault("needs a numeric type that is defined before it".into()))?;
        let bits = number::parse(token.text, ty).ok_or_else(|| {
            let kind = match ty {
                NumberType::Integer { signed: true, .. } => "a signed integer",
                NumberType::Integer { .. } => "an unsigned integer",
                _ => "a float",
            };
            fault(format!("is not {kind} of {} bits", ty.bits()))
        })?;
        self.output
            .words
            .extend(&[bits as u32, (bits >> 32) as u32][..ty.words()]);
        Ok(())
    }

    /// The number of a `%name`. A name that has not been seen before gets the next one.
    fn id(&mut self, kind: Kind, token: Token<'a>) -> Result<u32, Diagnostic> {
        let number = *self.numbers.entry(token.text).or_insert_with(|| {
            self.ids.push(NamedId {
                first: token,
                definition: None,
            });
            self.ids.len() as u32
        });
        if kind == Kind::IdResult
            && let Some(earlier) = self.ids[number as usize - 1].definition.replace(token.span)
        {
            let error = Diagnostic::error(
                token.span,
                format!("`{}` is defined a second time", token.text),
            );
            return Err(error.label(earlier, "first defined here"));
        }
        Ok(number)
    }
}
