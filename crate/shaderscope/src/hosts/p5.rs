//! p5.js: the source is whole, but its attributes, matrices and pictures have y running down.

use super::{Adapted, Adapter, Code, Convention, Name, Shader, explained, uniform};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::P5,
    label: "p5.js",
    lang: Language::Glsl,
    telltales: &["aPosition", "vTexCoord"],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    explained("aPosition", "the vertex's place. A rectangle's runs from 0 to 1."),
    explained("aTexCoord", "the vertex's place on a texture, whose top row is at 0."),
    explained("aNormal", "the direction that the surface faces at the vertex."),
    explained("aVertexColor", "the vertex's colour."),
    explained("tex0", "the picture that a filter works on."),
    uniform("mat4", "uModelMatrix", "model", "from the shape's space to the world's."),
    uniform("mat4", "uViewMatrix", "view", "from the world's space to the camera's."),
    uniform("mat4", "uModelViewMatrix", "model-view", "from the shape's space to the camera's."),
    uniform("mat4", "uProjectionMatrix", "projection", "from the camera's space to clip space."),
    uniform("mat4", "uModelViewProjectionMatrix", "model-view-projection", "from the shape's space to clip space."),
    uniform("mat3", "uNormalMatrix", "normal-matrix", "turns a normal into the camera's space."),
    uniform("vec2", "canvasSize", "width, height", "the canvas's size in pixels."),
    uniform("vec2", "texelSize", "texel-width, texel-height", "the size of a pixel, where the canvas's is 1."),
    uniform("float", "frameCount", "frame-count", "the sketch's count of frames, from 1."),
    uniform("float", "uFrameCount", "frame-count", "the sketch's count of frames, from 1."),
];

const ATTRIBUTES: [&str; 4] = ["aPosition", "aTexCoord", "aNormal", "aVertexColor"];

/// Other programs have an `aPosition` too, but they do not stretch it from the unit square.
fn recognises(shader: &Shader) -> bool {
    let vertex = shader.vertex();
    if vertex.is_empty() {
        let has = |name| shader.own.declares(name);
        return has("vTexCoord") && (has("tex0") || has("canvasSize"));
    }
    let mut attributes = vertex.stored_as("attribute").chain(vertex.stored_as("in"));
    let has_matrices = vertex.has("uModelViewProjectionMatrix")
        || (vertex.has("uModelViewMatrix") && vertex.has("uProjectionMatrix"));
    vertex.says("vec3 aPosition")
        && attributes.all(|attribute| ATTRIBUTES.contains(&attribute.name))
        && (has_matrices || stretches_unit_square(vertex))
}

fn stretches_unit_square(vertex: &Code) -> bool {
    let says_any = |phrases: &[&str]| phrases.iter().any(|phrase| vertex.says(phrase));
    let hands_on = vertex.says("gl_Position = vec4(aPosition, 1") && !vertex.says("gl_Position.");
    let doubles = says_any(&["* 2.", "*= 2.", "2.0 *", "2. *", "* vec2(2", "* vec3(2"]);
    let shifts = says_any(&["- 1.", "-= 1.", "- 0.5", "- .5", "- vec2(1", "- vec3(1"]);
    doubles && shifts && !hands_on
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    let hosting = &mut adapted.hosting;
    hosting.is_y_down = true;
    hosting.has_pictures_top_first = true;
    let vertex = shader.vertex();
    let has_camera = vertex.has("uProjectionMatrix") || vertex.has("uModelViewProjectionMatrix");
    if has_camera && vertex.count("aNormal") > 1 {
        hosting.mesh = "sphere";
    }
}
