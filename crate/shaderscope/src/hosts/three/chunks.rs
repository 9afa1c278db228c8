//! The chunks that a material can include without bringing them. They are our own, and use three.js's names.

pub const COLOR_SPACES: &str = include_str!("chunks/color_spaces.glsl");

/// Stands for a chunk that does nothing in a plain scene: one with no fog, shadows, skinning and so on.
const UNUSED: &str = "";

#[rustfmt::skip]
pub const CHUNKS: &[(&str, &str)] = &[
    ("common", include_str!("chunks/common.glsl")),
    ("packing", include_str!("chunks/packing.glsl")),
    ("colorspace_pars_fragment", COLOR_SPACES),
    ("colorspace_fragment", "gl_FragColor = linearToOutputTexel(gl_FragColor);"),
    ("encodings_fragment", "gl_FragColor = linearToOutputTexel(gl_FragColor);"),
    ("tonemapping_pars_fragment", include_str!("chunks/tone_mapping.glsl")),
    ("tonemapping_fragment", UNUSED),
    ("begin_vertex", "vec3 transformed = position;"),
    ("project_vertex", "vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);\ngl_Position = projectionMatrix * mvPosition;"),
    ("beginnormal_vertex", "vec3 objectNormal = normal;"),
    ("defaultnormal_vertex", "vec3 transformedNormal = normalMatrix * objectNormal;"),
    ("clipping_planes_fragment", UNUSED),
    ("clipping_planes_pars_fragment", UNUSED),
    ("clipping_planes_pars_vertex", UNUSED),
    ("clipping_planes_vertex", UNUSED),
    ("dithering_fragment", UNUSED),
    ("dithering_pars_fragment", UNUSED),
    ("fog_fragment", UNUSED),
    ("fog_pars_fragment", UNUSED),
    ("fog_pars_vertex", UNUSED),
    ("fog_vertex", UNUSED),
    ("logdepthbuf_fragment", UNUSED),
    ("logdepthbuf_pars_fragment", UNUSED),
    ("logdepthbuf_pars_vertex", UNUSED),
    ("logdepthbuf_vertex", UNUSED),
    ("morphnormal_vertex", UNUSED),
    ("morphtarget_pars_vertex", UNUSED),
    ("morphtarget_vertex", UNUSED),
    ("skinbase_vertex", UNUSED),
    ("skinning_pars_vertex", UNUSED),
    ("skinning_vertex", UNUSED),
    ("skinnormal_vertex", UNUSED),
];
