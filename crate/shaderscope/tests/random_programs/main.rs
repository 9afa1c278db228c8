//! Every pass keeps a random program valid and its picture the same, bit for bit, in the standard order and in a
//! random one. So do printing and parsing, and the way out to SPIR-V, WGSL or GLSL and back in, and ports.
//!
//! `SEEDS=1000..20000 cargo test --release --workspace --test random_programs` is a longer run. The first
//! program to fail in each way is cut down, and shown with the IR before and after the pass at fault.

mod check;
mod expression;
mod program;
mod random;
mod statement;
mod types;

use check::{FRONT_END, Fault, check};
use std::ops::Range;

const QUICK_SEEDS: Range<u64> = 0..40;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else {
        return QUICK_SEEDS;
    };
    let (first, end) = range
        .split_once("..")
        .expect("SEEDS is a range, such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

fn fault_in(source: &str, seed: u64) -> Option<Fault> {
    let panicked = |_| {
        Err(Fault {
            culprit: "a panic",
            problem: String::new(),
            evidence: String::new(),
        })
    };
    std::panic::catch_unwind(|| check(source, seed))
        .unwrap_or_else(panicked)
        .err()
}

/// Drops each statement, with all that it holds, that the fault does not need.
fn cut_down(source: &str, seed: u64, mut fault: Fault) -> (String, Fault) {
    let mut lines: Vec<&str> = source.lines().collect();
    let mut has_shrunk = fault.culprit != FRONT_END;
    while std::mem::take(&mut has_shrunk) {
        for first in (0..lines.len()).rev() {
            let mut depth = 0;
            let length = lines[first.min(lines.len())..].iter().position(|line| {
                depth += line.matches('{').count() as i32 - line.matches('}').count() as i32;
                depth <= 0
            });
            let Some(last) = length.map(|length| first + length) else {
                continue;
            };
            let fewer = [&lines[..first], &lines[last + 1..]].concat();
            if let Some(same) =
                fault_in(&fewer.join("\n"), seed).filter(|other| other.culprit == fault.culprit)
            {
                (lines, fault, has_shrunk) = (fewer, same, true);
            }
        }
    }
    (lines.join("\n"), fault)
}

#[test]
fn passes_keep_the_meaning_of_random_programs() {
    let mut faults: Vec<(u64, &str)> = Vec::new();
    for seed in seeds() {
        let source = program::generate(seed);
        let Some(fault) = fault_in(&source, seed) else {
            continue;
        };
        let is_new = faults.iter().all(|&(_, culprit)| culprit != fault.culprit);
        faults.push((seed, fault.culprit));
        if is_new {
            let (
                source,
                Fault {
                    culprit,
                    problem,
                    evidence,
                },
            ) = cut_down(&source, seed, fault);
            println!("=== seed {seed}, {culprit}: {problem}\n{source}\n\n{evidence}");
        }
    }
    assert_eq!(faults, []);
}
