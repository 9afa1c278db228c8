//! Edits that put a function or a variable in the place where it is used.

use super::{Edit, replace};
use crate::Syntax;
use crate::code::{Class, Code, Run};
use crate::structure::{self, Function, Statement, declared_name};

/// A line saved is not worth an expression that nobody can read. The edit removes a statement, and
/// puts its `value` in each of the other places.
fn is_readable(edit: &Edit, value: Run) -> bool {
    const MOST_COPIED_TOKENS: usize = 24;
    edit.len().saturating_sub(2) * value.len() <= MOST_COPIED_TOKENS
}

/// The text of a run, with each of these names replaced. The first entry for a name counts.
pub(super) fn substituted(code: &Code, run: Run, names: &[(&str, String)]) -> String {
    let mut text = String::new();
    for at in run.clone() {
        if at > run.start {
            text += code.gap(at);
        }
        let found = names.iter().find(|(name, _)| *name == code.at(at));
        match found {
            Some((_, replacement)) if code.before(at) != "." => text += replacement,
            _ => text += code.at(at),
        }
    }
    text
}

/// `float a = x; … a …` becomes `… (x) …`.
pub fn variables(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let statements = structure::statements(code);
    for (index, statement) in statements.iter().enumerate() {
        let run = statement.run.clone();
        let equals = code.outermost(run.clone()).find(|&at| code.at(at) == "=");
        let Some((equals, name)) = equals.zip(statement.variable(code)) else {
            continue;
        };
        let scope_end = structure::scope_end(code, &statements, index);
        let value = format!("({})", code.written(equals + 1..run.end - 1));
        let mut edit = vec![replace(code, run.clone(), "")];
        for at in code.uses_of(code.at(name), run.end..scope_end) {
            edit.push(replace(code, at..at + 1, &value));
        }
        if is_readable(&edit, equals..run.end) {
            edits.push(edit);
        }
    }
    edits
}

/// `float a = x; … a += y;` becomes `… float a = (x) + (y);`, where no statement between names `a`.
pub fn assignments(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let statements = structure::statements(code);
    for (index, statement) in statements.iter().enumerate() {
        let run = statement.run.clone();
        let Some(name) = statement.variable(code) else {
            continue;
        };
        let Some(next_use) = code.uses_of(code.at(name), run.end..code.all().end).next() else {
            continue;
        };
        let mut later = statements[index..].iter();
        let assignment = later.find(|other| other.run.start == next_use);
        let Some((assignment, operator)) = assignment.zip(code.at(next_use + 1).strip_suffix('='))
        else {
            continue;
        };
        let equals = code.outermost(run.clone()).find(|&at| code.at(at) == "=");
        let equals = equals.unwrap_or(run.end - 1);
        let old = format!("({})", code.written(equals + 1..run.end - 1));
        let names = [(code.at(name), old.clone())];
        let mut value = substituted(code, next_use + 2..assignment.run.end - 1, &names);
        if !operator.is_empty() {
            value = format!("{old} {operator} ({value})");
        }
        let head = code.written(run.start..equals);
        edits.push(vec![
            replace(code, run, ""),
            replace(code, assignment.run.clone(), format!("{head} = {value};")),
        ]);
    }
    edits
}

/// `p.a = x; … p.a …` becomes `… (x) …`, whatever is on the left of the `=`.
pub fn stores(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let statements = structure::statements(code);
    for (index, statement) in statements.iter().enumerate() {
        let run = statement.run.clone();
        let equals = code.outermost(run.clone()).find(|&at| code.at(at) == "=");
        let is_store = statement.bodies.is_empty() && statement.variable(code).is_none();
        let Some(equals) = equals.filter(|&equals| is_store && equals > run.start) else {
            continue;
        };
        let length = equals - run.start;
        let value = format!("({})", code.written(equals + 1..run.end - 1));
        let mut edit = vec![replace(code, run.clone(), "")];
        let scope = run.end..structure::scope_end(code, &statements, index);
        for at in code.uses_of(code.at(run.start), scope) {
            let is_same = (0..length).all(|step| code.at(at + step) == code.at(run.start + step));
            if is_same && code.at(at + length) != "=" {
                edit.push(replace(code, at..at + length, &value));
            }
        }
        if edit.len() > 1 && is_readable(&edit, equals..run.end) {
            edits.push(edit);
        }
    }
    edits
}

