//! Which versions and extensions have each part of the language:
//! `since(ES version, desktop version)`.

use super::Extension::{
    ArraysOfArrays, AtomicCounters, Attributes, Barycentrics, Bindless, BufferReference,
    ComputeShader, ConservativeDepth, CubeMapArray, DebugPrintf, EnhancedLayouts, EsCubeMapArray,
    EsGeometryShader, EsGpuShader5, EsTessellationShader, EsTextureBuffer, ExplicitAttribLocation,
    ExplicitUniformLocation, Fp64, FragCoordConventions, GlobalInitializers, GpuShader5,
    ImageLoadStore, Int64, IoBlocks, MultisampleArray, MultisampleInterpolation, NonUniform,
    Pack420, SampleShading, SampleVariables, SeparateShaderObjects, StandardDerivatives,
    StorageBuffers, Subroutines, TessellationShader, Texture3d, TextureMultisample,
    TextureRectangle, UniformBuffers,
};
use super::Extension::{
    Attributes2, BufferReference2, BufferReferenceUvec2, DoubleAttributes, Reconvergence,
    SizedFloat64, SizedInt64, SizedTypes, SubgroupUniformFlow,
};
use super::{Feature, NEVER, only_with, since};

pub const ALWAYS: Feature = since(100, 110);
/// For the code that we write around the user's, which sees every built-in.
pub const HIDDEN: Feature = since(NEVER, NEVER);
pub const GLSL: Feature = ALWAYS.sksl(NEVER);
pub const SKSL: Feature = since(NEVER, NEVER).sksl(100);
/// SkSL outside runtime effects.
pub const SKSL_PROGRAMS: Feature = since(NEVER, NEVER).sksl(310);
pub const DESKTOP: Feature = since(NEVER, 110);
/// What GLSL ES 3.00 and GLSL 1.30 brought: unsigned and bitwise arithmetic, `switch`, `in` and
/// `out`, `texture`.
pub const MODERN: Feature = since(300, 130);
/// What those versions replaced: `attribute`, `varying`, `gl_FragColor`, `texture2D`.
pub const LEGACY: Feature = ALWAYS.until(300, NEVER).sksl(NEVER);
pub const VULKAN: Feature = since(310, 140);

// Text and expressions.
pub const TOKEN_PASTING: Feature = DESKTOP;
pub const UNDEFINED_NAMES_ARE_ZERO: Feature = DESKTOP;
pub const FLOAT_SUFFIX: Feature = since(300, 120).sksl(NEVER);
pub const INT_TO_FLOAT: Feature = since(NEVER, 120).sksl(310);
pub const INT_TO_UINT: Feature = since(NEVER, 400).or(&[GpuShader5]).sksl(310);
pub const RANKED_OVERLOADS: Feature = since(NEVER, 400).or(&[GpuShader5, Fp64, Int64]).sksl(100);
pub const SCALAR_SWIZZLES: Feature = since(NEVER, 420).or(&[Pack420]).in_runtime_effects();
pub const VECTOR_STEPS: Feature = ALWAYS.in_runtime_effects();

pub const VECTOR_LENGTH: Feature = since(310, 420).or(&[Pack420]);
pub const CONSTANT_COMMA: Feature = ALWAYS.until(300, 120).sksl(NEVER);
pub const MATRIX_FROM_MATRIX: Feature = since(100, 120);
pub const SWIZZLED_INTERPOLANTS: Feature = since(NEVER, 440);
pub const ATTRIBUTES: Feature =
    only_with(&[Attributes, Attributes2, Reconvergence, SubgroupUniformFlow]);
pub const STRINGS: Feature = only_with(&[DebugPrintf]);

// Types.
pub const NON_SQUARE_MATRICES: Feature = since(300, 120);
pub const DOUBLES: Feature = since(NEVER, 400)
    .or(&[Fp64, SizedFloat64, SizedTypes])
    .sksl(310);
pub const DOUBLE_ATTRIBUTES: Feature = since(NEVER, 410).or(&[DoubleAttributes]);
pub const INT64: Feature = only_with(&[Int64, SizedInt64, SizedTypes]);
pub const ARRAY_VALUES: Feature = since(300, 120);
pub const ARRAYS_OF_ARRAYS: Feature = since(310, 430).or(&[ArraysOfArrays]);
pub const IMPLICIT_ARRAY_SIZES: Feature = DESKTOP;
pub const EMBEDDED_STRUCTS: Feature = DESKTOP.until(NEVER, 120);
pub const IMAGES: Feature = since(310, 420).or(&[ImageLoadStore]);
pub const ATOMIC_COUNTERS: Feature = since(310, 420).or(&[AtomicCounters]);
pub const BINDLESS: Feature = only_with(&[Bindless]);
pub const DYNAMIC_OPAQUE_INDEX: Feature = since(320, 400).or(&[GpuShader5, EsGpuShader5]);
pub const VOLUME_SAMPLERS: Feature = since(300, 110).or(&[Texture3d]);
pub const SHADOW_SAMPLERS: Feature = since(300, 110);
pub const RECTANGLE_SAMPLERS: Feature = since(NEVER, 140).or(&[TextureRectangle]).sksl(310);
pub const BUFFER_SAMPLERS: Feature = since(320, 140).or(&[EsTextureBuffer]);
pub const MULTISAMPLE_SAMPLERS: Feature = since(310, 150).or(&[TextureMultisample]);
pub const MULTISAMPLE_ARRAY_SAMPLERS: Feature =
    since(320, 150).or(&[TextureMultisample, MultisampleArray]);
