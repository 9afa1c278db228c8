//! Which passes each optimization level runs, and in what order.
//!
//! A pass may run several times, since one pass makes work for another: inlining brings constants
//! into a function's body, folding those decides branches, and so on.

use crate::passes::{
    algebra, branches, combine, common, constants, dead_code, dead_globals, dead_lanes,
    dead_stores, fast_math, flatten, forward, hoist, inline, localize, merges, promote, ranges,
    selects, signatures, split, split_results, unroll, vectorize,
};
use crate::{Pass, Target, legalize};

/// How much to optimize.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// Only what the target needs.
    O0,
    /// Optimizes, and keeps the functions.
    O1,
    /// Also inlines.
    #[default]
    O2,
}

/// Gets values out of memory, where the other passes can see them.
const PROMOTE: &[&Pass] = &[&split::PASS, &promote::PASS, &split_results::PASS];
/// Folds and tidies. Each of these makes work for the next.
const SIMPLIFY: &[&Pass] = &[
    &constants::PASS,
    &branches::PASS,
    &merges::PASS,
    &flatten::PASS,
    &combine::PASS,
    &algebra::PASS,
    &dead_code::PASS,
];
/// Moves work to where it is done least often, and removes needless checks.
const RESHAPE: &[&Pass] = &[&selects::PASS, &hoist::PASS, &common::PASS, &ranges::PASS];
/// Removes loads and stores of the variables that could not be promoted.
const MEMORY: &[&Pass] = &[&forward::PASS, &dead_stores::PASS];
const FINISH: &[&Pass] = &[&common::PASS, &dead_code::PASS, &dead_globals::PASS];

/// The passes of an optimization level, without the target's own.
pub fn optimizing(level: Level, fast_math: bool) -> Vec<&'static Pass> {
    let fast_math: &[&Pass] = if fast_math { &[&fast_math::PASS] } else { &[] };
    // A function is tidied once before it is inlined, rather than once for each copy.
    let tidy = [&[&dead_globals::PASS], PROMOTE, SIMPLIFY].concat();
    let across_functions: &[&Pass] = match level {
        Level::O0 => return Vec::new(),
        Level::O1 => &[&signatures::PASS, &localize::PASS],
        Level::O2 => &[&signatures::PASS, &inline::PASS, &localize::PASS],
    };
    // Unrolling makes indices constant, so more variables can be promoted after it.
    let unroll: &[&Pass] = &[&unroll::PASS, &constants::PASS, &localize::PASS];
    [
        &tidy,
        across_functions,
        PROMOTE,
        SIMPLIFY,
        fast_math,
        RESHAPE,
        unroll,
        PROMOTE,
        MEMORY,
        SIMPLIFY,
        fast_math,
        RESHAPE,
        &[&dead_lanes::PASS, &vectorize::PASS],
        SIMPLIFY,
        FINISH,
    ]
    .concat()
}

/// The passes that must run last, whatever came before.
pub fn legalizing(target: Target) -> Vec<&'static Pass> {
    [
        legalize::settling(target),
        legalize::shaping(target),
        legalize::leaving_ssa(target),
    ]
    .concat()
}
