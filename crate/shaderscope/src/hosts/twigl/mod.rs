//! twigl: shaders that fit in a post. Its "geek" form has names of one letter, "geeker" leaves out their
//! declarations, and "geekest" is only the body of `main`.

use super::{Adapted, Adapter, Code, Convention, HostPass, Name, Shader, explained, uniform};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::Twigl,
    label: "twigl",
    lang: Language::Glsl,
    telltales: &["uniform vec2 r;"],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("vec2", "r", "width, height", "the picture's size in pixels."),
    uniform("vec2", "m", "pointer", "the mouse, from 0 to 1 from the lower left."),
    uniform("float", "t", "time", "the seconds since the start."),
    uniform("float", "f", "frame-count", "the count of frames, from 1."),
    uniform("float", "s", "zero", "the loudness of the sound. Here there is none."),
    uniform("sampler2D", "b", "target", "the picture of the frame before."),
    explained("o", "the pixel's colour, which starts at zero."),
    explained("b1", "the second target of the frame before, which Shaderscope does not keep."),
    explained("FC", "short for `gl_FragCoord`."),
    explained("hsv", "the colour of a hue, a saturation and a value, each from 0 to 1."),
    explained("rotate2D", "the matrix that turns by an angle in radians."),
    explained("rotate3D", "the matrix that turns by an angle in radians about an axis."),
    explained("snoise2D", "simplex noise, from about -1 to 1."),
    explained("snoise3D", "simplex noise, from about -1 to 1."),
    explained("snoise4D", "simplex noise, from about -1 to 1."),
    explained("fsnoise", "a random number from 0 to 1 for each place."),
    explained("fsnoiseDigits", "as `fsnoise`, for GPUs with few digits."),
];

fn recognises(shader: &Shader) -> bool {
    let code = &shader.own;
    if shader.is_vertex || code.says("#version") {
        return false;
    }
    if code.has("uniform") {
        return code.says("uniform vec2 r;") && code.declares("main");
    }
    let writes_color = code.has("o") || code.has("o0") || code.has("gl_FragColor");
    let has_place = code.has("FC") || code.has("gl_FragCoord");
    if code.declares("main") {
        return writes_color && has_place && code.leans_on("r") && !code.has("precision");
    }
    // A function would return a value, and a body can only leave early.
    let has_function = code.has("void") || (code.has("return") && !code.says("return;"));
    writes_color && has_place && !has_function
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    let code = &shader.own;
    // Each form is offered in two versions, and the name of the colour tells which.
    let is_old = code.has("gl_FragColor");
    adapted.write(if is_old {
        "#extension GL_OES_standard_derivatives : enable"
    } else {
        "#version 300 es"
    });
    adapted.write("precision highp float;");
    adapted.hosting.passes = vec![HostPass::kept_as("b")];
    if code.has("uniform") {
        return;
    }
    let is_geekest = !code.declares("main");
    // In a body, what looks global is local, and may hide the host's names.
    let none = Code::default();
    let globals = if is_geekest { &none } else { code };
    adapted.declare_uniforms(globals);
    if code.has("o0") {
        adapted.write("out vec4 o0;\nvec4 o1;\n#define b0 b");
    } else if !is_old {
        adapted.declare(globals, "o", "out vec4 o;");
    }
    if is_geekest {
        adapted.write(include_str!("helpers.glsl"));
        adapted.write("void main() {");
        adapted.epilogue = "}";
    }
}
