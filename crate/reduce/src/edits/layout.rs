//! Drops the comments, and puts each statement on a line of its own.

use super::{Edit, Splice};
use crate::code::{Class, Code};

pub fn tidy(code: &Code) -> Vec<Edit> {
    let mut text = String::new();
    let mut open: Vec<&str> = Vec::new();
    for at in code.all() {
        let (before, token) = (code.before(at), code.at(at));
        let is_in_braces = open.last().is_none_or(|&bracket| bracket == "{");
        if matches!(token, ")" | "]" | "}") {
            open.pop();
        }
        let starts_line = match (before, token) {
            _ if at == 0 => false,
            _ if code.is(at, Class::Directive) || code.is(at - 1, Class::Directive) => true,
            ("{", "}") | ("}", "else" | ";" | ",") => false,
            ("{" | "}" | ";", _) | (_, "}") => is_in_braces,
            _ => false,
        };
        if starts_line {
            text.push('\n');
            text.extend(open.iter().map(|_| "  "));
        } else if at > 0 && !code.gap(at).is_empty() {
            text.push(' ');
        }
        text.push_str(token);
        if matches!(token, "(" | "[" | "{") {
            open.push(token);
        }
    }
    text.push('\n');
    let bytes = 0..code.text.len();
    vec![vec![Splice { bytes, text }]]
}
