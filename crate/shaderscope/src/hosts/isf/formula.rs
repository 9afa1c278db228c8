//! Reads the formula for a target's size, such as `floor($WIDTH / 4.0)`, into postfix order.
//!
//! It is precedence climbing. The page works the formula out in each frame, as it may name a control.

use crate::hosts::Term;
use shaderscope_ir::limits;

const OF_ONE: [&str; 6] = ["floor", "ceil", "round", "abs", "sqrt", "log2"];
/// Given more than two arguments, these take them one after another.
const OF_TWO: [&str; 3] = ["min", "max", "pow"];
/// Each with how tightly it binds.
const OPERATORS: [(&str, u8); 7] = [
    ("**", 3),
    ("^", 3),
    ("*", 2),
    ("/", 2),
    ("%", 2),
    ("+", 1),
    ("-", 1),
];

struct Reader<'a> {
    rest: &'a str,
    is_control: &'a dyn Fn(&str) -> bool,
    terms: Vec<Term>,
}

/// The error finishes a sentence that starts with the formula.
pub fn read(text: &str, is_control: &dyn Fn(&str) -> bool) -> Result<Vec<Term>, String> {
    let mut reader = Reader {
        rest: text,
        is_control,
        terms: Vec::new(),
    };
    reader.expression(1, 0)?;
    if !reader.rest.trim().is_empty() {
        return Err(not_arithmetic());
    }
    Ok(reader.terms)
}

fn not_arithmetic() -> String {
    "is not arithmetic".into()
}

impl<'a> Reader<'a> {
    fn eat(&mut self, mark: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        if self.eat(mark) {
            return Ok(());
        }
        Err(format!("lacks a `{mark}`"))
    }

    fn word(&mut self) -> &'a str {
        let is_part = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '.' | '$');
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|next| !is_part(next)).unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn push(&mut self, word: &str) {
        self.terms.push(Term::Word(word.into()));
    }

    fn expression(&mut self, loosest: u8, depth: usize) -> Result<(), String> {
        if depth > limits::NESTING {
            return Err("is nested too deeply".into());
        }
        self.operand(depth + 1)?;
        while let Some(&(mark, binding)) = OPERATORS
            .iter()
            .find(|&&(mark, binding)| binding >= loosest && self.eat(mark))
        {
            // A power groups from the right.
            let is_power = binding == 3;
            self.expression(if is_power { binding } else { binding + 1 }, depth + 1)?;
            self.push(if is_power { "pow" } else { mark });
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), String> {
        if self.eat("-") {
            self.terms.push(Term::Number(0.0));
            self.expression(3, depth)?;
            self.push("-");
            return Ok(());
        }
        if self.eat("(") {
            self.expression(1, depth)?;
            return self.expect(")");
        }
        let word = self.word();
        if let Some(name) = word.strip_prefix('$') {
            if name != "WIDTH" && name != "HEIGHT" && !(self.is_control)(name) {
                return Err(format!("names `{name}`, which is no input"));
            }
            self.push(word);
        } else if OF_ONE.contains(&word) || OF_TWO.contains(&word) {
            self.call(word, depth)?;
        } else {
            let number = word.parse().ok().filter(|&read| f64::is_finite(read));
            let number = number.ok_or_else(not_arithmetic)?;
            self.terms.push(Term::Number(number));
        }
        Ok(())
    }

    fn call(&mut self, function: &str, depth: usize) -> Result<(), String> {
        self.expect("(")?;
        self.expression(1, depth)?;
        if OF_ONE.contains(&function) {
            self.push(function);
        }
        while OF_TWO.contains(&function) && self.eat(",") {
            self.expression(1, depth)?;
            self.push(function);
        }
        self.expect(")")
    }
}
