//! Edits that take something away.

use super::{Edit, Splice, remove, replace};
use crate::Syntax;
use crate::code::{Class, Code, Run};
use crate::structure::{self, Statement, declared_name, functions};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each line; and where it opens a brace, all the lines down to the one that closes it.
pub fn lines(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut openers = Vec::new();
    let mut start = 0;
    for line in code.text.split_inclusive('\n') {
        let end = start + line.len();
        let mut first = start;
        match (
            line.trim_start().starts_with('}'),
            line.trim_end().ends_with('{'),
        ) {
            (true, false) => first = openers.pop().unwrap_or(start),
            (false, true) => openers.push(start),
            _ => {}
        }
        edits.push(vec![Splice {
            bytes: first..end,
            text: String::new(),
        }]);
        start = end;
    }
    edits
}

pub fn statements(code: &Code) -> Vec<Edit> {
    let statements = structure::statements(code);
    let removal = |statement| vec![remove_statement(code, statement)];
    statements.iter().map(removal).collect()
}

fn remove_statement(code: &Code, statement: &Statement) -> Splice {
    let text = if statement.is_lone_body(code) {
        ";"
    } else {
        ""
    };
    replace(code, statement.run.clone(), text)
}

/// The words of a run, with those inside its directives.
fn words(code: &Code, run: Run) -> impl Iterator<Item = &str> {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    run.flat_map(move |at| code.at(at).split(move |character| !is_letter(character)))
}

/// The global declarations that no chain of names leads to from an entry point, as a collector of
/// garbage finds them.
pub fn unused(code: &Code) -> Vec<Edit> {
    let mut declared = FxHashMap::<&str, Vec<Run>>::default();
    let mut pending: Vec<Run> = Vec::new();
    let functions = functions(code);
    for statement in structure::statements(code) {
        if statement.depth > 0 {
            continue;
        }
        let run = statement.run;
        let function = functions.iter().find(|function| function.run == run);
        let name = match function {
            Some(function) => Some(code.at(function.name)),
            None if code.is(run.start, Class::Directive) => {
                let mut words = words(code, run.clone()).filter(|word| !word.is_empty());
                words
                    .next()
                    .filter(|&word| word == "define")
                    .and(words.next())
            }
            None if code.split_at_commas(run.clone()).len() > 1 => None,
            None if statement.bodies.is_empty() || code.at(run.start) == "struct" => {
                declared_name(code, run.clone()).map(|at| code.at(at))
            }
            None => None,
        };
        // An entry point has `main` in its name, or an attribute.
        let has_attribute = matches!(code.at(run.start), "@" | "[" | "precision");
        match name {
            Some(name) if !has_attribute && !name.to_lowercase().contains("main") => {
                declared.entry(name).or_default().push(run);
            }
            _ => pending.push(run),
        }
    }
    while let Some(run) = pending.pop() {
        for word in FxHashSet::from_iter(words(code, run)) {
            pending.extend(declared.remove(word).unwrap_or_default());
        }
    }
    let mut unused: Vec<Run> = declared.into_values().flatten().collect();
    unused.sort_by_key(|run| run.start);
    let removal = |run: Run| vec![replace(code, run, "")];
    unused.into_iter().map(removal).collect()
}

/// Each function's body becomes one that returns a constant.
pub fn bodies(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for function in functions(code) {
        let mut result = code.before(function.name);
        if code.syntax == Syntax::Wgsl {
            // The result's type follows `->` and any attributes.
            let arrow = code.skip(function.name + 1);
            let is_type = |&at: &usize| code.is(at, Class::Word) && code.before(at) != "@";
            let first = code.outermost(arrow..function.body.start).find(is_type);
            result = first.map_or("void", |first| code.written(first..function.body.start));
        }
        let body = match result {
            "void" => "{}".into(),
            _ => format!("{{ return {}; }}", constant_of(result, code.syntax)),
        };
        edits.push(vec![replace(code, function.body, body)]);
    }
    edits
}

fn constant_of(ty: &str, syntax: Syntax) -> String {
    match syntax {
        Syntax::Wgsl => format!("{ty}()"),
        Syntax::Hlsl => format!("({ty})1"),
        _ => format!("{ty}(1)"),
    }
}

