//! Damaged modules, as words and as text. Each must be refused, or else come through every pass and
//! out again.

use crate::support::{Random, seeds};
use crate::text::{assembled, every_text};
use shaderscope_ir::{Diagnostic, Module, Sources};
use shaderscope_opt::{Level, Runner, Settings, Target, legalizing, optimizing};
use shaderscope_spirv::{EmitOptions, Flavor, disassemble, emit, import_text, import_words};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Gives whether the module was taken.
fn follow_through(imported: Result<Module, Diagnostic>, sources: &Sources, seed: u64) -> bool {
    let Ok(mut module) = imported else {
        return false;
    };
    let mut runner = Runner::new(Settings::default());
    let level = if seed.is_multiple_of(2) {
        Level::O0
    } else {
        Level::O2
    };
    for pass in [optimizing(level, false), legalizing(Target::Vulkan)].concat() {
        runner.run(pass, &mut module);
    }
    assert_eq!(runner.context.diagnostics, []);
    match emit(
        &module,
        EmitOptions {
            flavor: Flavor::Vulkan,
            sources: Some(sources),
        },
    ) {
        Ok(emitted) => drop(disassemble(&emitted.words).unwrap()),
        Err(error) => assert!(!error.message.starts_with("internal"), "{}", error.message),
    }
    true
}

/// Runs `attempt` for each seed, which must take some of the modules and refuse some.
fn fuzz(attempt: impl Fn(u64, &mut Random) -> bool) {
    let outcome = |seed| {
        catch_unwind(AssertUnwindSafe(|| attempt(seed, &mut Random::new(seed)))).map_err(|_| seed)
    };
    let outcomes: Vec<Result<bool, u64>> = seeds(3000).map(outcome).collect();
    assert_eq!(
        outcomes
            .iter()
            .filter_map(|outcome| outcome.err())
            .collect::<Vec<_>>(),
        [0; 0],
        "these seeds panic"
    );
    assert!(outcomes.contains(&Ok(true)) && outcomes.contains(&Ok(false)));
}

#[test]
fn damaged_words_never_panic() {
    let originals: Vec<Vec<u32>> = every_text().iter().map(|text| assembled(text)).collect();
    fuzz(|seed, random| {
        let mut words = random.pick(&originals).clone();
        for _ in 0..=random.below(2) {
            let at = 5 + random.below(words.len() - 5);
            words[at] = match random.below(6) {
                0 => *random.pick(&words),
                1 => words[at] ^ 1 << random.below(32),
                2 => *random.pick(&[0, 1, 64, 0x7FFF_FFFF, u32::MAX]),
                3 => words[at] & 0xFFFF_0000 | random.below(410) as u32,
                _ => random.below(words[3] as usize) as u32,
            };
        }
        if let Ok(listing) = disassemble(&words) {
            assert_eq!(listing.instructions.first().map(|(word, _)| *word), Some(5));
        }
        let mut sources = Sources::default();
        follow_through(import_words(&words, &mut sources), &sources, seed)
    });
}

#[test]
fn damaged_text_never_panics() {
    let originals = every_text();
    fuzz(|seed, random| {
        let mut lines: Vec<String> = random.pick(&originals).lines().map(String::from).collect();
        for _ in 0..=random.below(2) {
            let at = random.below(lines.len());
            let other = random.pick(&lines).clone();
            match random.below(8) {
                0 => drop(lines.remove(at)),
                1 => lines.insert(at, other),
                2 => {
                    let moved = lines.remove(at);
                    lines.insert(random.below(lines.len()), moved);
                }
                kind => {
                    let strange = [
                        "\"",
                        "=",
                        "!7",
                        "-1",
                        "0x1p+99999",
                        "4294967296",
                        "é",
                        "%",
                        "None|",
                    ];
                    let choices: Vec<&str> = if kind == 3 {
                        strange.into()
                    } else {
                        other.split(' ').collect()
                    };
                    let mut tokens: Vec<&str> = lines[at].split(' ').collect();
                    let position = random.below(tokens.len());
                    tokens[position] = choices[random.below(choices.len())];
                    lines[at] = tokens.join(" ");
                }
            }
        }
        let mut sources = Sources::default();
        let file = sources.add("test.spvasm", lines.join("\n"));
        follow_through(import_text(file, &mut sources), &sources, seed)
    });
}
