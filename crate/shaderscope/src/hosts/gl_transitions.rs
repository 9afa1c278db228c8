//! gl-transitions: a function that mixes two pictures as `progress` goes from 0 to 1.

use super::code::Global;
use super::{
    Adapted, Adapter, Convention, HostControl, MOST_INPUTS, Name, Shader, explained, uniform,
};
use crate::{HostName, Language};
use shaderscope_ir::Diagnostic;

pub const CONVENTION: Convention = Convention {
    name: HostName::GlTransitions,
    label: "gl-transitions",
    lang: Language::Glsl,
    telltales: &["getFromColor", "getToColor"],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("float", "progress", "progress", "how far the transition has come, from 0 to 1."),
    uniform("float", "ratio", "aspect", "the picture's width over its height."),
    uniform("sampler2D", "from", "channel 0", "the first picture. Read it with `getFromColor`."),
    uniform("sampler2D", "to", "channel 1", "the second picture. Read it with `getToColor`."),
    uniform("vec2", "_size", "width, height", "the picture's size in pixels."),
    uniform("float", "_fromR", "aspect of channel 0", "the first picture's width over its height."),
    uniform("float", "_toR", "aspect of channel 1", "the second picture's width over its height."),
    explained("getFromColor", "the first picture's colour at a place, from 0 to 1 from the lower left."),
    explained("getToColor", "the second picture's colour at a place, from 0 to 1 from the lower left."),
    explained("transition", "it is called for each pixel, with its place from 0 to 1, and gives its colour."),
];

const HELPERS: &str = "
// Crops a picture so that it covers the frame, and keeps its shape.
vec2 _cropped(vec2 uv, float ownRatio) {
    return 0.5 + (uv - 0.5) * min(vec2(ratio / ownRatio, ownRatio / ratio), 1.0);
}
vec4 getFromColor(vec2 uv) { return texture2D(from, _cropped(uv, _fromR)); }
vec4 getToColor(vec2 uv) { return texture2D(to, _cropped(uv, _toR)); }";

fn recognises(shader: &Shader) -> bool {
    let code = &shader.own;
    let reads_pictures = code.leans_on("getFromColor") || code.leans_on("getToColor");
    !code.declares("main") && (reads_pictures || code.says("vec4 transition("))
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    let code = &shader.own;
    adapted.write("precision highp float;");
    adapted.declare_uniforms(code);
    adapted.write(HELPERS);
    adapted.epilogue = "void main() { gl_FragColor = transition(gl_FragCoord.xy / _size); }";
    if !code.has("transition") && !code.has("include") {
        let error = Diagnostic::error(
            adapted.span_at(code.main_text(), 0),
            "there is no `transition` to run",
        );
        let help = "define `vec4 transition(vec2 uv)`";
        adapted.diagnostics.push(error.help(help));
    }
    for parameter in code.stored_as("uniform").take(MOST_INPUTS) {
        let is_hosts = NAMES.iter().any(|known| known.name == parameter.name);
        if !is_hosts && !parameter.ty.starts_with("sampler") {
            adapted.feed(parameter.name, "control");
            adapted.hosting.controls.push(HostControl {
                name: parameter.name.into(),
                initial: default_of(parameter).unwrap_or(vec![0.0]),
                ..HostControl::default()
            });
        }
    }
}

/// It is in a comment just after the name, or at the end of the line: `uniform vec2 a, b; // = vec2(1.0, 2.0)`.
fn default_of(parameter: &Global) -> Option<Vec<f64>> {
    let line = parameter.rest.lines().next()?.trim_start();
    let after = match line.starts_with("/*") {
        true => line,
        false => line.split_once(';')?.1.trim_start(),
    };
    let comment = after.strip_prefix("//").or(after.strip_prefix("/*"))?;
    let value = comment.trim_start().strip_prefix('=')?;
    let value = value.split([';', '/', '*', ')']).next()?;
    let mut numbers = Vec::new();
    for part in value.rsplit('(').next()?.split(',') {
        numbers.push(match part.split_whitespace().next()? {
            "true" => 1.0,
            "false" => 0.0,
            number => number.parse().ok().filter(|&read| f64::is_finite(read))?,
        });
    }
    Some(numbers)
}
