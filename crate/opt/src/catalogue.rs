//! Every pass that there is, in the order in which users see them listed. When each runs is decided
//! in [`pipeline`](crate::pipeline).

use crate::{Pass, Target, legalize, passes};

const OPTIMIZING: &[&Pass] = &[
    &passes::dead_globals::PASS,
    &passes::split::PASS,
    &passes::promote::PASS,
    &passes::split_results::PASS,
    &passes::constants::PASS,
    &passes::branches::PASS,
    &passes::merges::PASS,
    &passes::flatten::PASS,
    &passes::combine::PASS,
    &passes::algebra::PASS,
    &passes::dead_code::PASS,
    &passes::signatures::PASS,
    &passes::inline::PASS,
    &passes::localize::PASS,
    &passes::fast_math::PASS,
    &passes::selects::PASS,
    &passes::hoist::PASS,
    &passes::common::PASS,
    &passes::ranges::PASS,
    &passes::unroll::PASS,
    &passes::forward::PASS,
    &passes::dead_stores::PASS,
    &passes::dead_lanes::PASS,
    &passes::vectorize::PASS,
];

/// The passes that fit a shader into an engine. An option or a language asks for each.
const ON_REQUEST: &[&Pass] = &[
    &legalize::BIND_GROUP,
    &legalize::BOUND_ACCESSES,
    &legalize::SRGB,
    &legalize::PLAIN_FUNCTION,
];

/// The passes that a user may ask for by name.
pub fn selectable_passes() -> Vec<&'static Pass> {
    OPTIMIZING.to_vec()
}

/// Every pass, the legalizing ones last. `inline-calls` is left out, since it cannot run without a
/// choice of calls.
pub fn all_passes() -> Vec<&'static Pass> {
    let mut all = [OPTIMIZING, ON_REQUEST, &legalize::FOR_WEBGL].concat();
    for target in [Target::WebGpu, Target::Vulkan] {
        for pass in crate::legalizing(target) {
            if all.iter().all(|listed| listed.name != pass.name) {
                all.push(pass);
            }
        }
    }
    all
}

/// The pass of [`all_passes`] that has this name.
pub fn find_pass(name: &str) -> Option<&'static Pass> {
    all_passes().into_iter().find(|pass| pass.name == name)
}

#[cfg(test)]
mod tests {
    use super::find_pass;
    use crate::{Level, optimizing};

    #[test]
    fn each_pass_of_a_level_is_in_the_catalogue() {
        for level in [Level::O1, Level::O2] {
            for pass in optimizing(level, true) {
                assert!(find_pass(pass.name).is_some(), "`{}` is missing", pass.name);
            }
        }
    }
}
