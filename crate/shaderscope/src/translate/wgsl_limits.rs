//! Refuses, from its tokens alone, the WGSL on which naga's reader would run out of stack, time or memory.

use super::wgsl_tokens::{is_word, tokens};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, FileId, Span, limits};

/// The token at which a limit is passed, the limit, and what it counts.
type Excess<'a> = (&'a str, usize, &'static str);

pub fn check(text: &str, file: FileId) -> Result<(), Box<Diagnostic>> {
    check_lengths(text)
        .and_then(|()| check_copies(text))
        .map_err(|(token, limit, what)| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            let message = format!("this is past the limit for WGSL of {limit} {what}");
            Diagnostic::error(Span::new(file, start..start + token.len()), message).into()
        })
}

/// naga recurses along chains that are not nesting, and takes time by the square of a function's length.
fn check_lengths(text: &str) -> Result<(), Excess<'_>> {
    let (mut operators, mut declarations, mut before) = (Operators::default(), 0, "");
    let (mut in_function, mut outside) = (0, 0);
    // For each open brace, the `else`s so far in the chain that it is part of.
    let (mut chains, mut elses) = (Vec::new(), 0);
    for token in tokens(text) {
        match token {
            "else" => elses += 1,
            "if" if before != "else" => elses = chains.last().copied().unwrap_or(0),
            "{" => chains.push(elses),
            "}" => elses = chains.pop().unwrap_or(0),
            "fn" | "const" | "alias" | "struct" | "override" if chains.is_empty() => {
                declarations += 1
            }
            _ => {}
        }
        operators.read(token, before);
        (in_function, outside) = if chains.is_empty() {
            (0, outside + 1)
        } else {
            (in_function + 1, outside)
        };
        before = token;
        for (count, limit, what) in [
            (operators.count, 512, "operators in one expression"),
            (elses, 127, "`else` branches in one chain"),
            (declarations, 2000, "functions, constants and types"),
            (
                in_function.max(outside),
                100_000,
                "tokens in one function, or outside all functions",
            ),
        ] {
            if count > limit {
                return Err((token, limit, what));
            }
        }
    }
    Ok(())
}

/// Counts the operators of an expression. Of the arguments of a call, only the one with the most counts.
#[derive(Default)]
struct Operators {
    count: usize,
    brackets: Vec<Bracket>,
}

struct Bracket {
    count_before: usize,
    most: usize,
    /// A comma inside one, as in `array<f32, 2>`, ends no argument.
    open_templates: usize,
}

impl Operators {
    fn read(&mut self, token: &str, before: &str) {
        let follows_number = before.starts_with(|first: char| first.is_ascii_digit());
        let is_operator = "+-*/%&|^!~<>[".contains(token) || (token == "." && !follows_number);
        self.count += usize::from(is_operator);
        match (token, self.brackets.last_mut()) {
            (";" | "{" | "}" | ":", _) => *self = Self::default(),
            ("(" | "[", _) => self.brackets.push(Bracket {
                count_before: self.count,
                most: 0,
                open_templates: 0,
            }),
            (")" | "]", _) => {
                self.count = self
                    .count
                    .max(self.brackets.pop().map_or(0, |bracket| bracket.most))
            }
            ("<", Some(open)) if before.starts_with(is_word) && !follows_number => {
                open.open_templates += 1
            }
            (">", Some(open)) => open.open_templates = open.open_templates.saturating_sub(1),
            (",", Some(open)) if open.open_templates == 0 => {
                (open.most, self.count) = (open.most.max(self.count), open.count_before);
            }
            _ => {}
        }
    }
}

/// naga spells out a constant array or a struct wherever its name is used, so a few lines can stand for billions.
fn check_copies(text: &str) -> Result<(), Excess<'_>> {
    let tokens: Vec<&str> = tokens(text).collect();
    let (mut parts, mut locals, mut depth) = (Parts::default(), Vec::new(), 0usize);
    for (at, &token) in tokens.iter().enumerate() {
        depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
        match declaration(&tokens[at..]) {
            Some((name, declaration)) if depth == 0 => {
                drop(parts.uncounted.insert(name, declaration))
            }
            local => locals.extend(local),
        }
    }
    for (name, declaration) in locals {
        let count = parts.in_declaration(declaration).max(parts.of(name));
        parts.counted.insert(name, count);
    }
    let mut copied = 0usize;
    for token in tokens.iter().copied() {
        copied = copied.saturating_add(parts.of(token));
        if copied > limits::EXPANDED_TOKENS {
            return Err((
                token,
                limits::EXPANDED_TOKENS,
                "parts in all the uses of constant arrays and structs",
            ));
        }
    }
    Ok(())
}

/// The name and the tokens of the constant or type that `tokens` starts with.
fn declaration<'t, 'a>(tokens: &'t [&'a str]) -> Option<(&'a str, &'t [&'a str])> {
    let is_keyword = |token: &str| matches!(token, "const" | "alias" | "struct");
    let [keyword, name, rest @ ..] = tokens else {
        return None;
    };
    let length = || {
        rest.iter()
            .take_while(|&&token| !matches!(token, ";" | "}") && !is_keyword(token))
            .count()
    };
    is_keyword(keyword).then(|| (*name, &rest[..length()]))
}

/// About how many parts each name stands for: none for a scalar or a vector.
#[derive(Default)]
struct Parts<'t, 'a> {
    counted: FxHashMap<&'a str, usize>,
    /// Declarations outside functions, which may come after their uses.
    uncounted: FxHashMap<&'a str, &'t [&'a str]>,
}

impl<'a> Parts<'_, 'a> {
    fn of(&mut self, name: &'a str) -> usize {
        if let Some(declaration) = self.uncounted.remove(name) {
            let count = self.in_declaration(declaration);
            self.counted.insert(name, count);
        }
        self.counted.get(name).copied().unwrap_or(0)
    }

    /// Only an array, a struct or a struct's constructor holds all that it names. Anything else picks from them.
    fn in_declaration(&mut self, tokens: &[&'a str]) -> usize {
        let (mut all, mut largest, mut holds_all) = (1usize, 0, false);
        for (at, &token) in tokens.iter().enumerate() {
            let count = self.of(token);
            holds_all |=
                matches!(token, "array" | "{") || (count > 0 && tokens.get(at + 1) == Some(&"("));
            (all, largest) = (
                all.saturating_add(count)
                    .saturating_add(usize::from(token == ",")),
                largest.max(count),
            );
        }
        if holds_all { all } else { largest }
    }
}
