//! Says what the likely cause is, where a source is refused for want of something that a host has.

use super::{CONVENTIONS, Code, Convention, Signs};
use shaderscope_ir::{Diagnostic, Sources};

const CHOOSING: &str = "in the language menu, or with `--host`";

fn name_in<'a>(error: &Diagnostic, sources: &'a Sources) -> &'a str {
    let text = error.span.file.map_or("", |file| &sources[file].text);
    let name = text.get(error.span.bytes()).unwrap_or_default();
    // Other errors can be about a name too, such as that its type is wrong.
    if error.message.starts_with("there is no ") {
        name
    } else {
        ""
    }
}

/// For a source that was read as its host has it. The host may declare a name only in an include, or in one stage.
pub fn explain_within(convention: &Convention, problems: &mut [Diagnostic], sources: &Sources) {
    for problem in problems {
        if let Some(help) = convention.help_for(name_in(problem, sources)) {
            problem.notes.push(help);
        }
    }
}

/// For a source that was read with no host.
pub fn explain_without(code: &Code, signs: Signs, problems: &mut [Diagnostic], sources: &Sources) {
    let mut is_explained = false;
    for problem in problems.iter_mut() {
        let name = name_in(problem, sources);
        let is_own = |row: &&Convention| {
            row.help_for(name).is_some() && row.telltales.iter().any(|each| each.trim() == name)
        };
        if let Some(row) = CONVENTIONS.into_iter().find(is_own) {
            let label = row.label;
            problem.help = Some(format!(
                "{label} declares `{name}`: choose {label} {CHOOSING}"
            ));
            problem.fix = None;
            is_explained = true;
        }
    }
    // A missing precision is then a symptom, and must not be the first thing that the user reads.
    let is_about_precision = |problem: &Diagnostic| problem.message.contains("default precision");
    let lacks_precision = problems.iter().any(is_about_precision);
    if !signs.is_bare || !lacks_precision {
        return;
    }
    problems.sort_by_key(|problem| (!problem.is_error(), is_about_precision(problem)));
    if !is_explained && code.has("main") {
        problems[0].notes.push(format!(
            "the source has no `#version` and no `precision`, so it may lean on what a host declares: \
             if so, choose the host {CHOOSING}"
        ));
    }
}
