//! What a declaration says besides a name and a type. Each language has its own way to write these
//! facts, such as GLSL's `layout(location = 1)` and WGSL's `@location(1)`.

use crate::types::layout::Packing;
use shaderscope_ir::spirv::{ImageFormat, StorageClass};

/// The facts about a variable or a struct's member. The default is a declaration that says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    /// It is never assigned after its initializer.
    pub is_constant: bool,
    /// The number by which the host can give a constant another value.
    pub specialization_id: Option<u32>,
    /// The arithmetic that feeds it must not be fused or reordered.
    pub is_precise: bool,
    /// It is a uniform that holds a colour.
    pub is_color: bool,
    /// The memory in which the pipeline passes it between shaders, as it does a ray's payload.
    pub passed_in: Option<StorageClass>,
    pub memory: Memory,
    pub placement: Placement,
    pub resource: Resource,
    pub varying: Varying,
}

/// How a buffer or an image may be accessed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    pub is_read_only: bool,
    pub is_write_only: bool,
    /// Other invocations can see what this one writes.
    pub is_coherent: bool,
    /// It can change at any time, so every read must happen.
    pub is_volatile: bool,
    /// No other variable refers to the same memory.
    pub is_restricted: bool,
}

/// Where data goes in a buffer. What is `None` follows from the block around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// In bytes from the start of the struct.
    pub offset: Option<u32>,
    /// In bytes. It can only raise the alignment that the type has anyway.
    pub alignment: Option<u32>,
    /// In bytes. It can only add padding after the member.
    pub size: Option<u32>,
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
}

/// How the host provides a buffer, a sampler or an image.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resource {
    /// The descriptor set, which WebGPU calls a bind group.
    pub set: u32,
    /// Without one, lowering chooses the lowest that is free.
    pub binding: Option<u32>,
    pub is_push_constant: bool,
    /// The variable is a whole buffer, whatever its type. Its placement says how that is laid out.
    pub is_buffer: bool,
    /// The attachment that a subpass input reads.
    pub input_attachment: Option<u32>,
    /// The texel format of a storage image.
    pub format: Option<ImageFormat>,
}

/// How an input or an output passes between stages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Varying {
    /// Without one, lowering chooses the next after those that are given.
    pub location: Option<u32>,
    /// The first lane that it takes in its location.
    pub component: Option<u32>,
    /// Which of the two colours it is in dual-source blending.
    pub blend_source: Option<u32>,
    /// The vertex stream of a geometry shader that it belongs to.
    pub stream: Option<u32>,
    pub capture: Option<Capture>,
    pub interpolation: Interpolation,
    /// It has one value for a whole tessellation patch.
    pub is_per_patch: bool,
    /// It has one value for each primitive of a mesh.
    pub is_per_primitive: bool,
    /// It is an array with an element for each vertex, and takes the locations of one element.
    pub is_vertex_array: bool,
    /// Two shaders that compute it in the same way must get the same bits.
    pub is_invariant: bool,
    /// It is the fragment's position, with pixel centres at whole numbers instead of halves.
    pub has_integer_centers: bool,
}

/// How a fragment's input is made from the vertices of its triangle. The default interpolates with
/// perspective, at the pixel's centre.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpolation {
    /// It is the value of one vertex.
    pub is_flat: bool,
    /// It is interpolated on the screen, without perspective.
    pub is_linear: bool,
    /// The shader gets the value of each vertex, and interpolates by itself.
    pub is_explicit: bool,
    /// It is taken at a point of the pixel that the triangle covers.
    pub is_at_centroid: bool,
    /// It is taken at each sample of the pixel.
    pub is_at_sample: bool,
}

/// Where transform feedback records an output. The offset and the stride are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Capture {
    pub offset: u32,
    pub buffer: Option<u32>,
    pub stride: Option<u32>,
}

/// The facts about an interface block: a struct whose members the host or another stage provides.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockAttributes {
    /// It is a storage buffer, so its last member may take its length from what is bound.
    pub is_storage_buffer: bool,
    pub placement: Placement,
    /// The first location of a block of inputs or outputs.
    pub location: Option<u32>,
    /// In bytes. Each reference to the block holds a multiple of it.
    pub reference_alignment: Option<u32>,
}

/// The facts about a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionAttributes {
    pub inlining: Inlining,
    /// The arithmetic that feeds its result must not be fused or reordered.
    pub is_precise: bool,
    /// Its result needs only the precision of 16 bits.
    pub has_relaxed_precision: bool,
    /// The value with which a subroutine uniform chooses it.
    pub subroutine_index: Option<u32>,
}

/// What the source asks the optimizer to do with the calls of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Unspecified,
    Always,
    Never,
}
