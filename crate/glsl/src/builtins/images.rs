//! The functions on textures and storage images.

use super::Family::{FloatSamplers, Images, One, Samplers, Textures};
use super::{Layer, function as f};
use crate::profile::Extension::{
    GpuShader5, ImageAtomic, ImageLoadStore, ImageSize, QueryLevels, Samplerless, ShaderTextureLod,
    SparseTexture, SparseTextureClamp, TextureGather, TextureLod,
};
use crate::profile::feature::{DESKTOP, GPU_SHADER5, IMAGES, LEGACY, MODERN, VULKAN};
use crate::profile::{Feature, NEVER, only_with, since};
use shaderscope_ir::{Kinds, Op};
use shaderscope_tree::intrinsic::ImageAccess::{
    Atomic, Fetch, Gather, Query, Read, Sample, Size, Write,
};
use shaderscope_tree::intrinsic::Intrinsic::{self, Image};

const SAMPLE: Intrinsic = Image(Sample);
const GATHER: Intrinsic = Image(Gather);
const FETCH: Intrinsic = Image(Fetch);

// The samplers that each kind of lookup takes.
const BIASED: &str =
    "1D 2D 3D Cube 1DArray 2DArray CubeArray 1DShadow 2DShadow CubeShadow 1DArrayShadow";
const UNBIASED: &str = "2DRect 2DRectShadow 2DArrayShadow";
const LEVELLED: &str = "1D 2D 3D Cube 1DArray 2DArray CubeArray 1DShadow 2DShadow 1DArrayShadow";
const SHIFTABLE: &str = "1D 2D 3D 1DArray 2DArray 1DShadow 2DShadow 1DArrayShadow";
const GRADED: &str = "1D 2D 3D Cube 2DRect 1DArray 2DArray CubeArray 1DShadow 2DShadow CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow";
const GRADED_SHIFTABLE: &str =
    "1D 2D 3D 2DRect 1DArray 2DArray 1DShadow 2DShadow 2DRectShadow 1DArrayShadow 2DArrayShadow";
const PROJECTIVE: &str = "1D 2D 3D 1DShadow 2DShadow";
const RECTANGLES: &str = "2DRect 2DRectShadow";
const ANY_PROJECTIVE: &str = "1D 2D 3D 1DShadow 2DShadow 2DRect 2DRectShadow";
const FETCHABLE: &str = "1D 2D 3D 1DArray 2DArray";
const UNSHADOWED: &str = "1D 2D 3D Cube 1DArray 2DArray CubeArray";
const GATHERABLE: &str = "2D 2DArray Cube CubeArray 2DRect";
const GATHERABLE_SHADOW: &str = "2DShadow 2DArrayShadow CubeShadow CubeArrayShadow 2DRectShadow";
const PLANAR: &str = "2D 2DArray 2DRect";
const PLANAR_SHADOW: &str = "2DShadow 2DArrayShadow 2DRectShadow";
pub const MULTISAMPLED: &str = "2DMS 2DMSArray";
const SPARSE: &str = "2D 3D Cube 2DArray CubeArray 2DShadow CubeShadow 2DArrayShadow";
const SPARSE_SHIFTABLE: &str = "2D 3D 2DArray 2DShadow 2DArrayShadow";
pub const MIPMAPPED: &str = "1D 2D 3D Cube 1DArray 2DArray CubeArray 1DShadow 2DShadow CubeShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow";

pub const STORED: &str = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray";
const TEXELS: Kinds = Kinds::FLOAT32.or(Kinds::INTEGER32);
const WORDS: Kinds = Kinds::INTEGER32;

