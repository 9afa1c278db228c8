//! The macros that a source defines, and where its own text uses them.

use crate::Input;
use crate::syntax::{self, Syntax};
use crate::text::Text;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::Span;
use shaderscope_preprocess::{Symbol, Token};

pub struct Macro {
    pub name: String,
    /// From its name to the end of its body.
    pub span: Span,
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Vec<String>>,
    /// `None` unless the body is an expression.
    pub body: Option<Syntax>,
}

#[derive(Clone, Copy)]
pub struct MacroUse {
    /// A position in [`Macros::all`].
    pub definition: usize,
    /// Of the name and the arguments.
    pub span: Span,
    /// The use in whose arguments it stands.
    parent: Option<usize>,
}

#[derive(Default)]
pub struct Macros {
    pub all: Vec<Macro>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// In the order of their spans.
    pub uses: Vec<MacroUse>,
    /// The names that an `#if` tests.
    pub tested: FxHashSet<String>,
}

impl Macros {
    pub fn find(input: &Input, text: &Text) -> Self {
        let defined: FxHashSet<Span> = input.macros.iter().map(|&(_, span)| span).collect();
        let mut macros = Self::default();
        for directive in &text.directives {
            match (text.word(&directive[0]), &directive[1..]) {
                ("define", [name, rest @ ..]) if defined.contains(&name.span) => {
                    macros.define(text, name, rest)
                }
                ("if" | "ifdef" | "ifndef" | "elif", condition) => {
                    macros
                        .tested
                        .extend(condition.iter().map(|token| text.word(token).to_string()));
                }
                _ => {}
            }
        }
        if !macros.all.is_empty() {
            macros.find_uses(text);
        }
        macros
    }

    fn define(&mut self, text: &Text, name: &Token, rest: &[Token]) {
        let mut body = rest;
        let mut parameters = None;
        if rest
            .first()
            .is_some_and(|next| next.is(Symbol::OpenParen) && next.span.start == name.span.end)
        {
            let end = rest
                .iter()
                .position(|token| token.is(Symbol::CloseParen))
                .unwrap_or(0);
            let names = rest[..end].iter().filter(|token| token.word().is_some());
            parameters = Some(names.map(|token| text.word(token).to_string()).collect());
            body = &rest[end + 1..];
        }
        let words: Vec<String> = body
            .iter()
            .map(|token| token.spelling(&text.names))
            .collect();
        let positions = self.by_name.entry(text.word(name).into()).or_default();
        positions.push(self.all.len());
        self.all.push(Macro {
            name: text.word(name).into(),
            span: name.span.to(rest.last().unwrap_or(name).span),
            parameters,
            body: syntax::parse(&words.join(" ")),
        });
    }

    /// The definition that a name has at a place.
    pub fn named(&self, text: &Text, name: &str, place: Span) -> Option<usize> {
        let mut positions = self.by_name.get(name)?.iter().copied();
        positions.rfind(|&position| text.rank(self.all[position].span) <= text.rank(place))
    }

    fn find_uses(&mut self, text: &Text) {
        // The uses whose arguments have not ended, each with the depth of parentheses outside it.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut depth = 0;
        for (position, token) in text.tokens.iter().enumerate() {
            if token.is(Symbol::OpenParen) {
                depth += 1;
            } else if token.is(Symbol::CloseParen) {
                depth = usize::saturating_sub(depth, 1);
                if let Some((ended, _)) = open.pop_if(|(_, outside)| *outside == depth) {
                    self.uses[ended].span = self.uses[ended].span.to(token.span);
                }
            } else if let Some(definition) = self.named(text, text.word(token), token.span) {
                let parent = open.last().map(|&(parent, _)| parent);
                if self.all[definition].parameters.is_some() {
                    if !text
                        .tokens
                        .get(position + 1)
                        .is_some_and(|next| next.is(Symbol::OpenParen))
                    {
                        continue;
                    }
                    open.push((self.uses.len(), depth));
                }
                self.uses.push(MacroUse {
                    definition,
                    span: token.span,
                    parent,
                });
            }
        }
    }

    /// The positions of the uses that a span lies in, the outermost first.
    pub fn uses_around(&self, span: Span) -> Vec<usize> {
        let started = self
            .uses
            .partition_point(|used| used.span.ranks() <= span.ranks());
        let chain = std::iter::successors(started.checked_sub(1), |&inner| self.uses[inner].parent);
        let holds = |&position: &usize| {
            self.uses[position].span.file == span.file && self.uses[position].span.end >= span.end
        };
        let mut around: Vec<usize> = chain.filter(holds).collect();
        around.reverse();
        around
    }
}