/// `vec3 a = x;` becomes `vec3 a = vec3(1);`, which frees all that `x` was made of.
pub fn initializers(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in structure::statements(code) {
        let run = statement.run.clone();
        if let Some(name) = statement.variable(code)
            && code.at(name + 1) == "="
            && code.syntax != Syntax::Wgsl
        {
            let constant = constant_of(code.before(name), code.syntax);
            let value = name + 2..run.end - 1;
            if value.len() > 4 {
                edits.push(vec![replace(code, value, constant)]);
            }
        }
    }
    edits
}

/// A variable goes with each statement that names it, where neither could go alone.
pub fn variables(code: &Code) -> Vec<Edit> {
    let statements = structure::statements(code);
    let mut edits = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let Some(name) = statement.variable(code) else {
            continue;
        };
        let scope = statement.run.start..structure::scope_end(code, &statements, index);
        let mut edit = Vec::new();
        for at in code.uses_of(code.at(name), scope) {
            let innermost = statements[index..]
                .iter()
                .find(|other| other.run.contains(&at));
            edit.extend(innermost.map(|other| remove_statement(code, other)));
        }
        edits.push(edit);
    }
    edits
}

/// `if (c) { a } else { b }` becomes `a`, `b`, or itself without `else`; a loop becomes its body.
pub fn wrappers(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in structure::statements(code) {
        if statement.depth == 0 {
            continue;
        }
        let run = statement.run;
        if let [then, otherwise] = &statement.bodies[..] {
            edits.push(vec![remove(code, then.end..otherwise.end)]);
        }
        for body in statement.bodies {
            let mut contents = body.clone();
            if code.at(body.start) == "{" {
                contents = code.inside(body.start);
            }
            let contents = code.written(contents);
            edits.push(vec![replace(code, body, contents)]);
            if code.at(run.start) == "for" {
                let mut header = code.outermost(code.inside(run.start + 1));
                let first_end = header.find(|&at| code.at(at) == ";").unwrap_or(run.start);
                let first = code.written(run.start + 2..first_end + 1);
                edits.push(vec![replace(
                    code,
                    run.clone(),
                    format!("{first} {contents}"),
                )]);
            }
            edits.push(vec![replace(code, run.clone(), contents)]);
        }
    }
    edits
}

/// One item of a list, with the comma beside it.
fn remove_item(code: &Code, items: &[Run], index: usize) -> Splice {
    let mut run = items[index].clone();
    if let Some(next) = items.get(index + 1) {
        let bytes = code.bytes(run).start..code.bytes(next.clone()).start;
        let text = String::new();
        return Splice { bytes, text };
    }
    if index > 0 {
        run.start = items[index - 1].end;
    }
    replace(code, run, "")
}

/// A parameter or a struct's member, with its argument in each call or constructor.
pub fn parameters(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut add = |name: usize, removals: Vec<Splice>| {
        let count = removals.len();
        for (index, removal) in removals.into_iter().enumerate() {
            let mut edit = vec![removal];
            for call in structure::calls(code, name) {
                let arguments = code.split_at_commas(code.inside(call + 1));
                if arguments.len() == count {
                    edit.push(remove_item(code, &arguments, index));
                }
            }
            edits.push(edit);
        }
    };
    let statements = structure::statements(code);
    for keyword in code.uses_of("struct", code.all()) {
        let inside = code.inside(keyword + 2);
        let members = statements
            .iter()
            .filter(|each| inside.contains(&each.run.start));
        let mut removals: Vec<Splice> = members.map(|each| remove_statement(code, each)).collect();
        if code.syntax == Syntax::Wgsl {
            removals = remove_each(code, &code.split_at_commas(inside));
        }
        add(keyword + 1, removals);
    }
    for function in functions(code) {
        add(function.name, remove_each(code, &function.parameters(code)));
    }
    edits
}

pub(super) fn remove_each(code: &Code, items: &[Run]) -> Vec<Splice> {
    let indices = 0..items.len();
    indices
        .map(|index| remove_item(code, items, index))
        .collect()
}