const OLD_DESKTOP: Feature = DESKTOP;
const OLD_LOD: Feature = only_with(&[ShaderTextureLod]).until(300, NEVER);
const GATHERS: Feature = since(310, 400).or(&[TextureGather, GpuShader5]);
const FULL_GATHERS: Feature = since(310, 400).or(&[GpuShader5]);
const IMAGE_ATOMICS: Feature = since(320, 420).or(&[ImageLoadStore, ImageAtomic]);
const SPARSE_TEXTURES: Feature = only_with(&[SparseTexture]);
const OLD_GRADIENTS: Feature = only_with(&[TextureLod]);
const SAMPLERLESS: Feature = only_with(&[Samplerless]);
const IMAGE_SIZES: Feature = since(310, 420).or(&[ImageSize]);
const CLAMPS: Feature = only_with(&[SparseTextureClamp]);

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[], functions: &[
    f("texture", "texel(T, P, bias??)", Samplers(BIASED), SAMPLE, MODERN),
    f("texture", "texel(T, P)", Samplers(UNBIASED), SAMPLE, MODERN),
    f("texture", "texel(T, coordinate, reference)", Samplers("CubeArrayShadow"), SAMPLE, MODERN),
    f("textureLod", "texel(T, P, lod)", Samplers(LEVELLED), SAMPLE, MODERN),
    f("textureGrad", "texel(T, P, dx, dy)", Samplers(GRADED), SAMPLE, MODERN),
    f("textureOffset", "texel(T, P, const offset, bias??)", Samplers(SHIFTABLE), SAMPLE, MODERN),
    f("textureOffset", "texel(T, P, const offset)", Samplers(UNBIASED), SAMPLE, since(NEVER, 130)),
    f("textureLodOffset", "texel(T, P, lod, const offset)", Samplers(SHIFTABLE), SAMPLE, MODERN),
    f("textureGradOffset", "texel(T, P, dx, dy, const offset)", Samplers(GRADED_SHIFTABLE), SAMPLE, MODERN),
    f("textureProj", "texel(T, projective, bias??)", Samplers(PROJECTIVE), SAMPLE, MODERN),
    f("textureProj", "texel(T, projective4, bias??)", Samplers("1D 2D"), SAMPLE, MODERN),
    f("textureProj", "texel(T, projective)", Samplers(RECTANGLES), SAMPLE, MODERN),
    f("textureProj", "texel(T, projective4)", Samplers("2DRect"), SAMPLE, MODERN),
    f("textureProjOffset", "texel(T, projective, const offset, bias??)", Samplers(PROJECTIVE), SAMPLE, MODERN),
    f("textureProjOffset", "texel(T, projective4, const offset, bias??)", Samplers("1D 2D"), SAMPLE, MODERN),
    f("textureProjOffset", "texel(T, projective, const offset)", Samplers(RECTANGLES), SAMPLE, MODERN),
    f("textureProjOffset", "texel(T, projective4, const offset)", Samplers("2DRect"), SAMPLE, MODERN),
    f("textureProjLod", "texel(T, projective, lod)", Samplers(PROJECTIVE), SAMPLE, MODERN),
    f("textureProjLod", "texel(T, projective4, lod)", Samplers("1D 2D"), SAMPLE, MODERN),
    f("textureProjLodOffset", "texel(T, projective, lod, const offset)", Samplers(PROJECTIVE), SAMPLE, MODERN),
    f("textureProjLodOffset", "texel(T, projective4, lod, const offset)", Samplers("1D 2D"), SAMPLE, MODERN),
    f("textureProjGrad", "texel(T, projective, dx, dy)", Samplers(ANY_PROJECTIVE), SAMPLE, MODERN),
    f("textureProjGrad", "texel(T, projective4, dx, dy)", Samplers("1D 2D 2DRect"), SAMPLE, MODERN),
    f("textureProjGradOffset", "texel(T, projective, dx, dy, const offset)", Samplers(ANY_PROJECTIVE), SAMPLE, MODERN),
    f("textureProjGradOffset", "texel(T, projective4, dx, dy, const offset)", Samplers("1D 2D 2DRect"), SAMPLE, MODERN),

    f("texelFetch", "S4(T, position, level)", Samplers(FETCHABLE), FETCH, MODERN),
    f("texelFetch", "S4(T, position)", Samplers("2DRect Buffer"), FETCH, MODERN),
    f("texelFetch", "S4(T, position, sample)", Samplers(MULTISAMPLED), FETCH, MODERN),
    f("texelFetchOffset", "S4(T, position, level, const offset)", Samplers(FETCHABLE), FETCH, MODERN),
    f("texelFetchOffset", "S4(T, position, const offset)", Samplers("2DRect"), FETCH, MODERN),
    f("textureSize", "size(T, level)", Samplers(MIPMAPPED), Image(Size), MODERN),
    f("textureSize", "size(T)", Samplers("2DRect 2DRectShadow Buffer 2DMS 2DMSArray"), Image(Size), MODERN),
    f("textureQueryLevels", "int(T)", Samplers(MIPMAPPED), Image(Query(Op::ImageLevels)), since(NEVER, 430).or(&[QueryLevels])),
    f("textureSamples", "int(T)", Samplers(MULTISAMPLED), Image(Query(Op::ImageSamples)), since(NEVER, 450)),
    f("texelFetch", "S4(T, position, level)", Textures(FETCHABLE), FETCH, SAMPLERLESS),
    f("texelFetch", "S4(T, position, sample)", Textures(MULTISAMPLED), FETCH, SAMPLERLESS),
    f("texelFetch", "S4(T, position)", Textures("Buffer"), FETCH, VULKAN),
    f("texelFetchOffset", "S4(T, position, level, const offset)", Textures(FETCHABLE), FETCH, SAMPLERLESS),
    f("textureSize", "size(T, level)", Textures(UNSHADOWED), Image(Size), SAMPLERLESS),
    f("textureSize", "size(T)", Textures("Buffer 2DMS 2DMSArray"), Image(Size), SAMPLERLESS),
    f("textureQueryLevels", "int(T)", Textures(UNSHADOWED), Image(Query(Op::ImageLevels)), SAMPLERLESS),
    f("textureSamples", "int(T)", Textures(MULTISAMPLED), Image(Query(Op::ImageSamples)), SAMPLERLESS),

    f("textureGather", "S4(T, coordinate)", Samplers(GATHERABLE), GATHER, GATHERS),
    f("textureGather", "S4(T, coordinate, const component)", Samplers(GATHERABLE), GATHER, FULL_GATHERS),
    f("textureGather", "S4(T, coordinate, reference)", Samplers(GATHERABLE_SHADOW), GATHER, FULL_GATHERS),
    f("textureGatherOffset", "S4(T, coordinate, offset, const component?)", Samplers(PLANAR), GATHER, GPU_SHADER5),
    f("textureGatherOffset", "S4(T, coordinate, reference, offset)", Samplers(PLANAR_SHADOW), GATHER, GPU_SHADER5),
    f("textureGatherOffset", "S4(T, coordinate, const offset, const component?)", Samplers(PLANAR), GATHER, GATHERS),
    f("textureGatherOffset", "S4(T, coordinate, reference, const offset)", Samplers(PLANAR_SHADOW), GATHER, FULL_GATHERS),
    f("textureGatherOffsets", "S4(T, coordinate, const offsets, const component?)", Samplers(PLANAR), GATHER, GPU_SHADER5),
    f("textureGatherOffsets", "S4(T, coordinate, reference, const offsets)", Samplers(PLANAR_SHADOW), GATHER, GPU_SHADER5),

    f("texture1D", "S4(T, P, bias??)", FloatSamplers("1D"), SAMPLE, OLD_DESKTOP),
    f("texture1DProj", "S4(T, projective, bias??)", FloatSamplers("1D"), SAMPLE, OLD_DESKTOP),
    f("texture1DProj", "S4(T, projective4, bias??)", FloatSamplers("1D"), SAMPLE, OLD_DESKTOP),
    f("texture1DLod", "S4(T, P, lod)", FloatSamplers("1D"), SAMPLE, OLD_DESKTOP),
    f("texture2D", "S4(T, P, bias??)", FloatSamplers("2D"), SAMPLE, LEGACY),
    f("texture2DProj", "S4(T, projective, bias??)", FloatSamplers("2D"), SAMPLE, LEGACY),
    f("texture2DProj", "S4(T, projective4, bias??)", FloatSamplers("2D"), SAMPLE, LEGACY),
    f("texture2DLod", "S4(T, P, lod)", FloatSamplers("2D"), SAMPLE, OLD_DESKTOP),
    f("texture2DProjLod", "S4(T, projective, lod)", FloatSamplers("2D"), SAMPLE, OLD_DESKTOP),
    f("texture2DProjLod", "S4(T, projective4, lod)", FloatSamplers("2D"), SAMPLE, OLD_DESKTOP),
    f("texture2DRect", "S4(T, P)", FloatSamplers("2DRect"), SAMPLE, OLD_DESKTOP),
    f("texture3D", "S4(T, P, bias??)", FloatSamplers("3D"), SAMPLE, LEGACY),
    f("texture3DProj", "S4(T, projective, bias??)", FloatSamplers("3D"), SAMPLE, LEGACY),
    f("texture3DLod", "S4(T, P, lod)", FloatSamplers("3D"), SAMPLE, OLD_DESKTOP),
    f("textureCube", "S4(T, P, bias??)", FloatSamplers("Cube"), SAMPLE, LEGACY),
    f("textureCubeLod", "S4(T, P, lod)", FloatSamplers("Cube"), SAMPLE, OLD_DESKTOP),
    f("shadow1D", "S4(T, P, bias??)", FloatSamplers("1DShadow"), SAMPLE, OLD_DESKTOP),
    f("shadow2D", "S4(T, P, bias??)", FloatSamplers("2DShadow"), SAMPLE, OLD_DESKTOP),
    f("shadow2DProj", "S4(T, projective, bias??)", FloatSamplers("2DShadow"), SAMPLE, OLD_DESKTOP),
    f("texture2DGradARB", "S4(T, P, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_GRADIENTS),
    f("texture2DProjGradARB", "S4(T, projective, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_GRADIENTS),
    f("texture2DProjGradARB", "S4(T, projective4, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_GRADIENTS),
    f("texture3DGradARB", "S4(T, P, dx, dy)", FloatSamplers("3D"), SAMPLE, OLD_GRADIENTS),
    f("textureCubeGradARB", "S4(T, P, dx, dy)", FloatSamplers("Cube"), SAMPLE, OLD_GRADIENTS),
    f("texture2DLodEXT", "S4(T, P, lod)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("texture2DProjLodEXT", "S4(T, projective, lod)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("texture2DProjLodEXT", "S4(T, projective4, lod)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("textureCubeLodEXT", "S4(T, P, lod)", FloatSamplers("Cube"), SAMPLE, OLD_LOD),
    f("texture2DGradEXT", "S4(T, P, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("texture2DProjGradEXT", "S4(T, projective, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("texture2DProjGradEXT", "S4(T, projective4, dx, dy)", FloatSamplers("2D"), SAMPLE, OLD_LOD),
    f("textureCubeGradEXT", "S4(T, P, dx, dy)", FloatSamplers("Cube"), SAMPLE, OLD_LOD),

    f("sparseTextureARB", "int(T, P, out texel, bias??)", Samplers(SPARSE), SAMPLE, SPARSE_TEXTURES),
    f("sparseTextureLodARB", "int(T, P, lod, out texel)", Samplers("2D 3D Cube 2DArray CubeArray 2DShadow"), SAMPLE, SPARSE_TEXTURES),
    f("sparseTextureOffsetARB", "int(T, P, const offset, out texel, bias??)", Samplers(SPARSE_SHIFTABLE), SAMPLE, SPARSE_TEXTURES),
    f("sparseTextureLodOffsetARB", "int(T, P, lod, const offset, out texel)", Samplers("2D 3D 2DArray 2DShadow"), SAMPLE, SPARSE_TEXTURES),
    f("sparseTextureGradARB", "int(T, P, dx, dy, out texel)", Samplers(SPARSE), SAMPLE, SPARSE_TEXTURES),
    f("sparseTextureGradOffsetARB", "int(T, P, dx, dy, const offset, out texel)", Samplers(SPARSE_SHIFTABLE), SAMPLE, SPARSE_TEXTURES),
    f("sparseTexelFetchARB", "int(T, position, level, out S4)", Samplers("2D 3D 2DArray"), FETCH, SPARSE_TEXTURES),
    f("sparseTexelFetchARB", "int(T, position, sample, out S4)", Samplers(MULTISAMPLED), FETCH, SPARSE_TEXTURES),
    f("sparseTexelFetchOffsetARB", "int(T, position, level, const offset, out S4)", Samplers("2D 3D 2DArray"), FETCH, SPARSE_TEXTURES),
    f("sparseTextureGatherARB", "int(T, coordinate, out S4, const component?)", Samplers(GATHERABLE), GATHER, SPARSE_TEXTURES),
    f("sparseTextureGatherARB", "int(T, coordinate, reference, out S4)", Samplers(GATHERABLE_SHADOW), GATHER, SPARSE_TEXTURES),
    f("sparseTextureGatherOffsetARB", "int(T, coordinate, offset, out S4, const component?)", Samplers(PLANAR), GATHER, SPARSE_TEXTURES),
    f("sparseImageLoadARB", "int(T, position, out S4)", Images("2D 3D Cube 2DArray CubeArray", TEXELS), Image(Read), SPARSE_TEXTURES),
    f("sparseTexelsResidentARB", "bool(int)", One, Intrinsic::TexelsResident, SPARSE_TEXTURES),
    f("sparseTextureClampARB", "int(T, P, clamp, out texel, bias??)", Samplers(SPARSE), SAMPLE, CLAMPS),
    f("sparseTextureOffsetClampARB", "int(T, P, const offset, clamp, out texel, bias??)", Samplers(SPARSE_SHIFTABLE), SAMPLE, CLAMPS),
    f("sparseTextureGradClampARB", "int(T, P, dx, dy, clamp, out texel)", Samplers(SPARSE), SAMPLE, CLAMPS),
    f("textureClampARB", "texel(T, P, clamp, bias??)", Samplers(BIASED), SAMPLE, CLAMPS),
    f("textureOffsetClampARB", "texel(T, P, const offset, clamp, bias??)", Samplers(SHIFTABLE), SAMPLE, CLAMPS),
    f("textureGradClampARB", "texel(T, P, dx, dy, clamp)", Samplers(BIASED), SAMPLE, CLAMPS),

    f("imageLoad", "S4(T, position)", Images(STORED, TEXELS), Image(Read), IMAGES),
    f("imageLoad", "S4(T, position, sample)", Images(MULTISAMPLED, TEXELS), Image(Read), IMAGES),
    f("imageStore", "void(T, position, S4)", Images(STORED, TEXELS), Image(Write), IMAGES),
    f("imageStore", "void(T, position, sample, S4)", Images(MULTISAMPLED, TEXELS), Image(Write), IMAGES),
    f("imageSize", "size(T)", Images(STORED, TEXELS), Image(Size), IMAGE_SIZES),
    f("imageSize", "size(T)", Images(MULTISAMPLED, TEXELS), Image(Size), IMAGE_SIZES),
    f("imageSamples", "int(T)", Images(MULTISAMPLED, TEXELS), Image(Query(Op::ImageSamples)), since(NEVER, 450)),
    f("imageAtomicAdd", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicAdd)), IMAGE_ATOMICS),
    f("imageAtomicMin", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicMin)), IMAGE_ATOMICS),
    f("imageAtomicMax", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicMax)), IMAGE_ATOMICS),
    f("imageAtomicAnd", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicAnd)), IMAGE_ATOMICS),
    f("imageAtomicOr", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicOr)), IMAGE_ATOMICS),
    f("imageAtomicXor", "S(T, position, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicXor)), IMAGE_ATOMICS),
    f("imageAtomicExchange", "S(T, position, S)", Images(STORED, TEXELS), Image(Atomic(Op::AtomicExchange)), IMAGE_ATOMICS),
    f("imageAtomicCompSwap", "S(T, position, S, S)", Images(STORED, WORDS), Image(Atomic(Op::AtomicCompareExchange)), IMAGE_ATOMICS),
]};
