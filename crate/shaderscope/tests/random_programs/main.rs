//! Every pass keeps a random program valid and its picture the same, bit for bit, in the standard order and in a
//! random one. So do printing and parsing, and the way out to SPIR-V, WGSL or GLSL and back in, and ports.
//!
//! `SEEDS=1000..20000 cargo test --release --workspace --test random_programs` is a longer run. The first
//! program to fail in each way is cut down, and shown with the IR before and after the pass at fault.

mod analyses;
mod check;
mod expression;
mod program;
mod random;
mod statement;
mod types;

use check::{FRONT_END, Fault, check};
use shaderscope::Language;
use shaderscope::internal::reducer_for;
use shaderscope_ir::Op;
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

/// Drops all that the fault does not need.
fn cut_down(source: &str, seed: u64, mut fault: Fault) -> (String, Fault) {
    let mut reducer = reducer_for(source, Language::Glsl);
    while fault.culprit != FRONT_END
        && let Some(candidate) = reducer.candidate()
    {
        if let Some(same) = fault_in(candidate, seed).filter(|other| other.culprit == fault.culprit)
        {
            fault = same;
            reducer.accept();
        }
    }
    (reducer.text().into(), fault)
}

#[test]
fn a_planted_fault_is_reduced_to_a_few_lines() {
    let shows_fault = |source: &str| {
        let Ok(right) = check::lower("random.frag", source, false) else {
            return false;
        };
        let mut wrong = right.clone();
        for inst in right
            .walk_functions()
            .filter(|&inst| right[inst].op == Op::Sub)
        {
            wrong[inst].operands.swap(0, 1);
        }
        check::picture(&right)
            .is_ok_and(|right| check::picture(&wrong).is_ok_and(|wrong| wrong != right))
    };
    let mut sources = QUICK_SEEDS.map(program::generate);
    let source =
        sources.find(|source| (50..80).contains(&source.lines().count()) && shows_fault(source));
    let mut reducer = reducer_for(&source.unwrap(), Language::Glsl);
    while let Some(candidate) = reducer.candidate() {
        if shows_fault(candidate) {
            reducer.accept();
        }
    }
    assert!(reducer.text().lines().count() < 15, "{}", reducer.text());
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
