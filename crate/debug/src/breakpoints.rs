//! Says where a breakpoint on each line stops the run. One on a line without code, such as a function's heading or
//! an `else`, moves down to the function's next line that has some.

use super::{BreakpointLine, Subject};
use shaderscope_ir::Span;
use std::collections::{BTreeMap, BTreeSet};

pub fn breakpoint_lines(subject: &Subject) -> Vec<BreakpointLine> {
    let module = subject.module;
    let stoppable = subject.stoppable();
    let mut code = BTreeSet::new();
    for inst in module.walk_functions() {
        if stoppable[inst] {
            code.extend(subject.source_line(module[inst].location.span));
        }
    }

    // For each source and line, the line to stop on and whether it is a heading.
    let mut targets: BTreeMap<_, _> = code
        .iter()
        .map(|&place| (place, (place.1, false)))
        .collect();
    for span in function_spans(subject) {
        let end = Span {
            start: span.end.saturating_sub(1),
            ..span
        };
        let (Some((source, first)), Some((_, last))) =
            (subject.source_line(span), subject.source_line(end))
        else {
            continue;
        };
        let mut next_line = first;
        for &(_, with_code) in code.range((source, first)..=(source, last.max(first))) {
            let is_heading = next_line == first;
            for line in next_line..with_code {
                targets.insert((source, line), (with_code, is_heading));
            }
            next_line = with_code + 1;
        }
    }
    let row = |((source, line), (stops_on, is_heading))| BreakpointLine {
        source,
        line,
        stops_on,
        is_heading,
    };
    targets.into_iter().map(row).collect()
}

/// The text of each function that the entry point can reach, even if it has been inlined.
fn function_spans(subject: &Subject) -> Vec<Span> {
    let module = subject.module;
    let mut spans = Vec::new();
    for (_, scope) in module.scopes.iter() {
        if scope.parent.is_none() {
            spans.push(scope.span);
        }
    }
    if spans.is_empty() {
        // IR text and SPIR-V assembly have no scopes.
        for &function in &module.function_order {
            let body = module.walk(module[function].body);
            let heading = module[function].location.span;
            spans.push(body.fold(heading, |span, inst| span.to(module[inst].location.span)));
        }
    }
    spans
}
