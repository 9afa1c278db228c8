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

/// What becomes of a line of naga's text.
#[derive(Clone)]
enum Fate {
    Kept,
    /// It opens a loop, and this `for` takes its place.
    Header(String),
    /// What it says is now in the header at this line.
    Merged(usize),
    Dropped,
}

pub fn write(text: String) -> String {
    if !text.contains("continuing {") {
        return text;
    }
    let mut written = String::with_capacity(text.len());
    for (line, fate) in text.lines().zip(fates(&text)) {
        match fate {
            Fate::Kept => written.extend([line, "\n"]),
            Fate::Header(header) => written.extend([&header, "\n"]),
            Fate::Merged(_) | Fate::Dropped => {}
        }
    }
    written
}

/// For each line of `text`, the line of [`write`]'s result that says the same. All count from 0.
pub fn moved_lines(text: &str) -> Vec<usize> {
    let fates = fates(text);
    let mut moved = Vec::new();
    let mut written = 0;
    for fate in &fates {
        moved.push(written);
        if matches!(fate, Fate::Kept | Fate::Header(_)) {
            written += 1;
        }
    }
    for (at, fate) in fates.iter().enumerate() {
        if let Fate::Merged(header) = *fate {
            moved[at] = moved[header];
        }
    }
    moved
}

fn fates(text: &str) -> Vec<Fate> {
    let plain: Vec<&str> = text.lines().map(str::trim_start).collect();
    let mut fates = vec![Fate::Kept; plain.len()];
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
            fates[declaration] = Fate::Merged(start);
            fates[start - 1..start + 4].fill(Fate::Merged(start));
            fates[start] = Fate::Header(format!("{indent}{header}"));
            fates[at - 3..at].fill(Fate::Merged(start));
        }
    }
    // The blank line under a function's variables goes with the last of them.
    let mut is_after_brace = false;
    for (line, fate) in plain.iter().zip(&mut fates) {
        match fate {
            Fate::Kept if line.is_empty() && is_after_brace => *fate = Fate::Dropped,
            Fate::Kept | Fate::Header(_) => is_after_brace = line.ends_with('{'),
            Fate::Merged(_) | Fate::Dropped => {}
        }
    }
    fates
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
