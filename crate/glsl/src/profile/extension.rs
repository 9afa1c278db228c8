//! The extensions that `#extension` can switch on, and the versions that have each.

use super::{NEVER, Profile};
use shaderscope_ir::IS_COMPLETE;

macro_rules! extensions {
    ($(if $is_known:expr => {
        $($variant:ident $($name:literal)+ es $es:expr, desktop $desktop:expr;)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Extension { $($($variant,)*)* }

        impl Extension {
            pub const ALL: &[Extension] = &[$($(Self::$variant,)*)*];

            /// Its names, and the first ES and desktop versions that can enable it.
            fn row(self) -> (&'static [&'static str], u16, u16) {
                match self {
                    $($(Self::$variant if $is_known => (&[$($name),+], $es, $desktop),)*)*
                    _ => (&[""], NEVER, NEVER),
                }
            }
        }
    };
}

extensions! { if true => {
    StandardDerivatives "GL_OES_standard_derivatives" es 100, desktop NEVER;
    ShaderTextureLod "GL_EXT_shader_texture_lod" es 100, desktop NEVER;
    FragDepth "GL_EXT_frag_depth" es 100, desktop NEVER;
    DrawBuffers "GL_EXT_draw_buffers" es 100, desktop NEVER;
    Texture3d "GL_OES_texture_3D" es 100, desktop NEVER;
    GlobalInitializers "GL_EXT_shader_non_constant_global_initializers" es 100, desktop NEVER;
    EsGeometryShader "GL_EXT_geometry_shader" "GL_OES_geometry_shader" es 310, desktop NEVER;
    EsTessellationShader "GL_EXT_tessellation_shader" "GL_OES_tessellation_shader" es 310, desktop NEVER;
    EsGpuShader5 "GL_EXT_gpu_shader5" "GL_OES_gpu_shader5" es 310, desktop NEVER;
    IoBlocks "GL_EXT_shader_io_blocks" "GL_OES_shader_io_blocks" es 310, desktop NEVER;
    EsCubeMapArray "GL_EXT_texture_cube_map_array" "GL_OES_texture_cube_map_array" es 310, desktop NEVER;
    EsTextureBuffer "GL_EXT_texture_buffer" "GL_OES_texture_buffer" es 310, desktop NEVER;
    MultisampleArray "GL_OES_texture_storage_multisample_2d_array" es 310, desktop NEVER;
    ImageAtomic "GL_OES_shader_image_atomic" es 310, desktop NEVER;
    SampleVariables "GL_OES_sample_variables" es 300, desktop NEVER;
    MultisampleInterpolation "GL_OES_shader_multisample_interpolation" es 300, desktop NEVER;
    ArraysOfArrays "GL_ARB_arrays_of_arrays" es NEVER, desktop 120;
    AtomicCounters "GL_ARB_shader_atomic_counters" es NEVER, desktop 130;
    Bindless "GL_ARB_bindless_texture" es NEVER, desktop 130;
    BitEncoding "GL_ARB_shader_bit_encoding" es NEVER, desktop 110;
    ComputeShader "GL_ARB_compute_shader" es NEVER, desktop 130;
    ConservativeDepth "GL_ARB_conservative_depth" es NEVER, desktop 110;
    CubeMapArray "GL_ARB_texture_cube_map_array" es NEVER, desktop 130;
    CullDistance "GL_ARB_cull_distance" es NEVER, desktop 130;
    DerivativeControl "GL_ARB_derivative_control" es NEVER, desktop 150;
    DrawParameters "GL_ARB_shader_draw_parameters" es NEVER, desktop 140;
    EnhancedLayouts "GL_ARB_enhanced_layouts" es NEVER, desktop 140;
    ExplicitAttribLocation "GL_ARB_explicit_attrib_location" es NEVER, desktop 110;
    ExplicitUniformLocation "GL_ARB_explicit_uniform_location" es NEVER, desktop 110;
    FragCoordConventions "GL_ARB_fragment_coord_conventions" es NEVER, desktop 110;
    Fp64 "GL_ARB_gpu_shader_fp64" es NEVER, desktop 150;
    GpuShader5 "GL_ARB_gpu_shader5" es NEVER, desktop 150;
    ImageLoadStore "GL_ARB_shader_image_load_store" es NEVER, desktop 130;
    ImageSize "GL_ARB_shader_image_size" es NEVER, desktop 130;
    Int64 "GL_ARB_gpu_shader_int64" es NEVER, desktop 130;
    Pack420 "GL_ARB_shading_language_420pack" es NEVER, desktop 110;
    Packing "GL_ARB_shading_language_packing" es NEVER, desktop 110;
    QueryLevels "GL_ARB_texture_query_levels" es NEVER, desktop 130;
    QueryLod "GL_ARB_texture_query_lod" es NEVER, desktop 130;
    SampleShading "GL_ARB_sample_shading" es NEVER, desktop 130;
    SeparateShaderObjects "GL_ARB_separate_shader_objects" es NEVER, desktop 110;
    SparseTexture "GL_ARB_sparse_texture2" es NEVER, desktop 130;
    SparseTextureClamp "GL_ARB_sparse_texture_clamp" es NEVER, desktop 130;
    StorageBuffers "GL_ARB_shader_storage_buffer_object" es NEVER, desktop 110;
    Subroutines "GL_ARB_shader_subroutine" es NEVER, desktop 150;
    TessellationShader "GL_ARB_tessellation_shader" es NEVER, desktop 150;
    TextureGather "GL_ARB_texture_gather" es NEVER, desktop 130;
    TextureLod "GL_ARB_shader_texture_lod" es NEVER, desktop 110;
    TextureMultisample "GL_ARB_texture_multisample" es NEVER, desktop 130;
    TextureRectangle "GL_ARB_texture_rectangle" es NEVER, desktop 110;
    UniformBuffers "GL_ARB_uniform_buffer_object" es NEVER, desktop 110;
    ViewportArray "GL_ARB_viewport_array" es NEVER, desktop 150;
    ViewportLayerArray "GL_ARB_shader_viewport_layer_array" es NEVER, desktop 410;
    Attributes "GL_EXT_control_flow_attributes" es 310, desktop 140;
    Barycentrics "GL_EXT_fragment_shader_barycentric" es 320, desktop 450;
    BufferReference "GL_EXT_buffer_reference" es 320, desktop 450;
    DebugPrintf "GL_EXT_debug_printf" es 310, desktop 140;
    DescriptorHeap "GL_EXT_descriptor_heap" es 320, desktop 450;
    Include "GL_GOOGLE_include_directive" es 100, desktop 110;
    IntegerMix "GL_EXT_shader_integer_mix" es 310, desktop 130;
    Multiview "GL_EXT_multiview" es 310, desktop 140;
    NonUniform "GL_EXT_nonuniform_qualifier" es 310, desktop 140;
    Samplerless "GL_EXT_samplerless_texture_functions" es 310, desktop 140;
    ScalarLayout "GL_EXT_scalar_block_layout" es 310, desktop 140;
    ShadingRate "GL_EXT_fragment_shading_rate" es 310, desktop 450;
} if IS_COMPLETE => {
    // Sized numbers
    SizedTypes "GL_EXT_shader_explicit_arithmetic_types" es 310, desktop 140;
    SizedInt8 "GL_EXT_shader_explicit_arithmetic_types_int8" es 310, desktop 140;
    SizedInt16 "GL_EXT_shader_explicit_arithmetic_types_int16" "GL_AMD_gpu_shader_int16"
        es 310, desktop 140;
    SizedInt32 "GL_EXT_shader_explicit_arithmetic_types_int32" es 310, desktop 140;
    SizedInt64 "GL_EXT_shader_explicit_arithmetic_types_int64" es 310, desktop 140;
    SizedFloat16 "GL_EXT_shader_explicit_arithmetic_types_float16" "GL_AMD_gpu_shader_half_float"
        es 310, desktop 140;
    SizedFloat32 "GL_EXT_shader_explicit_arithmetic_types_float32" es 310, desktop 140;
    SizedFloat64 "GL_EXT_shader_explicit_arithmetic_types_float64" es 310, desktop 140;
    Storage8 "GL_EXT_shader_8bit_storage" es 310, desktop 140;
    Storage16 "GL_EXT_shader_16bit_storage" es 310, desktop 140;
    IntegerDot "GL_EXT_integer_dot_product" es 310, desktop 140;
    // Subgroups
    SubgroupBasic "GL_KHR_shader_subgroup_basic" es 310, desktop 140;
    SubgroupVote "GL_KHR_shader_subgroup_vote" es 310, desktop 140;
    SubgroupArithmetic "GL_KHR_shader_subgroup_arithmetic" es 310, desktop 140;
    SubgroupBallot "GL_KHR_shader_subgroup_ballot" es 310, desktop 140;
    SubgroupShuffle "GL_KHR_shader_subgroup_shuffle" es 310, desktop 140;
    SubgroupShuffleRelative "GL_KHR_shader_subgroup_shuffle_relative" es 310, desktop 140;
    SubgroupClustered "GL_KHR_shader_subgroup_clustered" es 310, desktop 140;
    SubgroupQuad "GL_KHR_shader_subgroup_quad" es 310, desktop 140;
    SubgroupRotate "GL_KHR_shader_subgroup_rotate" es 310, desktop 140;
    SubgroupInt8 "GL_EXT_shader_subgroup_extended_types_int8" es 310, desktop 140;
    SubgroupInt16 "GL_EXT_shader_subgroup_extended_types_int16" es 310, desktop 140;
    SubgroupInt64 "GL_EXT_shader_subgroup_extended_types_int64" es 310, desktop 140;
    SubgroupFloat16 "GL_EXT_shader_subgroup_extended_types_float16" es 310, desktop 140;
    OldBallot "GL_ARB_shader_ballot" es NEVER, desktop 140;
    OldVote "GL_ARB_shader_group_vote" es NEVER, desktop 140;
    QuadControl "GL_EXT_shader_quad_control" es 310, desktop 140;
    Reconvergence "GL_EXT_maximal_reconvergence" es 310, desktop 140;
    SubgroupUniformFlow "GL_EXT_subgroup_uniform_control_flow" es 310, desktop 140;
    // Memory
    BufferReference2 "GL_EXT_buffer_reference2" es 320, desktop 450;
    BufferReferenceUvec2 "GL_EXT_buffer_reference_uvec2" es 320, desktop 450;
    MemoryScopes "GL_KHR_memory_scope_semantics" es 310, desktop 140;
    AtomicFloat "GL_EXT_shader_atomic_float" es 310, desktop 140;
    AtomicFloat2 "GL_EXT_shader_atomic_float2" es 310, desktop 140;
    AtomicInt64 "GL_EXT_shader_atomic_int64" "GL_NV_shader_atomic_int64" es 310, desktop 140;
    ImageInt64 "GL_EXT_shader_image_int64" es 310, desktop 140;
    ImageLoadFormatted "GL_EXT_shader_image_load_formatted" es 310, desktop 140;
    CounterOperations "GL_ARB_shader_atomic_counter_ops" es NEVER, desktop 140;
    // Rays, meshes and matrices
    RayTracing "GL_EXT_ray_tracing" es NEVER, desktop 460;
    RayQuery "GL_EXT_ray_query" es NEVER, desktop 460;
    RayPrimitiveCulling "GL_EXT_ray_flags_primitive_culling" es NEVER, desktop 460;
    RayCullMask "GL_EXT_ray_cull_mask" es NEVER, desktop 460;
    RayPositionFetch "GL_EXT_ray_tracing_position_fetch" es NEVER, desktop 460;
    OpacityMicromap "GL_EXT_opacity_micromap" es NEVER, desktop 460;
    MeshShader "GL_EXT_mesh_shader" es 320, desktop 450;
    CooperativeMatrix "GL_KHR_cooperative_matrix" es 310, desktop 140;
    Tensors "GL_ARM_tensors" es 310, desktop 140;
    // A few names each
    Demote "GL_EXT_demote_to_helper_invocation" es 310, desktop 140;
    Terminate "GL_EXT_terminate_invocation" es 310, desktop 140;
    Clock "GL_ARB_shader_clock" es NEVER, desktop 140;
    RealtimeClock "GL_EXT_shader_realtime_clock" es 310, desktop 140;
    Attributes2 "GL_EXT_control_flow_attributes2" es 310, desktop 140;
    DeviceGroup "GL_EXT_device_group" es 310, desktop 140;
    PostDepthCoverage "GL_ARB_post_depth_coverage" "GL_EXT_post_depth_coverage" es 310, desktop 140;
    StencilExport "GL_ARB_shader_stencil_export" es NEVER, desktop 140;
    Interlock "GL_ARB_fragment_shader_interlock" es NEVER, desktop 140;
    InvocationDensity "GL_EXT_fragment_invocation_density" es 310, desktop 140;
    ComputeDerivatives "GL_KHR_compute_shader_derivatives" "GL_NV_compute_shader_derivatives"
        es 310, desktop 140;
    ExpectAssume "GL_EXT_expect_assume" es 310, desktop 140;
    ShadowLod "GL_EXT_texture_shadow_lod" es 310, desktop 140;
    ImageSamples "GL_ARB_shader_texture_image_samples" es NEVER, desktop 140;
    DrawInstanced "GL_ARB_draw_instanced" es NEVER, desktop 140;
    LineNames "GL_GOOGLE_cpp_style_line_directive" es 310, desktop 140;
    DoubleAttributes "GL_ARB_vertex_attrib_64bit" es NEVER, desktop 150;
    FragmentLayers "GL_ARB_fragment_layer_viewport" es NEVER, desktop 150;
    EsConservativeDepth "GL_EXT_conservative_depth" es 310, desktop NEVER;
    DualSource "GL_EXT_blend_func_extended" es 310, desktop NEVER;
    GeometryPointSize "GL_EXT_geometry_point_size" "GL_OES_geometry_point_size"
        es 310, desktop NEVER;
    TessellationPointSize "GL_EXT_tessellation_point_size" "GL_OES_tessellation_point_size"
        es 310, desktop NEVER;
    ArbInclude "GL_ARB_shading_language_include" es NEVER, desktop 140;
}}

impl Extension {
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// All its names. Some extensions were published both as `GL_EXT_` and as `GL_OES_`.
    pub fn names(self) -> &'static [&'static str] {
        self.row().0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|extension| extension.names().contains(&name))
    }

    pub fn exists_in(self, profile: &Profile) -> bool {
        let (_, es, desktop) = self.row();
        let is_for_vulkan = self as u8 >= Self::SizedTypes as u8;
        profile.version >= if profile.es { es } else { desktop }
            && (!is_for_vulkan || profile.may_be_for_vulkan())
    }
}

/// A set of extensions, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions([u32; Extension::ALL.len().div_ceil(32)]);

impl Extensions {
    pub const fn of(list: &[Extension]) -> Self {
        match list {
            [] => Self([0; _]),
            [first, rest @ ..] => {
                let mut set = Self::of(rest);
                set.set(*first, true);
                set
            }
        }
    }

    pub const fn set(&mut self, extension: Extension, enabled: bool) {
        let word = &mut self.0[extension as usize / 32];
        let bit = 1 << (extension as u32 % 32);
        if enabled {
            *word |= bit;
        } else {
            *word &= !bit;
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (0..self.0.len()).any(|word| self.0[word] & other.0[word] != 0)
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL
            .iter()
            .copied()
            .filter(move |&extension| self.overlaps(Self::of(&[extension])))
    }
}
