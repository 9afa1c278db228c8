//! `shaderscope check`: reports the errors and warnings of any number of files.

use crate::arguments::{Check, Format};
use crate::input::{self, Tabs};
use crate::{Failure, output, report};
use shaderscope::Diagnostic;
use shaderscope::internal::Goal;

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let mut failed = false;
    let mut listed = Vec::new();
    for file in &arguments.files {
        let requests =
            input::requests(file, &arguments.input, arguments.input.options(), Tabs::All);
        let requests = match requests {
            Ok(requests) => requests,
            Err(message) => {
                failed = true;
                match arguments.format {
                    Format::Text => report::error(&message),
                    Format::Json => listed.push(Diagnostic::unlocated(message)),
                }
                continue;
            }
        };
        // Every pass of a project reads Common, but what is wrong there is said once.
        let mut earlier_passes: Vec<Diagnostic> = Vec::new();
        for request in requests {
            let compilation = input::compile(request, Goal::Checked, &arguments.input);
            failed |= compilation.failed();
            // A problem is shown as text in the compiler's form, and as JSON in the public one.
            let mut problems = Vec::new();
            let mut new = Vec::new();
            for (problem, found) in compilation.problems().iter().zip(compilation.diagnostics()) {
                if !earlier_passes.contains(&found) {
                    problems.push(problem.clone());
                    new.push(found);
                }
            }
            if arguments.format == Format::Text {
                report::diagnostics(&problems, compilation.sources());
            }
            earlier_passes.extend(new);
        }
        listed.append(&mut earlier_passes);
    }
    if arguments.format == Format::Json {
        output::print(&output::json(&listed)?)?;
    }
    if failed {
        return Err(Failure::Reported);
    }
    Ok(())
}
