//! Edits that make an expression simpler. They read it as terms with operators between them, and
//! leave precedence and types for the compiler to judge.

use super::removals::remove_each;
use super::{Edit, remove, replace};
use crate::Syntax;
use crate::code::{Class, Code, Run};
use crate::structure;
use shaderscope_ir::limits;

const OPERATORS: [&str; 21] = [
    "+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "^^", "&", "|", "^",
    "<<", ">>", "?", ":",
];

/// A constant of each common type. The likeliest is last, and so is tried first.
fn constants(syntax: Syntax) -> &'static [&'static str] {
    match syntax {
        Syntax::Wgsl => &["0", "false", "true", "vec4(1)", "vec2(1)", "vec3(1)", "1"],
        Syntax::Hlsl => &["0", "1"],
        _ => &[
            "vec3(0)", "0.0", "mat3(1)", "mat2(1)", "false", "true", "1", "vec4(1)", "vec2(1)",
            "vec3(1)", "1.0",
        ],
    }
}

pub fn simpler(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in structure::statements(code) {
        let mut run = statement.run;
        match statement.bodies.first() {
            Some(_) if statement.depth == 0 => continue,
            Some(body) => run.end = body.start,
            None => {}
        }
        if matches!(
            code.at(run.start),
            "if" | "for" | "while" | "switch" | "return"
        ) {
            run.start += 1;
        }
        visit_list(code, run, 0, &mut edits);
    }
    edits
}

/// Visits the parts of a run between its commas and semicolons.
fn visit_list(code: &Code, run: Run, depth: usize, edits: &mut Vec<Edit>) {
    if depth > limits::NESTING {
        return;
    }
    let mut start = run.start;
    // What is declared or assigned is no expression to replace.
    let mut is_value = depth > 0 || !matches!(code.before(start), "" | ";" | "{" | "}");
    for at in code.outermost(run.clone()).chain([run.end]) {
        let text = code.at(at);
        let assigns = text.ends_with('=') && !OPERATORS.contains(&text);
        if assigns || at == run.end || matches!(text, "," | ";") {
            if start < at {
                visit_expression(code, start..at, is_value && !assigns, depth, edits);
            }
            is_value |= assigns;
            start = at + 1;
        }
    }
    let items = code.split_at_commas(run);
    if let [first, second, ..] = &items[..] {
        // The first of several variables goes without their type: `float a, b;` to `float b;`.
        if let Some(name) = structure::declared_name(code, first.clone()) {
            edits.push(vec![replace(code, name..second.start, "")]);
        }
        for removal in remove_each(code, &items) {
            edits.push(vec![removal]);
        }
    }
}

/// The edits of the parts come before those of the whole, which are thus tried first.
fn visit_expression(code: &Code, run: Run, is_value: bool, depth: usize, edits: &mut Vec<Edit>) {
    let mut terms: Vec<Run> = Vec::new();
    let mut start = run.start;
    for at in code.outermost(run.clone()) {
        // An operator at the start of a term is a sign.
        if at > start && OPERATORS.contains(&code.at(at)) {
            terms.push(start..at);
            start = at + 1;
        }
    }
    terms.push(start..run.end);
    for term in &terms {
        visit_term(code, term.clone(), is_value, depth, edits);
    }
    if terms.len() == 1 || !is_value {
        return;
    }
    for pair in terms.windows(2) {
        edits.push(vec![remove(code, pair[0].start..pair[1].start)]);
        edits.push(vec![remove(code, pair[0].end..pair[1].end)]);
    }
    for term in terms {
        edits.push(vec![replace(code, run.clone(), code.written(term))]);
    }
    push_constants(code, run, edits);
}

/// A term is such as `-f(a, b).xy[i]`.
fn visit_term(code: &Code, term: Run, is_value: bool, depth: usize, edits: &mut Vec<Edit>) {
    for at in code.outermost(term.clone()) {
        match code.at(at) {
            "(" | "[" => {
                visit_list(code, code.inside(at), depth + 1, edits);
                let is_call = at > term.start && code.is(at - 1, Class::Word);
                let whole = if is_call { at - 1 } else { at }..code.skip(at);
                for argument in code.split_at_commas(code.inside(at)) {
                    let argument = code.written(argument);
                    if code.at(at) == "(" && (is_value || !is_call) {
                        edits.push(vec![replace(code, whole.clone(), format!("({argument})"))]);
                        edits.push(vec![replace(code, whole.clone(), argument)]);
                    }
                }
            }
            "." => edits.push(vec![remove(code, at..at + 2)]),
            "-" | "+" | "!" | "~" => edits.push(vec![remove(code, at..at + 1)]),
            _ => {}
        }
    }
    if is_value {
        push_constants(code, term, edits);
    }
}

fn push_constants(code: &Code, run: Run, edits: &mut Vec<Edit>) {
    for &constant in constants(code.syntax) {
        edits.push(vec![replace(code, run.clone(), constant)]);
    }
}
