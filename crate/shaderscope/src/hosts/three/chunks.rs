//! The chunks that a material can include without bringing them. They are our own, and use three.js's names.

pub const COLOR_SPACES: &str = include_str!("chunks/color_spaces.glsl");

/// Stands for a chunk that does nothing unless a macro asks for its feature, which we do not have.
macro_rules! unless {
    ($name:literal) => {
        concat!(
            "#ifdef ",
            $name,
            "\n#error with ",
            $name,
            " defined, this needs three.js's own chunk\n#endif"
        )
    };
}

#[rustfmt::skip]
pub const CHUNKS: &[(&str, &str)] = &[
    ("common", include_str!("chunks/common.glsl")),
    ("packing", include_str!("chunks/packing.glsl")),
    ("colorspace_pars_fragment", COLOR_SPACES),
    ("colorspace_fragment", "gl_FragColor = linearToOutputTexel(gl_FragColor);"),
    ("encodings_fragment", "gl_FragColor = linearToOutputTexel(gl_FragColor);"),
    ("tonemapping_pars_fragment", include_str!("chunks/tone_mapping.glsl")),
    ("tonemapping_fragment", unless!("TONE_MAPPING")),
    ("begin_vertex", "vec3 transformed = position;"),
    ("project_vertex", "vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);\ngl_Position = projectionMatrix * mvPosition;"),
    ("beginnormal_vertex", "vec3 objectNormal = normal;"),
    ("defaultnormal_vertex", "vec3 transformedNormal = normalMatrix * objectNormal;"),
    ("normal_pars_vertex", "varying vec3 vNormal;"),
    ("normal_pars_fragment", "varying vec3 vNormal;"),
    ("normal_vertex", "vNormal = normalize(transformedNormal);"),
    ("uv_pars_vertex", "#ifdef USE_UV\nvarying vec2 vUv;\n#endif"),
    ("uv_pars_fragment", "#ifdef USE_UV\nvarying vec2 vUv;\n#endif"),
    ("uv_vertex", "#ifdef USE_UV\nvUv = uv;\n#endif"),
    ("clipping_planes_fragment", ""),
    ("clipping_planes_pars_fragment", ""),
    ("clipping_planes_pars_vertex", ""),
    ("clipping_planes_vertex", ""),
    ("alphamap_fragment", unless!("USE_ALPHAMAP")),
    ("alphamap_pars_fragment", unless!("USE_ALPHAMAP")),
    ("alphatest_fragment", unless!("USE_ALPHATEST")),
    ("alphatest_pars_fragment", unless!("USE_ALPHATEST")),
    ("displacementmap_pars_vertex", unless!("USE_DISPLACEMENTMAP")),
    ("displacementmap_vertex", unless!("USE_DISPLACEMENTMAP")),
    ("dithering_fragment", unless!("DITHERING")),
    ("dithering_pars_fragment", unless!("DITHERING")),
    ("fog_fragment", unless!("USE_FOG")),
    ("fog_pars_fragment", unless!("USE_FOG")),
    ("fog_pars_vertex", unless!("USE_FOG")),
    ("fog_vertex", unless!("USE_FOG")),
    ("logdepthbuf_fragment", unless!("USE_LOGARITHMIC_DEPTH_BUFFER")),
    ("logdepthbuf_pars_fragment", unless!("USE_LOGARITHMIC_DEPTH_BUFFER")),
    ("logdepthbuf_pars_vertex", unless!("USE_LOGARITHMIC_DEPTH_BUFFER")),
    ("logdepthbuf_vertex", unless!("USE_LOGARITHMIC_DEPTH_BUFFER")),
    ("map_fragment", unless!("USE_MAP")),
    ("map_pars_fragment", unless!("USE_MAP")),
    ("morphnormal_vertex", unless!("USE_MORPHTARGETS")),
    ("morphtarget_pars_vertex", unless!("USE_MORPHTARGETS")),
    ("morphtarget_vertex", unless!("USE_MORPHTARGETS")),
    ("skinbase_vertex", unless!("USE_SKINNING")),
    ("skinning_pars_vertex", unless!("USE_SKINNING")),
    ("skinning_vertex", unless!("USE_SKINNING")),
    ("skinnormal_vertex", unless!("USE_SKINNING")),
];
