//! three.js: a `ShaderMaterial`, which is given its attributes, matrices and output, or a `RawShaderMaterial`,
//! which declares its own. Either may include chunks.

use super::{Adapted, Adapter, Code, Convention, HostControl, Name, Shader, explained, uniform};
use crate::{HostName, Language};

mod chunks;

pub const CONVENTION: Convention = Convention {
    name: HostName::Three,
    label: "three.js",
    lang: Language::Glsl,
    telltales: &[
        " tDiffuse",
        " vUv;",
        "modelViewMatrix",
        "projectionMatrix",
        "gl_Position = vec4(position",
        "gl_Position = vec4( position",
        "<common>",
        "_fragment>",
        "_vertex>",
    ],
    recognises,
    names: NAMES,
    includes: chunks::CHUNKS,
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("mat4", "modelMatrix", "model", "from the mesh's space to the world's. Only a vertex shader is given it."),
    uniform("mat4", "modelViewMatrix", "model-view", "from the mesh's space to the camera's. Only a vertex shader is given it."),
    uniform("mat4", "projectionMatrix", "projection", "from the camera's space to clip space. Only a vertex shader is given it."),
    uniform("mat3", "normalMatrix", "normal-matrix", "turns a normal into the camera's space. Only a vertex shader is given it."),
    uniform("mat4", "viewMatrix", "view", "from the world's space to the camera's."),
    uniform("vec3", "cameraPosition", "camera-position", "where the camera is in the world."),
    uniform("bool", "isOrthographic", "is-orthographic", "whether the camera has no perspective."),
    explained("position", "in a vertex shader, the vertex's place in the mesh."),
    explained("normal", "in a vertex shader, the direction that the surface faces."),
    explained("uv", "in a vertex shader, the vertex's place on a texture, from the lower left."),
    explained("tDiffuse", "the picture that an effect works on."),
    explained("luminance", "how bright a linear colour looks."),
    explained("linearToOutputTexel", "encodes linear light for the screen, as sRGB."),
    explained("PI", "half a turn. It needs `#include <common>`."),
    explained("rand", "a random number from 0 to 1 for each place. It needs `#include <common>`."),
    explained("saturate", "clamps to between 0 and 1. It needs `#include <common>`."),
];

/// Each name that both stages are given. A vertex shader gets all the uniforms.
const IN_BOTH_STAGES: [&str; 3] = ["viewMatrix", "cameraPosition", "isOrthographic"];
const ATTRIBUTES: [(&str, &str); 3] = [("vec3", "position"), ("vec3", "normal"), ("vec2", "uv")];

fn recognises(shader: &Shader) -> bool {
    // three.js writes the `#version` itself.
    let vertex = Some(shader.vertex()).filter(|code| !code.says("#version"));
    let fragment = Some(shader.fragment()).filter(|code| !code.says("#version"));
    shader.own.declares("main")
        && (vertex.is_some_and(is_its_vertex) || fragment.is_some_and(is_its_fragment))
}

fn is_its_vertex(code: &Code) -> bool {
    let leans_on_attribute = code.leans_on("position") && !declares_attributes(code);
    let leans_on_matrix = code.leans_on("modelViewMatrix") || code.leans_on("projectionMatrix");
    leans_on_attribute || leans_on_matrix || includes_chunk(code)
}

fn is_its_fragment(code: &Code) -> bool {
    let leans_on_precision = code.declares("vUv") && !code.has("precision");
    leans_on_precision || code.declares("tDiffuse") || includes_chunk(code)
}

fn includes_chunk(code: &Code) -> bool {
    let mut names = chunks::CHUNKS.iter().map(|(name, _)| name);
    code.has("include") && names.any(|name| code.says(&format!("#include <{name}>")))
}

fn declares_attributes(vertex: &Code) -> bool {
    let mut attributes = vertex.stored_as("attribute").chain(vertex.stored_as("in"));
    attributes.any(|attribute| attribute.name.to_lowercase().contains("pos"))
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    if !is_flat(shader) {
        adapted.hosting.mesh = "sphere";
    }
    if shader.own.has("tonemapping_pars_fragment") {
        adapted.hosting.controls.push(HostControl {
            name: "toneMappingExposure".into(),
            initial: vec![1.0],
            ..HostControl::default()
        });
    }
    let is_raw = shader.vertex().declares("position") && shader.fragment().has("precision");
    if is_raw {
        let mut modern = shader
            .own
            .stored_as("in")
            .chain(shader.own.stored_as("out"));
        let is_modern = modern.next().is_some();
        adapted.write(if is_modern { "#version 300 es" } else { "" });
        return;
    }
    adapted.write(include_str!("prelude.glsl"));
    let code = &shader.own;
    if shader.is_vertex {
        adapted.write(include_str!("vertex.glsl"));
        adapted.declare_uniforms(code);
        for (ty, name) in ATTRIBUTES {
            adapted.declare(code, name, &format!("in {ty} {name};"));
        }
    } else {
        declare_for_fragment(code, adapted);
    }
}

fn declare_for_fragment(code: &Code, adapted: &mut Adapted) {
    adapted.write("#define varying in");
    if code.stored_as("out").next().is_none() {
        adapted.write("layout(location = 0) out vec4 pc_fragColor;");
        adapted.write("#define gl_FragColor pc_fragColor");
    }
    for known in NAMES {
        if IN_BOTH_STAGES.contains(&known.name) {
            let declaration = format!("uniform {} {};", known.ty, known.name);
            adapted.declare(code, known.name, &declaration);
        }
    }
    adapted.write(chunks::COLOR_SPACES);
    adapted.write("vec4 linearToOutputTexel(vec4 light) { return sRGBTransferOETF(light); }");
    let luminance =
        "float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }";
    adapted.declare(code, "luminance", luminance);
}

/// An effect covers the picture. So does a material whose vertex shader has no camera, or only hands on its places.
fn is_flat(shader: &Shader) -> bool {
    let vertex = shader.vertex();
    let declarations = usize::from(vertex.declares("position"));
    let shapes_mesh = vertex.count("normal") > usize::from(vertex.declares("normal"))
        || vertex.count("position") > 1 + declarations
        || !vertex.says("vec4(position, 1");
    let has_camera =
        vertex.has("project_vertex") || vertex.tokens.iter().any(|word| word.ends_with("Matrix"));
    shader.fragment().declares("tDiffuse") || !has_camera || !shapes_mesh
}
