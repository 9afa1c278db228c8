//! Passes that make the code smaller or faster, and keep what it computes.

pub mod dead_code;
