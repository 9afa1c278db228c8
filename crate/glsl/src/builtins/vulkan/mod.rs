//! The built-ins of Vulkan's later extensions, which only the complete build has.

mod fragments;
mod matrices;
mod memory;
mod meshes;
mod numbers;
mod rays;
mod small;
mod subgroups;

pub use meshes::PRIMITIVE_MEMBERS;

use super::Layer;
use crate::ProgramKind;

/// The functions that are written as a statement of one word, as `discard;` is.
pub const STATEMENTS: [&str; 4] = [
    "demote",
    "terminateInvocation",
    "ignoreIntersectionEXT",
    "terminateRayEXT",
];

static EVERYWHERE: [&Layer; 7] = [
    &numbers::LAYER,
    &subgroups::LAYER,
    &memory::LAYER,
    &rays::QUERIES,
    &rays::FLAGS,
    &matrices::LAYER,
    &small::LAYER,
];

static VERTEX: [&Layer; 1] = [&small::VERTEX];
static FRAGMENT: [&Layer; 1] = [&fragments::LAYER];
static COMPUTE: [&Layer; 2] = [&subgroups::IN_WORKGROUPS, &small::DERIVATIVES];
static TASK: [&Layer; 3] = [
    &meshes::TASK,
    &subgroups::IN_WORKGROUPS,
    &small::DERIVATIVES,
];
static MESH: [&Layer; 3] = [
    &meshes::MESH,
    &subgroups::IN_WORKGROUPS,
    &small::DERIVATIVES,
];
static RAY_GENERATION: [&Layer; 3] = [&rays::LAUNCH, &rays::TRACING, &rays::CALLING];
static INTERSECTION: [&Layer; 4] = [
    &rays::LAUNCH,
    &rays::RAY,
    &rays::OBJECT,
    &rays::INTERSECTION,
];
static ANY_HIT: [&Layer; 5] = [
    &rays::LAUNCH,
    &rays::RAY,
    &rays::OBJECT,
    &rays::HIT,
    &rays::ANY_HIT,
];
static CLOSEST_HIT: [&Layer; 6] = [
    &rays::LAUNCH,
    &rays::RAY,
    &rays::OBJECT,
    &rays::HIT,
    &rays::TRACING,
    &rays::CALLING,
];
static MISS: [&Layer; 4] = [&rays::LAUNCH, &rays::RAY, &rays::TRACING, &rays::CALLING];
static CALLABLE: [&Layer; 2] = [&rays::LAUNCH, &rays::CALLING];

/// The stage's own layers, and those that every stage has.
pub fn layers(kind: ProgramKind) -> [&'static [&'static Layer]; 2] {
    let own: &[&Layer] = match kind {
        ProgramKind::Vertex => &VERTEX,
        ProgramKind::Fragment => &FRAGMENT,
        ProgramKind::Compute => &COMPUTE,
        ProgramKind::Task => &TASK,
        ProgramKind::Mesh => &MESH,
        ProgramKind::RayGeneration => &RAY_GENERATION,
        ProgramKind::Intersection => &INTERSECTION,
        ProgramKind::AnyHit => &ANY_HIT,
        ProgramKind::ClosestHit => &CLOSEST_HIT,
        ProgramKind::Miss => &MISS,
        ProgramKind::Callable => &CALLABLE,
        _ => &[],
    };
    [own, &EVERYWHERE]
}
