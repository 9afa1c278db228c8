//! Gives back the names that naga drops: those of computed values, and of the variables that it makes for phis.
//!
//! naga's span for an expression is the bytes of the instruction that it came from, whose result id leads to `OpName`.

use naga::{Expression, Function, Module, Span};
use rustc_hash::FxHashMap;
use spirv::Op;

const HEADER_WORDS: usize = 5;

pub fn restore(module: &mut Module, words: &[u32]) {
    let names = Names::read(words);
    for (_, function) in module.functions.iter_mut() {
        names.name_phis(function);
        names.name_values(function);
    }
}

/// naga reads some lists of operands without counting them, so its spans in functions lie this many words too early.
pub fn uncounted_words(words: &[u32]) -> usize {
    let uncounted = |instruction: &[u32]| match instruction {
        [first, _, _, rest @ ..] if is(*first, Op::EntryPoint) => {
            rest.iter().skip_while(|&&word| word >> 24 != 0).skip(1).count()
        }
        [first, _, _, rest @ ..] if is(*first, Op::ExecutionMode) || is(*first, Op::TypeFunction) => rest.len(),
        _ => 0,
    };
    declarations(words).map(uncounted).sum()
}

/// The instructions before the first function.
fn declarations(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || rest.split_off(..length(*rest.first()?))).take_while(|next| !is(next[0], Op::Function))
}

struct Names<'a> {
    /// The module, as naga's spans index it.
    words: &'a [u32],
    /// The string operand of each id's `OpName`.
    of_id: FxHashMap<u32, &'a [u32]>,
}

impl<'a> Names<'a> {
    fn read(words: &'a [u32]) -> Self {
        let name = |instruction: &'a [u32]| match instruction {
            [first, id, name @ ..] if is(*first, Op::Name) => Some((*id, name)),
            _ => None,
        };
        let of_id = declarations(words).filter_map(name).collect();
        Self { words: &words[uncounted_words(words)..], of_id }
    }

    /// The first word of the instruction at `span`, and the name of its result.
    fn at(&self, span: Span) -> Option<(u32, String)> {
        let &[first, _result_type, id, ..] = self.words.get(span.to_range()?.start / 4..)? else { return None };
        let bytes = self.of_id.get(&id)?.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
        Some((first, String::from_utf8(bytes.collect()).ok()?))
    }

    fn name_phis(&self, function: &mut Function) {
        for (_, variable, span) in function.local_variables.iter_mut_span() {
            if variable.name.as_ref().is_some_and(|name| name.starts_with("phi_")) {
                match self.at(*span) {
                    Some((first, name)) if is(first, Op::Phi) => variable.name = Some(name),
                    None => variable.name = Some("merged".into()),
                    Some(_) => {}
                }
            }
        }
    }

    fn name_values(&self, function: &mut Function) {
        let mut later_span = Span::UNDEFINED;
        // One instruction can become several expressions, of which the last is its value.
        for (handle, expression) in function.expressions.iter().rev() {
            let span = function.expressions.get_span(handle);
            if std::mem::replace(&mut later_span, span) == span || expression.needs_pre_emit() {
                continue;
            }
            let Some((first, name)) = self.at(span) else { continue };
            let is_pointer = is(first, Op::AccessChain) || is(first, Op::InBoundsAccessChain);
            if !is_pointer && !matches!(expression, Expression::Load { .. }) {
                function.named_expressions.insert(handle, name);
            }
        }
    }
}

fn is(first_word: u32, opcode: Op) -> bool {
    first_word & 0xffff == opcode as u32
}

fn length(first_word: u32) -> usize {
    (first_word >> 16).max(1) as usize
}
