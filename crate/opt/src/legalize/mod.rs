//! Passes that remove what a target lacks or gets wrong. They run last, and nothing folds after them.

use crate::{Pass, Target};

pub fn pipeline(target: Target) -> Vec<&'static Pass> {
    match target {
        Target::Vulkan => vec![],
        Target::WebGpu => vec![],
    }
}
