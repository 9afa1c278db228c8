//! ISF, the Interactive Shader Format: GLSL after a comment of JSON, which lists its inputs and its passes.

mod formula;
mod header;

use super::adapted::RESERVED;
use super::{Adapted, Adapter, Code, Convention, Name, Shader, explained, uniform};
use crate::{HostName, Language};
use header::{Header, Input, Kind};
use shaderscope_ir::{Diagnostic, Span};
use std::collections::BTreeSet;

pub const CONVENTION: Convention = Convention {
    name: HostName::Isf,
    label: "ISF",
    lang: Language::Glsl,
    telltales: &[
        "\"INPUTS\"",
        "\"ISFVSN\"",
        "\"CATEGORIES\"",
        "RENDERSIZE",
        "isf_FragNormCoord",
        "isf_vertShaderInit",
    ],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: Some(["vs", "fs"]),
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("vec2", "RENDERSIZE", "width, height", "the size in pixels of what this pass draws into."),
    uniform("float", "TIME", "time", "the seconds since the start."),
    uniform("float", "TIMEDELTA", "time-delta", "the seconds since the frame before."),
    uniform("int", "FRAMEINDEX", "frame", "the number of the frame, from 0."),
    uniform("int", "PASSINDEX", "repeat", "which of the header's `PASSES` is being drawn, from 0."),
    uniform("vec4", "DATE", "date", "the year, the month, the day, and the seconds since midnight."),
    uniform("vec2", "isf_PictureSize", "picture-size", "the size in pixels of the last picture, and so of each image input."),
    explained("isf_FragNormCoord", "the pixel's place, from 0 to 1 from the lower left."),
    explained("isf_vertShaderInit", "a vertex shader calls it first. It sets `gl_Position` and `isf_FragNormCoord`."),
    explained("IMG_NORM_PIXEL", "an image's colour at a place from 0 to 1."),
    explained("IMG_PIXEL", "an image's colour at a place in pixels."),
    explained("IMG_THIS_PIXEL", "an image's colour at the pixel that is being drawn."),
    explained("IMG_THIS_NORM_PIXEL", "an image's colour at the pixel that is being drawn."),
    explained("IMG_SIZE", "an image's size in pixels."),
];

/// Hosts read ISF as anything from GLSL ES 1.00 to 4.60. This version takes the code for nearly all of them.
/// Their images have no mipmaps, so an image may be read in any branch. `IMG_SIZE` takes two steps, so that a macro
/// that stands for an image expands before its name is pasted.
const PRELUDE: &str = "#version 420
#define IMG_SIZE(image) isf_SIZE_OF(image)
#define isf_SIZE_OF(image) _##image##_imgSize
#define IMG_NORM_PIXEL(image, place) textureLod(image, place, 0.0)
#define IMG_PIXEL(image, place) textureLod(image, (place) / IMG_SIZE(image), 0.0)
#define IMG_THIS_NORM_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)
#define IMG_THIS_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit";

const VERTEX_PRELUDE: &str = "in vec2 isf_position;
out vec2 isf_FragNormCoord;
void isf_vertShaderInit() {
    gl_Position = vec4(isf_position, 0.0, 1.0);
    isf_FragNormCoord = 0.5 * isf_position + 0.5;
}";

fn recognises(shader: &Shader) -> bool {
    let own_names = [
        "RENDERSIZE",
        "isf_FragNormCoord",
        "isf_vertShaderInit",
        "vv_vertShaderInit",
    ];
    let text = shader.fragment().main_text();
    let json = header::find(text).map_or("", |place| &text[place]);
    json.contains("\"INPUTS\"")
        || json.contains("\"ISFVSN\"")
        || json.contains("\"CATEGORIES\"")
        || own_names.iter().any(|name| shader.own.leans_on(name))
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    let code = &shader.own;
    let text = shader.fragment().main_text();
    let header = header::read(text).unwrap_or_else(|fault| {
        let span = match shader.is_vertex {
            true => Span::NOWHERE,
            false => adapted.span_at(text, fault.offset),
        };
        let message = format!("in the ISF header, {}", fault.message);
        adapted.diagnostics.push(Diagnostic::error(span, message));
        Header::default()
    });

    adapted.write(PRELUDE);
    // What these bring to GLSL ES 1.00 is part of this version.
    adapted.replaces_line = |line| line.starts_with("#extension GL_OES_standard_derivatives");
    adapted.free_reserved_words(code);
    adapted.declare_uniforms(code);
    let place = if shader.is_vertex {
        VERTEX_PRELUDE
    } else if shader.partner.is_empty() {
        "vec2 isf_FragNormCoord = gl_FragCoord.xy / RENDERSIZE;"
    } else {
        "in vec2 isf_FragNormCoord;"
    };
    adapted.declare(code, "isf_FragNormCoord", place);

    adapted.hosting.alpha = "straight";
    adapted.hosting.stand_ins.clear();
    let is_transition = ["startImage", "endImage", "progress"]
        .iter()
        .all(|&name| header.inputs.iter().any(|input| input.name == name));
    for parameter in sampler_parameters(code) {
        if header.inputs.iter().all(|input| input.name != parameter) {
            adapted.write(&format!("#define _{parameter}_imgSize isf_PictureSize"));
        }
    }
    for input in header.inputs {
        declare_input(code, input, is_transition, adapted);
    }
    adapted.hosting.passes = header.passes;
}

/// Which image a function is given is not known, so it counts as an input, with the picture's size.
fn sampler_parameters<'a>(code: &Code<'a>) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for run in code.tokens.windows(3) {
        if let ["sampler2D", name, "," | ")"] = *run {
            names.insert(name);
        }
    }
    names
}

fn declare_input(code: &Code, input: Input, is_transition: bool, adapted: &mut Adapted) {
    let mut name = input.name;
    if RESERVED.contains(&&*name) {
        name.push('_');
    }
    let own_size = format!("vec2(textureSize({name}, 0))");
    let (feed, size) = match input.kind {
        Kind::Value(ty, mut control) => {
            adapted.declare(code, &name, &format!("uniform {ty} {name};"));
            if is_transition && name == "progress" {
                return adapted.feed(&name, "progress");
            }
            adapted.feed(&name, "control");
            control.name = name;
            return adapted.hosting.controls.push(control);
        }
        // A host draws an effect at the size of its input, so here the input takes the size of the picture.
        Kind::Image => (adapted.add_channel(None), "isf_PictureSize"),
        Kind::Imported(path) => {
            adapted.hosting.imports.push((name.clone(), path));
            (adapted.add_channel(None), &*own_size)
        }
        Kind::Target => ("target".into(), &*own_size),
        Kind::Sound { form, columns } => {
            let channel = adapted.add_channel(Some("beat"));
            (format!("{channel} as {form} {columns}"), &*own_size)
        }
    };
    adapted.feed(&name, feed);
    adapted.declare(code, &name, &format!("uniform sampler2D {name};"));
    adapted.write(&format!(
        "#define _{name}_imgSize {size}
#define _{name}_imgRect vec4(0.0, 0.0, 1.0, 1.0)
#define _{name}_flip false
#define _{name}_texCoord isf_FragNormCoord
#define _{name}_normTexCoord isf_FragNormCoord"
    ));
}
