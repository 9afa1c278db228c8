//! Checks a folder of sources against the messages that they name. The tests of front ends share it.
//!
//! A line that ends in `//~ TEXT` must get one message with that text, and no other line any.

use shaderscope_ir::{Diagnostic, Sources};

pub fn check_cases(folder: &str, analyze: impl Fn(&str) -> (Vec<Diagnostic>, Sources)) {
    let mut faults = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let (diagnostics, sources) = analyze(&text);
        for (number, line) in (1..).zip(text.lines()) {
            let here = diagnostics
                .iter()
                .filter(|each| sources.line(each.span) == Some(number));
            let messages: Vec<&str> = here.map(|each| &*each.message).collect();
            let is_right = match (line.split_once("//~ "), &messages[..]) {
                (Some((_, wanted)), [only]) => only.contains(wanted),
                (wanted, found) => wanted.is_none() && found.is_empty(),
            };
            if !is_right {
                faults.push(format!("{}:{number}: {messages:?}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