/// A function goes, and each call becomes what it returned. Its other statements go before the
/// call's statement, which is tried only where there is one call.
pub fn functions(code: &Code) -> Vec<Edit> {
    let statements = structure::statements(code);
    let mut edits = Vec::new();
    for function in structure::functions(code) {
        let calls = structure::calls(code, function.name);
        let is_own = |statement: &&Statement| {
            statement.depth == 1 && function.body.contains(&statement.run.start)
        };
        let mut steps = code.inside(function.body.start);
        let mut result = steps.end..steps.end;
        if let Some(last) = statements.iter().rfind(is_own)
            && code.at(last.run.start) == "return"
        {
            steps.end = last.run.start;
            result = last.run.start + 1..last.run.end - 1;
        }
        if calls.is_empty() || (calls.len() > 1 && !steps.is_empty()) {
            continue;
        }
        let mut edit = vec![replace(code, function.run.clone(), "")];
        for call in calls {
            // Inner statements come first, so this finds the innermost that is no lone body.
            let is_around = |statement: &&Statement| {
                statement.run.contains(&call) && !statement.is_lone_body(code)
            };
            let Some(around) = statements.iter().find(is_around) else {
                continue;
            };
            let (mut before, names) = bind(code, &function, call, !steps.is_empty());
            before += &substituted(code, steps.clone(), &names);
            if !before.is_empty() {
                let start = around.run.start;
                edit.push(replace(code, start..start, format!("\n{before}\n")));
            }
            let mut value = substituted(code, result.clone(), &names);
            if !value.is_empty() {
                value = format!("({value})");
            }
            edit.push(replace(code, call..code.skip(call + 1), value));
        }
        edits.push(edit);
    }
    edits
}

/// The declarations that a call's arguments need, and what each of the function's names becomes.
fn bind<'a>(
    code: &'a Code,
    function: &Function,
    call: usize,
    has_steps: bool,
) -> (String, Vec<(&'a str, String)>) {
    let fresh = |name: &str| {
        let is_free = |fresh: &String| code.uses_of(fresh, code.all()).next().is_none();
        let mut numbered = (1..).map(|number| format!("{name}{number}"));
        numbered.find(is_free).unwrap_or_default()
    };
    let mut declarations = String::new();
    let mut names = Vec::new();
    let arguments = code.split_at_commas(code.inside(call + 1));
    for (parameter, argument) in function.parameters(code).into_iter().zip(arguments) {
        let Some(at) = declared_name(code, parameter.clone()) else {
            continue;
        };
        let name = code.at(at);
        let value = code.written(argument);
        let is_output = parameter
            .clone()
            .any(|at| matches!(code.at(at), "out" | "inout"));
        if is_output || !has_steps {
            names.push((name, format!("({value})")));
            continue;
        }
        // The steps may assign to the parameter, so it becomes a variable.
        let renamed = [(name, fresh(name)), ("in", String::new())];
        let keyword = if code.syntax == Syntax::Wgsl {
            "let "
        } else {
            ""
        };
        let head = substituted(code, parameter, &renamed);
        declarations += &format!("{keyword}{head} = {value}; ");
        names.push((name, fresh(name)));
    }
    // A local is a word after a type or after `let`. It is renamed, since the caller may have its name.
    for at in function.body.clone() {
        let follows_type = code.is(at - 1, Class::Word)
            && !matches!(
                code.before(at),
                "return" | "else" | "const" | "case" | "if" | "while"
            );
        if follows_type && code.is(at, Class::Word) && code.at(at + 1) != "(" {
            names.push((code.at(at), fresh(code.at(at))));
        }
    }
    (declarations, names)
}
