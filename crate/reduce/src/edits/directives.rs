//! Edits that do the preprocessor's work, so that the other edits can see the code.

use super::inlining::substituted;
use super::{Edit, replace};
use crate::code::{Class, Code};

/// A directive's text after its `#`, as tokens.
fn contents(code: &Code, at: usize) -> Option<Code> {
    let text = code.at(at).strip_prefix('#')?;
    let is_directive = code.is(at, Class::Directive);
    is_directive.then(|| Code::new(text.into(), code.syntax))
}

/// `#if … #else … #endif` becomes one of its arms, or nothing.
pub fn conditionals(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    // For each conditional that is open, the positions of its directives so far.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for at in code.all() {
        let Some(directive) = contents(code, at) else {
            continue;
        };
        match (directive.at(0), open.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => open.push(vec![at]),
            ("elif" | "else", Some(parts)) => parts.push(at),
            ("endif", Some(parts)) => {
                parts.push(at);
                let whole = parts[0]..at + 1;
                for arm in parts.windows(2) {
                    let kept = code.written(arm[0] + 1..arm[1]);
                    edits.push(vec![replace(code, whole.clone(), kept)]);
                }
                edits.push(vec![replace(code, whole, "")]);
                open.pop();
            }
            _ => {}
        }
    }
    edits
}

/// Each use of a macro becomes its body, and its `#define` goes.
pub fn macros(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for at in code.all() {
        let Some(define) = contents(code, at).filter(|words| words.at(0) == "define") else {
            continue;
        };
        let has_parameters = define.at(2) == "(" && define.gap(2).is_empty();
        let mut parameters = Vec::new();
        let mut body = 2..define.all().end;
        if has_parameters {
            parameters = define.split_at_commas(define.inside(2));
            body.start = define.skip(2);
        }
        let mut edit = vec![replace(code, at..at + 1, "")];
        for used in code.uses_of(define.at(1), at..code.all().end) {
            let mut run = used..used + 1;
            let mut given = Vec::new();
            if has_parameters && code.at(run.end) == "(" {
                let arguments = code.split_at_commas(code.inside(run.end));
                for (parameter, argument) in parameters.iter().zip(arguments) {
                    given.push((define.at(parameter.start), code.written(argument).into()));
                }
                run.end = code.skip(run.end);
            }
            edit.push(replace(
                code,
                run,
                substituted(&define, body.clone(), &given),
            ));
        }
        edits.push(edit);
    }
    edits
}
