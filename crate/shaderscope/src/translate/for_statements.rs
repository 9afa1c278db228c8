//! Writes `for` where naga, which has only `loop`, has written what `counted_loops` shaped.
//!
//! ```text
//! var i: i32;
//! i = 0i;
//! loop {
//!     if (i < 9i) {
//!     } else {
//!         break;                       for (var i = 0i; i < 9i; i = i + 1i) {
//!     }                       =>           …
//!     …                                }
//!     continuing {
//!         i = (i + 1i);
//!     }
//! }
//! ```

use rustc_hash::FxHashMap;

/// `counted` says of each loop of the text, in order, whether it has that shape.
pub fn write(text: &str, mut counted: impl Iterator<Item = bool>) -> String {
    let mut lines: Vec<Option<std::borrow::Cow<str>>> = text.lines().map(|line| Some(line.into())).collect();
    let plain: Vec<&str> = text.lines().map(str::trim_start).collect();
    let mut declarations = FxHashMap::default();
    // The loops that are open: the line of each, and its indent.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for (at, line) in text.lines().enumerate() {
        let indent = &line[..line.len() - plain[at].len()];
        if let Some((name, _)) = plain[at].strip_prefix("var ").and_then(|rest| rest.split_once(':')) {
            declarations.insert(name, at);
        } else if plain[at] == "loop {" && counted.next() == Some(true) {
            open.push((at, indent));
        } else if let Some((start, _)) = open.pop_if(|&mut (_, opened)| opened == indent)
            && let Some((counter, header)) = header(plain[start - 1], plain[start + 1], plain[at - 2])
        {
            lines[start - 1..start + 5].fill(None);
            lines[at - 3..at].fill(None);
            lines[start] = Some(format!("{indent}{header}").into());
            declarations.get(counter).into_iter().for_each(|&declaration| lines[declaration] = None);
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

/// The counter's name, and the first line of the `for`.
fn header<'a>(start: &'a str, test: &str, step: &str) -> Option<(&'a str, String)> {
    let test = test.strip_prefix("if (")?.strip_suffix(") {")?;
    let step = step.strip_suffix(");")?.replacen("= (", "= ", 1);
    Some((start.split_once(' ')?.0, format!("for (var {start} {test}; {step}) {{")))
}
