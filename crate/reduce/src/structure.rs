//! Finds statements and functions by their brackets and a few keywords, which all the languages share.

use crate::Syntax;
use crate::code::{Class, Code, Run};
use shaderscope_ir::limits;

/// A statement, a declaration, a member or a directive.
pub struct Statement {
    pub run: Run,
    /// The statements that it controls: its arms or its body, each with any braces.
    pub bodies: Vec<Run>,
    /// How many statements are round it.
    pub depth: usize,
}

impl Statement {
    /// The position of the name, if it declares a variable.
    pub fn variable(&self, code: &Code) -> Option<usize> {
        let start = self.run.start;
        let starts_with_type = code.is(start, Class::Word) && code.is(start + 1, Class::Word);
        if !starts_with_type || code.at(start) == "return" || !self.bodies.is_empty() {
            return None;
        }
        declared_name(code, self.run.clone())
    }

    /// Whether it is the whole of an arm or of a loop's body, with no braces.
    pub fn is_lone_body(&self, code: &Code) -> bool {
        matches!(code.before(self.run.start), ")" | "else")
    }
}

/// Where the statement round the one at `index` ends.
pub fn scope_end(code: &Code, statements: &[Statement], index: usize) -> usize {
    let mut later = statements[index..].iter();
    let outer = later.find(|other| other.depth < statements[index].depth);
    outer.map_or(code.all().end, |outer| outer.run.end)
}

/// Every statement, each after those inside it.
pub fn statements(code: &Code) -> Vec<Statement> {
    let mut found = Vec::new();
    read_list(code, code.all(), 0, &mut found);
    found
}

fn read_list(code: &Code, run: Run, depth: usize, found: &mut Vec<Statement>) {
    let mut at = run.start;
    while at < run.end {
        at = read_statement(code, at..run.end, depth, found);
    }
}

/// Reads the statement that `run` starts with, and gives its end.
fn read_statement(code: &Code, run: Run, depth: usize, found: &mut Vec<Statement>) -> usize {
    if run.is_empty() || depth > 4 * limits::NESTING {
        return run.end;
    }
    let mut bodies = Vec::new();
    let mut read_body = |start: usize| {
        let mut end = code.skip(start).min(run.end);
        if start < run.end && code.at(start) == "{" {
            read_list(code, code.inside(start), depth + 1, found);
        } else {
            end = read_statement(code, start..run.end, depth + 1, found);
        }
        bodies.push(start.min(end)..end);
        end
    };
    let first_of = |run: Run, texts: &[&str]| {
        let end = run.end;
        let mut outermost = code.outermost(run);
        let found = outermost.find(|&at| texts.contains(&code.at(at)));
        found.unwrap_or(end)
    };
    let start = run.start;
    let end = match code.at(start) {
        _ if code.is(start, Class::Directive) => start + 1,
        "if" | "for" | "while" => {
            // In WGSL a condition needs no brackets, and a body needs braces.
            let mut body = code.skip(start + 1);
            if code.syntax == Syntax::Wgsl {
                body = first_of(run.clone(), &["{"]);
            }
            let end = read_body(body);
            if code.at(start) == "if" && code.at(end) == "else" {
                read_body(end + 1)
            } else {
                end
            }
        }
        "do" => first_of(read_body(start + 1)..run.end, &[";"]) + 1,
        "case" | "default" if code.syntax != Syntax::Wgsl => first_of(run.clone(), &[":"]) + 1,
        _ => {
            let stop = first_of(run.clone(), &[";", "{"]);
            let has_value = first_of(start..stop, &["="]) < stop;
            if code.at(stop) != "{" || has_value {
                first_of(run.clone(), &[";"]) + 1
            } else {
                // A global struct or block may go on with a variable's name.
                let end = read_body(stop);
                let has_name = depth == 0
                    && code.is(end, Class::Word)
                    && matches!(code.at(end + 1), ";" | "[");
                if has_name || code.at(end) == ";" {
                    first_of(end..run.end, &[";"]) + 1
                } else {
                    end
                }
            }
        }
    };
    let end = end.clamp(start + 1, run.end);
    found.push(Statement {
        run: start..end,
        bodies,
        depth,
    });
    end
}

pub struct Function {
    pub run: Run,
    /// The position of its name, which the bracket of its parameters follows.
    pub name: usize,
    /// With its braces.
    pub body: Run,
}

impl Function {
    pub fn parameters(&self, code: &Code) -> Vec<Run> {
        let mut parameters = code.split_at_commas(code.inside(self.name + 1));
        parameters.retain(|parameter| code.written(parameter.clone()) != "void");
        parameters
    }
}

/// The other places where the name at this position has a bracket after it: calls, prototypes and
/// constructors.
pub fn calls(code: &Code, name: usize) -> Vec<usize> {
    let uses = code.uses_of(code.at(name), code.all());
    uses.filter(|&at| at != name && code.at(at + 1) == "(")
        .collect()
}

pub fn functions(code: &Code) -> Vec<Function> {
    let mut found = Vec::new();
    for statement in statements(code) {
        let ([body], 0) = (&statement.bodies[..], statement.depth) else {
            continue;
        };
        let is_name = |&at: &usize| {
            code.is(at, Class::Word) && code.at(at + 1) == "(" && code.before(at) != "@"
        };
        if let Some(name) = code
            .outermost(statement.run.start..body.start)
            .find(is_name)
            && !matches!(code.at(name), "layout" | "register")
        {
            found.push(Function {
                run: statement.run.clone(),
                name,
                body: body.clone(),
            });
        }
    }
    found
}

/// The position of the name in a parameter, or in a declaration up to its `=`.
pub fn declared_name(code: &Code, run: Run) -> Option<usize> {
    let outermost = code.outermost(run);
    let head = outermost.take_while(|&at| !matches!(code.at(at), ":" | "=" | ";" | "{"));
    head.filter(|&at| code.is(at, Class::Word)).last()
}
