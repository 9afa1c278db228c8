//! Passes that make the code smaller or faster, and keep what it computes.

pub mod algebra;
pub mod branches;
pub mod combine;
pub mod common;
pub mod constants;
pub mod dead_code;
pub mod dead_globals;
pub mod dead_lanes;
pub mod dead_stores;
pub mod fast_math;
pub mod flatten;
pub mod forward;
pub mod hoist;
pub mod inline;
pub mod inline_calls;
pub mod localize;
pub mod merges;
pub mod promote;
pub mod ranges;
pub mod selects;
pub mod signatures;
pub mod split;
pub mod split_results;
pub mod unroll;
pub mod vectorize;
