//! Damages the cases at random: nothing may panic, and whatever is still accepted must lower to
//! valid IR. `MUTATIONS=1000000` in the environment makes it a long search.

use crate::{cases, compile};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Words, and each other character alone.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let starts = text
        .char_indices()
        .filter(|&(at, character)| !is_word(character) || !text[..at].ends_with(is_word));
    let bounds: Vec<usize> = starts.map(|(at, _)| at).chain([text.len()]).collect();
    bounds
        .windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

#[test]
fn damaged_sources_are_refused_or_valid() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let cases = cases::all();
    let mut random = Random(number("SEED", 1));
    let split: Vec<Vec<&str>> = cases.iter().map(|case| pieces(&case.1)).collect();
    let mut accepted = 0;
    for _ in 0..number("MUTATIONS", 2000) {
        let chosen = random.below(cases.len());
        let mut damaged = split[chosen].clone();
        for _ in 0..1 + random.below(2) {
            let at = random.below(damaged.len());
            let donor = &split[if random.below(4) == 0 {
                random.below(cases.len())
            } else {
                chosen
            }];
            let from = random.below(donor.len());
            let is_word = |piece: &&&str| piece.starts_with(char::is_alphanumeric);
            match (
                random.below(6),
                damaged[at..].iter().position(|piece| is_word(&piece)),
                donor[from..].iter().find(is_word),
            ) {
                (0, ..) => _ = damaged.remove(at),
                (1, ..) => {
                    _ = damaged.splice(
                        at..at,
                        donor[from..].iter().take(1 + random.below(8)).copied(),
                    )
                }
                (_, Some(offset), Some(word)) => damaged[at + offset] = word,
                _ => {}
            }
        }
        accepted += usize::from(
            compile(&damaged.concat(), &cases[chosen].2)
                .module
                .is_some(),
        );
    }
    assert!(accepted > 0);
}
