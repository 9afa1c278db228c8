//! Writes `for` where a loop counts. Neither SPIR-V nor naga has such a statement, so this works on the text.
//!
//! ```text
//! var i: i32;
//! i = 0i;
//! loop {
//!     if !((i < 9i)) {
//!         break;                       for (var i = 0i; i < 9i; i = i + 1i) {
//!     }                       =>           …
//!     …                                }
//!     continuing {
//!         i = (i + 1i);
//!     }
//! }
//! ```
//!
//! Only the loops that `shape-loops` has found to count have a `continuing`, and `leave-ssa` has given each a counter
//! that nothing outside the loop uses. A loop whose lines are not exactly as above stays as it is.

use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub fn write(text: String) -> String {
    if !text.contains("continuing {") {
        return text;
    }
    let plain: Vec<&str> = text.lines().map(str::trim_start).collect();
    let mut lines: Vec<Option<Cow<str>>> = text.lines().map(|line| Some(line.into())).collect();
    // The line that declares each variable.
    let mut declarations = FxHashMap::default();
    // The loops that are open: the line of each, and its indent.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for (at, line) in text.lines().enumerate() {
        let indent = &line[..line.len() - plain[at].len()];
        if let Some((name, _)) = plain[at]
            .strip_prefix("var ")
            .and_then(|rest| rest.split_once(':'))
        {
            declarations.insert(name, at);
        } else if plain[at] == "loop {" {
            open.push((at, indent));
        } else if let Some((start, _)) = open.pop_if(|&mut (_, opened)| opened == indent)
            && let Some((counter, header)) = header(&plain[start - 1..=at])
            && let Some(&declaration) = declarations.get(counter)
        {
            lines[declaration] = None;
            lines[start - 1..start + 4].fill(None);
            lines[start] = Some(format!("{indent}{header}").into());
            lines[at - 3..at].fill(None);
        }
    }
    let mut written = String::with_capacity(text.len());
    for line in lines.iter().flatten() {
        // The blank line under a function's variables goes with the last of them.
        if !(line.is_empty() && written.ends_with("{\n")) {
            written.extend([line, "\n"]);
        }
    }
    written
}

/// The counter's name and the first line of the `for`, given the loop and the line before it.
fn header<'a>(lines: &[&'a str]) -> Option<(&'a str, String)> {
    let [
        start,
        "loop {",
        test,
        "break;",
        "}",
        ..,
        "continuing {",
        step,
        "}",
        "}",
    ] = lines
    else {
        return None;
    };
    let test = test.strip_prefix("if !((")?.strip_suffix(")) {")?;
    let (counter, next) = step.strip_suffix(");")?.split_once(" = (")?;
    let first = start.strip_prefix(counter)?.strip_prefix(" = ")?;
    Some((
        counter,
        format!("for (var {counter} = {first} {test}; {counter} = {next}) {{"),
    ))
}
