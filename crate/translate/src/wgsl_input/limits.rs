//! Refuses, from its tokens alone, the WGSL on which naga's reader would run out of stack, time or memory.

use super::tokens::{is_word, tokens};
use rustc_hash::FxHashMap;
use shaderscope_ir::limits;

pub struct Excess<'a> {
    /// Where the limit is passed.
    pub token: &'a str,
    pub limit: usize,
    /// What the limit counts.
    pub what: &'static str,
}

pub fn check(text: &str) -> Result<(), Excess<'_>> {
    let tokens: Vec<&str> = tokens(text).collect();
    check_lengths(&tokens)?;
    check_copies(&tokens)
}

/// naga recurses along chains that are not nesting, and takes time by the square of a function's length.
fn check_lengths<'a>(tokens: &[&'a str]) -> Result<(), Excess<'a>> {
    let mut operators = Operators::default();
    let mut declarations = 0;
    let mut in_function = 0;
    let mut outside = 0;
    let mut elses = 0;
    // For each open brace, the `else`s so far in the chain that it is part of.
    let mut chains = Vec::new();
    let mut before = "";
    for &token in tokens {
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
        if chains.is_empty() {
            in_function = 0;
            outside += 1;
        } else {
            in_function += 1;
        }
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
                return Err(Excess { token, limit, what });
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
                open.most = open.most.max(self.count);
                self.count = open.count_before;
            }
            _ => {}
        }
    }
}

/// naga spells out a constant array or a struct wherever its name is used, so a few lines can stand for billions.
fn check_copies<'a>(tokens: &[&'a str]) -> Result<(), Excess<'a>> {
    let mut parts = Parts::default();
    let mut locals = Vec::new();
    let mut depth = 0usize;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let Some((name, declaration)) = declaration(&tokens[at..]) else {
            continue;
        };
        if depth == 0 {
            parts.uncounted.insert(name, declaration);
        } else {
            locals.push((name, declaration));
        }
    }
    for (name, declaration) in locals {
        let count = parts.in_declaration(declaration).max(parts.of(name));
        parts.counted.insert(name, count);
    }
    let mut copied = 0usize;
    for &token in tokens {
        copied = copied.saturating_add(parts.of(token));
        if copied > limits::EXPANDED_TOKENS {
            let what = "parts in all the uses of constant arrays and structs";
            return Err(Excess {
                token,
                limit: limits::EXPANDED_TOKENS,
                what,
            });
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
    if !is_keyword(keyword) {
        return None;
    }
    let is_inside = |token: &&&str| !matches!(**token, ";" | "}") && !is_keyword(token);
    let length = rest.iter().take_while(is_inside).count();
    Some((*name, &rest[..length]))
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
        let mut all = 1usize;
        let mut largest = 0;
        let mut holds_all = false;
        for (at, &token) in tokens.iter().enumerate() {
            let count = self.of(token);
            holds_all |=
                matches!(token, "array" | "{") || (count > 0 && tokens.get(at + 1) == Some(&"("));
            all = all
                .saturating_add(count)
                .saturating_add(usize::from(token == ","));
            largest = largest.max(count);
        }
        if holds_all { all } else { largest }
    }
}