pub const CUBE_ARRAY_SAMPLERS: Feature = since(320, 400).or(&[CubeMapArray, EsCubeMapArray]);

// Declarations.
pub const PRECISION: Feature = since(100, 130);
pub const ANY_QUALIFIER_ORDER: Feature = since(310, 420).or(&[Pack420]).sksl(100);
pub const INVARIANT_INPUTS: Feature = ALWAYS.until(300, NEVER);
pub const LOCAL_PROTOTYPES: Feature = DESKTOP.until(NEVER, 120);
pub const REPEATED_PROTOTYPES: Feature = since(300, 110).sksl(100);
pub const OVERLOADED_BUILT_INS: Feature = ALWAYS.until(300, NEVER).sksl(100);
pub const BODY_HIDES_PARAMETERS: Feature = ALWAYS.until(300, 110).sksl(310);
pub const INITIALIZER_LISTS: Feature = since(NEVER, 420).or(&[Pack420]);
pub const RUNTIME_CONST: Feature = since(NEVER, 420).or(&[Pack420]).sksl(310);
pub const RETURN_CONVERSIONS: Feature = since(NEVER, 420).or(&[Pack420]).sksl(100);
pub const UNIFORM_INITIALIZERS: Feature = since(NEVER, 120);
pub const RUNTIME_GLOBAL_INITIALIZERS: Feature =
    since(NEVER, 110).or(&[GlobalInitializers]).sksl(310);
pub const UNIFORM_BLOCKS: Feature = since(300, 140).or(&[UniformBuffers]).sksl(310);
pub const IO_BLOCKS: Feature = since(320, 150)
    .or(&[IoBlocks, EsGeometryShader, EsTessellationShader])
    .sksl(310);
pub const STORAGE_BUFFERS: Feature = since(310, 430).or(&[StorageBuffers]);
pub const SUBROUTINES: Feature = since(NEVER, 400).or(&[Subroutines]);
pub const MEMORY_QUALIFIERS: Feature = since(310, 420)
    .or(&[ImageLoadStore, StorageBuffers])
    .sksl(100);
pub const SAMPLE_INTERPOLATION: Feature =
    since(320, 400).or(&[GpuShader5, MultisampleInterpolation]);
pub const BUFFER_REFERENCES: Feature =
    only_with(&[BufferReference, BufferReference2, BufferReferenceUvec2]);
pub const NON_UNIFORM: Feature = only_with(&[NonUniform]);
pub const BARYCENTRICS: Feature = only_with(&[Barycentrics]);

// Layout qualifiers.
pub const LAYOUT: Feature = since(300, 140)
    .or(&[
        ExplicitAttribLocation,
        ExplicitUniformLocation,
        UniformBuffers,
        FragCoordConventions,
        ConservativeDepth,
        SeparateShaderObjects,
        Pack420,
        StorageBuffers,
        ImageLoadStore,
        AtomicCounters,
        ComputeShader,
        Bindless,
    ])
    .sksl(100);
pub const ATTRIBUTE_LOCATIONS: Feature =
    since(300, 330).or(&[ExplicitAttribLocation, SeparateShaderObjects]);
pub const VARYING_LOCATIONS: Feature = since(310, 410).or(&[SeparateShaderObjects]);
pub const UNIFORM_LOCATIONS: Feature = since(310, 430).or(&[ExplicitUniformLocation]);
pub const BINDINGS: Feature = since(310, 420).or(&[Pack420, AtomicCounters, StorageBuffers]);
pub const ENHANCED_LAYOUTS: Feature = since(NEVER, 440).or(&[EnhancedLayouts]);

// Stages.
pub const GEOMETRY: Feature = since(320, 150).or(&[EsGeometryShader]).sksl(310);
pub const TESSELLATION: Feature = since(320, 400).or(&[TessellationShader, EsTessellationShader]);
pub const COMPUTE: Feature = since(310, 430).or(&[ComputeShader]);

// Families of built-ins.
pub const DERIVATIVES: Feature = since(300, 110).or(&[StandardDerivatives]);
pub const GPU_SHADER5: Feature = since(320, 400).or(&[GpuShader5, EsGpuShader5]);
pub const BIT_FIELDS: Feature = since(310, 400).or(&[GpuShader5]);
pub const SAMPLE_VARIABLES: Feature = since(320, 400).or(&[SampleShading, SampleVariables]);
