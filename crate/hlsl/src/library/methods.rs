//! The methods of objects, as the editor offers them.

/// Which objects have a method.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// Any texture that can be sampled.
    Sampled,
    Texture,
    Buffer,
}

use Owner::{Buffer, Sampled, Texture};

/// The owner, the name, the parameters, and what it does.
#[rustfmt::skip]
pub const METHODS: &[(Owner, &str, &str, &str)] = &[
    (Sampled, "Sample", "sampler, uv, [offset]", "The filtered colour, from the mip level that suits the pixel."),
    (Sampled, "SampleBias", "sampler, uv, bias, [offset]", "`Sample`, with a number added to the mip level."),
    (Sampled, "SampleLevel", "sampler, uv, level, [offset]", "The filtered colour of one mip level."),
    (Sampled, "SampleGrad", "sampler, uv, dx, dy, [offset]", "The filtered colour, for these gradients."),
    (Sampled, "SampleCmp", "sampler, uv, depth, [offset]", "The share of the texels that pass a comparison with `depth`."),
    (Sampled, "SampleCmpLevelZero", "sampler, uv, depth, [offset]", "`SampleCmp`, in the first mip level."),
    (Sampled, "Gather", "sampler, uv, [offset]", "The red of the four texels that a filter would blend."),
    (Sampled, "GatherRed", "sampler, uv, [offset]", "The red of the four texels that a filter would blend."),
    (Sampled, "GatherGreen", "sampler, uv, [offset]", "The green of the four texels that a filter would blend."),
    (Sampled, "GatherBlue", "sampler, uv, [offset]", "The blue of the four texels that a filter would blend."),
    (Sampled, "GatherAlpha", "sampler, uv, [offset]", "The alpha of the four texels that a filter would blend."),
    (Sampled, "GatherCmp", "sampler, uv, depth, [offset]", "Whether each of four texels passes a comparison with `depth`."),
    (Sampled, "CalculateLevelOfDetail", "sampler, uv", "The mip level that `Sample` would use."),
    (Texture, "Load", "position", "One texel, unfiltered. Where there are mip levels, the last component is the level."),
    (Texture, "GetDimensions", "out width, [out height]", "The size in texels."),
    (Buffer, "Load", "index", "One element. In a byte address buffer, the word at this byte."),
    (Buffer, "GetDimensions", "out count, [out stride]", "The count of elements, or the bytes of a byte address buffer."),
];
