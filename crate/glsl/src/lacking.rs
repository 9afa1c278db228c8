//! The published extensions that Shaderscope lacks, so that a use of one is not taken for a typo.

use shaderscope_ir::{Diagnostic, Sources, Span};

/// Each extension with the words that give it away. A `*` stands for any letters.
#[rustfmt::skip]
const WITH_WORDS: &[(&str, &str)] = &[
    ("GL_EXT_spirv_intrinsics", "spirv_*"),
    ("GL_EXT_bfloat16", "bfloat16* bf16vec* *BitsToBFloat16EXT"),
    ("GL_EXT_float_e4m3", "floate4m3* fe4m3vec*"),
    ("GL_EXT_float_e5m2", "floate5m2* fe5m2vec*"),
    ("GL_EXT_float_e2m1", "floate2m1* fe2m1vec*"),
    ("GL_EXT_float_e2m3", "floate2m3* fe2m3vec*"),
    ("GL_EXT_float_e3m2", "floate3m2* fe3m2vec*"),
    ("GL_EXT_float_ue8m0", "floatue8m0*"),
    ("GL_EXT_float_mxint8", "floatmxint8*"),
    ("GL_EXT_long_vector", "vector"),
    ("GL_EXT_shader_invocation_reorder", "hitObject*EXT reorderThreadEXT"),
    ("GL_EXT_shader_tile_image", "tileImageEXT *attachmentEXT *AttachmentReadEXT"),
    ("GL_EXT_nontemporal_keyword", "nontemporal"),
    ("GL_EXT_abort", "abortEXT"),
    ("GL_EXT_YUV_target", "yuv* __samplerExternal2DY2YEXT"),
    ("GL_EXT_primitive_bounding_box", "gl_BoundingBox*"),
    ("GL_EXT_shadow_samplers", "shadow2D*EXT"),
    ("GL_OES_EGL_image_external_essl3", "samplerExternalOES"),
    ("GL_OVR_multiview2", "num_views gl_ViewID_OVR"),
    ("GL_NV_shader_invocation_reorder", "hitObject*NV reorderThreadNV"),
    ("GL_NV_ray_tracing_motion_blur", "traceRayMotionNV gl_CurrentRayTimeNV"),
    ("GL_NV_ray_tracing", "accelerationStructureNV rayPayload*NV hitAttributeNV callableData*NV traceNV gl_Launch*NV"),
    ("GL_NV_mesh_shader", "taskNV perprimitiveNV perviewNV gl_Mesh*NV gl_TaskCountNV gl_Primitive*NV"),
    ("GL_NV_cooperative_matrix2", "tensorLayoutNV tensorViewNV coopMat*TensorNV coopMatReduceNV coopMatPerElementNV coopMatTransposeNV"),
    ("GL_NV_cooperative_matrix", "*coopmatNV coopMat*NV"),
    ("GL_NV_cooperative_vector", "coopvecNV coopVec*NV"),
    ("GL_NV_shader_subgroup_partitioned", "subgroupPartition*"),
    ("GL_NV_shader_sm_builtins", "gl_Warp*NV gl_SM*NV"),
    ("GL_NV_fragment_shader_barycentric", "pervertexNV gl_BaryCoord*NV"),
    ("GL_NV_shading_rate_image", "gl_FragmentSizeNV gl_InvocationsPerPixelNV"),
    ("GL_NV_cluster_acceleration_structure", "gl_ClusterID*NV"),
    ("GL_NV_linear_swept_spheres", "gl_HitIsLSSNV gl_HitLSS* gl_HitIsSphereNV gl_HitSphere*"),
    ("GL_NV_conservative_raster_underestimation", "gl_FragFullyCoveredNV"),
    ("GL_NV_geometry_shader_passthrough", "passthrough"),
    ("GL_NV_shader_texture_footprint", "textureFootprint* gl_TextureFootprint*"),
    ("GL_NV_viewport_array2", "gl_ViewportMask viewport_relative"),
    ("GL_AMD_shader_trinary_minmax", "min3 max3 mid3"),
    ("GL_AMD_shader_ballot", "*InvocationsAMD *InvocationsNonUniformAMD mbcntAMD writeInvocationAMD"),
    ("GL_AMD_gcn_shader", "cubeFace*AMD timeAMD"),
    ("GL_AMD_gpu_shader_half_float_fetch", "f16sampler* f16image* f16texture*"),
    ("GL_AMD_shader_explicit_vertex_parameter", "__explicitInterpAMD *AtVertexAMD gl_BaryCoord*AMD"),
    ("GL_ARM_shader_core_builtins", "gl_Core*ARM gl_Warp*ARM"),
];

