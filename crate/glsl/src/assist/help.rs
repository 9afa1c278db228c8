//! A line on each built-in. A function that is one operation takes that operation's line from the
//! table.

use crate::builtins::FunctionRow;
use shaderscope_ir::IS_COMPLETE;
use shaderscope_tree::intrinsic::Intrinsic;

/// A name takes the line of the longest entry that it starts with, so `textureLod` serves
/// `textureLodOffset` too.
const LINES: &[(&str, &str)] = &[
    (
        "iResolution",
        "The size of what this pass draws, in pixels; z is 1",
    ),
    ("iTime", "Seconds since the start"),
    ("iTimeDelta", "Seconds since the frame before"),
    ("iFrame", "Frames since the start"),
    ("iFrameRate", "Frames a second"),
    (
        "iMouse",
        "xy: the last drag, in pixels; zw: where it began, with z negative once the button is up",
    ),
    (
        "iDate",
        "The year, the month from 0, the day, and the seconds since midnight",
    ),
    (
        "st_assert",
        "Paints the pixel where the condition is false: red, or for 1, 2 and 3 green, blue and yellow",
    ),
    ("iSampleRate", "Samples of sound a second"),
    ("iChannel", "The texture on this channel"),
    (
        "iChannelTime",
        "How far each channel's video or sound has played, in seconds",
    ),
    (
        "iChannelResolution",
        "The size of each channel's texture, in texels",
    ),
    (
        "gl_FragCoord",
        "The centre of this pixel, in pixels, and its depth",
    ),
    ("gl_FragColor", "The colour to give this pixel"),
    ("gl_FragDepth", "The depth to give this pixel"),
    ("gl_FrontFacing", "Whether the triangle faces the camera"),
    ("gl_Position", "Where to put this vertex, in clip space"),
    ("gl_VertexI", "The number of this vertex"),
    ("gl_InstanceI", "The number of this instance"),
    (
        "gl_GlobalInvocationID",
        "The place of this invocation in the whole dispatch",
    ),
    (
        "gl_LocalInvocation",
        "The place of this invocation in its workgroup",
    ),
    (
        "gl_WorkGroupID",
        "The place of this workgroup in the dispatch",
    ),
    ("gl_Max", "A limit of the implementation"),
    (
        "texture",
        "Samples a texture, at the mip level that the coordinate's derivatives suggest",
    ),
    ("textureLod", "Samples a texture at the given mip level"),
    (
        "textureGrad",
        "Samples a texture, at the mip level that the given derivatives suggest",
    ),
    (
        "textureProj",
        "Samples a texture at the coordinate divided by its last lane",
    ),
    (
        "textureGather",
        "One component from each of the four texels that a linear filter would mix",
    ),
    ("textureSize", "The size of a mip level, in texels"),
    ("textureSamples", "The number of samples in each texel"),
    ("textureQueryLevels", "The number of mip levels"),
    (
        "textureQueryLod",
        "The mip level that sampling here would use",
    ),
    (
        "texelFetch",
        "One texel, by whole coordinates, with no filter and no wrap",
    ),
    ("shadow", "Compares a depth with a depth texture"),
    (
        "sparse",
        "Reads a sparse texture, and says whether its texels were resident",
    ),
    ("imageLoad", "Reads a texel of a storage image"),
    ("imageStore", "Writes a texel of a storage image"),
    ("imageSize", "The size of a storage image, in texels"),
    ("imageSamples", "The number of samples in each texel"),
    (
        "imageAtomic",
        "Changes a texel in one indivisible step, and gives its old value",
    ),
    ("subpassLoad", "Reads this pixel of an input attachment"),
    ("atomicCounter", "Reads or steps an atomic counter"),
    (
        "barrier",
        "Waits until every invocation of the group is here",
    ),
    (
        "memoryBarrier",
        "Makes earlier writes visible before later ones",
    ),
    (
        "groupMemoryBarrier",
        "Makes earlier writes visible to the workgroup before later ones",
    ),
    (
        "modf",
        "The fraction of a number, with its whole part in the second argument",
    ),
    (
        "frexp",
        "A number's significand, with its power of two in the second argument",
    ),
    (
        "matrixCompMult",
        "Multiplies two matrices component by component",
    ),
    ("floatBitsTo", "The same bits, as an integer"),
    ("doubleBitsTo", "The same bits, as an integer"),
    ("intBitsTo", "The same bits, as a float"),
    ("uintBitsTo", "The same bits, as a float"),
    ("uaddCarry", "Adds, with the carry in the third argument"),
    (
        "usubBorrow",
        "Subtracts, with the borrow in the third argument",
    ),
    ("umulExtended", "The high and the low 32 bits of a product"),
    ("imulExtended", "The high and the low 32 bits of a product"),
];

/// As [`LINES`], for Vulkan's later extensions.
#[rustfmt::skip]
const LATER_LINES: &[(&str, &str)] = &[
    ("gl_SubgroupSize", "How many invocations a subgroup has"),
    ("gl_SubgroupInvocationID", "The place of this invocation in its subgroup"),
    ("gl_SubgroupID", "The place of this subgroup in its workgroup"),
    ("gl_NumSubgroups", "How many subgroups the workgroup has"),
    ("subgroupBarrier", "Waits until every active invocation of the subgroup is here"),
    ("subgroupMemoryBarrier", "Makes earlier writes visible to the subgroup before later ones"),
    ("controlBarrier", "Waits for the invocations of a scope, and orders their accesses to memory"),
    ("gl_LaunchIDEXT", "The place of this ray generation shader in the launch"),
    ("gl_LaunchSizeEXT", "The size of the launch"),
    ("gl_HitTEXT", "How far along the ray the hit is"),
    ("traceRayEXT", "Traces a ray, and runs its hit or miss shaders on the payload at the last argument's location"),
    ("executeCallableEXT", "Runs a callable shader on the data at this location"),
    ("reportIntersectionEXT", "Offers a hit, and says whether it was accepted"),
    ("ignoreIntersectionEXT", "Rejects this hit, and ends the shader"),
    ("terminateRayEXT", "Accepts this hit, and ends the search"),
    ("rayQueryInitializeEXT", "Starts a search along a ray"),
    ("rayQueryProceedEXT", "Searches on, and says whether there is a candidate to look at"),
    ("rayQueryGet", "Reads a fact about the ray, or about the committed or the candidate hit"),
    ("EmitMeshTasksEXT", "Launches this many mesh workgroups, and ends the shader"),
    ("SetMeshOutputsEXT", "Says how many vertices and primitives the workgroup writes"),
    ("clock", "A counter that rises with time"),
];

pub fn by_name(name: &str) -> Option<&'static str> {
    let later = if IS_COMPLETE { LATER_LINES } else { &[] };
    LINES
        .iter()
        .chain(later)
        .filter(|(start, _)| name.starts_with(start))
        .max_by_key(|(start, _)| start.len())
        .map(|line| line.1)
}

pub fn of_function(row: &FunctionRow) -> Option<&'static str> {
    match row.intrinsic {
        Intrinsic::Spread(op)
        | Intrinsic::Plain(op)
        | Intrinsic::Atomic(op)
        | Intrinsic::Interpolate(op)
        | Intrinsic::Subgroup(op, _) => Some(op.row().help),
        _ => by_name(row.name),
    }
}