/// The others, without their `GL_`.
const OTHERS: &str = "\
    AMD_shader_early_and_late_fragment_tests AMD_shader_fragment_mask \
    AMD_shader_image_load_store_lod AMD_texture_gather_bias_lod ANDROID_extension_pack_es31a \
    ARB_compute_variable_group_size ARB_shader_precision ARM_shader_framebuffer_fetch \
    ARM_shader_framebuffer_fetch_depth_stencil ARM_tensors_bfloat16 ARM_tensors_float_e4m3 \
    ARM_tensors_float_e5m2 EXT_clip_cull_distance EXT_cooperative_matrix_maintenance1 \
    EXT_draw_instanced EXT_function_control_attributes EXT_gpu_shader4 EXT_null_initializer \
    EXT_opacity_micromap_ray_query_mode EXT_optional_input_attachment_index \
    EXT_shader_64bit_indexing EXT_shader_framebuffer_fetch \
    EXT_shader_framebuffer_fetch_non_coherent EXT_shader_image_load_store \
    EXT_shader_implicit_conversions EXT_shader_pixel_local_storage EXT_shared_memory_block \
    EXT_spec_constant_composites EXT_split_barrier EXT_structured_descriptor_heap \
    EXT_texture_array EXT_texture_offset_non_const EXT_uniform_buffer_unsized_array \
    INTEL_shader_integer_functions2 KHR_blend_equation_advanced NVX_multiview_per_view_attributes \
    NV_cooperative_matrix_decode_vector NV_displacement_micromap NV_gpu_shader5 \
    NV_integer_cooperative_matrix NV_push_constant_bank NV_sample_mask_override_coverage \
    NV_shader_atomic_fp16_vector NV_shader_noperspective_interpolation NV_stereo_view_rendering \
    OES_EGL_image_external OES_primitive_bounding_box OVR_multiview \
    QCOM_cooperative_matrix_conversion QCOM_image_processing QCOM_image_processing2 \
    QCOM_tile_shading";

pub fn is_extension(name: &str) -> bool {
    let mut others = OTHERS.split(' ');
    WITH_WORDS.iter().any(|row| row.0 == name)
        || others.any(|other| name.strip_prefix("GL_") == Some(other))
}

fn fits(word: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => word
            .strip_prefix(start)
            .is_some_and(|rest| rest.ends_with(end)),
        None => word == pattern,
    }
}

/// The extension that has this word. One that the source has asked for also claims each word that
/// ends in its vendor's name, if `is_unknown` says that the word has no other meaning.
fn owner<'a>(word: &str, asked: &[&'a str], is_unknown: bool) -> Option<&'a str> {
    // A plain word such as `vector` is more likely the source's own.
    let is_plain = word.bytes().all(|letter| letter.is_ascii_lowercase());
    let has_word = |(name, words): &&(&str, &str)| {
        words.split(' ').any(|pattern| fits(word, pattern)) && (!is_plain || asked.contains(name))
    };
    if let Some(&(name, _)) = WITH_WORDS.iter().find(has_word) {
        return Some(name);
    }
    let is_vendor = |name: &&str| {
        name.split('_')
            .nth(1)
            .is_some_and(|vendor| word.ends_with(vendor))
    };
    asked.iter().copied().find(is_vendor).filter(|_| is_unknown)
}

/// The words on the line where `span` starts, each with its place.
fn words_around(sources: &Sources, span: Span) -> Vec<(&str, Span)> {
    let Some(file) = span.file else {
        return Vec::new();
    };
    let text = &sources[file].text;
    let mut start = text[..span.start as usize]
        .rfind(['\n', '\r'])
        .map_or(0, |end| end + 1);
    let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
    let code = line.split("//").next().unwrap_or_default();
    let is_mark = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mut words = Vec::new();
    for piece in code.split_inclusive(is_mark) {
        let word = piece.trim_end_matches(is_mark);
        words.push((word, Span::new(file, start..start + word.len())));
        start += piece.len();
    }
    words
}

/// If the first error in the code is on a line that uses an extension which we lack, says so in its
/// place. The errors after it are dropped, as they most likely follow from it. `is_declared` tells
/// the words that the source has given a meaning.
pub fn blame(
    diagnostics: &mut Vec<Diagnostic>,
    sources: &Sources,
    is_declared: impl Fn(&str) -> bool,
) {
    let written = |span: Span| {
        span.file
            .map_or("", |file| &sources[file].text[span.bytes()])
    };
    let asked: Vec<&str> = diagnostics
        .iter()
        .map(|each| written(each.span))
        .filter(|name| name.starts_with("GL_"))
        .collect();
    let is_in_code = |each: &Diagnostic| {
        let text = written(each.span);
        each.is_error() && !text.is_empty() && !text.starts_with("GL_")
    };
    let Some(first) = diagnostics.iter().position(is_in_code) else {
        return;
    };
    let error = &diagnostics[first];
    let names_unknown = error.message.starts_with("there is no");
    let blamed = words_around(sources, error.span)
        .into_iter()
        .find_map(|(word, span)| {
            let extension = owner(word, &asked, names_unknown && span == error.span)?;
            if is_declared(word) {
                return None;
            }
            Some(Diagnostic::error(
                span,
                format!("`{word}` belongs to `{extension}`, an extension that Shaderscope lacks"),
            ))
        });
    if let Some(blamed) = blamed {
        diagnostics.truncate(first);
        diagnostics.push(blamed.help("compile the shader with glslang, and bring its SPIR-V"));
    }
}
