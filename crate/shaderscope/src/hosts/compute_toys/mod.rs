//! compute.toys: WGSL kernels that write to `screen`, with a preprocessor and implicit resources.

mod arithmetic;
mod directives;
mod includes;
mod text;

use super::feeds::Feed;
use super::{Adapted, Adapter, Convention, Name, Shader, Spliced, explained};
use crate::{HostName, Language, Options};
use directives::Preprocessor;
use shaderscope_ir::{FileId, Sources, Span};
use text::{blank_comments, words};

pub const CONVENTION: Convention = Convention {
    name: HostName::ComputeToys,
    label: LABEL,
    lang: Language::Wgsl,
    telltales: &[],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Preprocesses(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    explained("time", "the clock: `elapsed` and `delta` in seconds, and the `frame` from 0."),
    explained("mouse", "where the mouse was last held, in pixels from the top left, and its button."),
    explained("custom", "the sliders. Each member that the code names gets one."),
    explained("dispatch", "its `id` counts the runs that `#dispatch_count` asks for."),
    resource("screen", "picture", "the picture, in linear light."),
    resource("pass_in", "copy pass_out", "four layers: what `pass_out` held after the last dispatch."),
    explained("pass_out", "four layers that later dispatches read as `pass_in`."),
    resource("channel0", "channel 0", "the first texture."),
    resource("channel1", "channel 1", "the second texture."),
    resource("nearest", "sampler nearest clamp", "reads the nearest texel."),
    resource("bilinear", "sampler linear clamp", "mixes the four nearest texels."),
    resource("trilinear", "sampler mipmap clamp", "mixes texels, and the two nearest mipmaps."),
    resource("nearest_repeat", "sampler nearest repeat", "as `nearest`, and the texture repeats."),
    resource("bilinear_repeat", "sampler linear repeat", "as `bilinear`, and the texture repeats."),
    resource("trilinear_repeat", "sampler mipmap repeat", "as `trilinear`, and the texture repeats."),
];

/// A buffer, one of its members, and what goes there.
const MEMBERS: [(&str, &str, &str); 11] = [
    ("time", "elapsed", "time"),
    ("time", "delta", "time-delta"),
    ("time", "frame", "frame"),
    ("mouse", "pos", "drag"),
    ("mouse", "start", "drag-start"),
    ("mouse", "click", "button"),
    ("mouse", "zoom", "one"),
    ("mouse", "delta", "zero"),
    ("_keyboard", "*", "keys"),
    ("dispatch", "id", "repeat"),
    ("custom", "*", "control"),
];

const LABEL: &str = "compute.toys";
const PRELUDE: &str = include_str!("prelude.wgsl");
/// The size of a storage buffer whose array has no length.
const BUFFER_BYTES: u32 = 128 << 20;
/// A macro of ours, which stands for the site's switch for pass textures of 32-bit floats.
const FLOAT32_SWITCH: &str = "FLOAT32_PASSES";

const fn resource(name: &'static str, feed: &'static str, help: &'static str) -> Name {
    super::uniform("", name, feed, help)
}

/// A kernel with one of the site's own directives, or one that uses a `screen` which nothing declares.
fn recognises(shader: &Shader) -> bool {
    let code = blank_comments(&shader.own.texts.join("\n"));
    let tight: String = code.split_whitespace().collect();
    let has_directive = code.lines().any(|line| {
        ["#storage", "#workgroup_count", "#dispatch_"]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    });
    let names: Vec<&str> = words(&code).map(|word| &code[word]).collect();
    let declares_screen = names.windows(2).any(|pair| pair == ["let", "screen"])
        || words(&code).any(|word| {
            code[word.clone()] == *"screen" && code[word.end..].trim_start().starts_with(':')
        });
    let uses_screen =
        tight.contains("textureStore(screen,") || tight.contains("textureDimensions(screen)");
    tight.contains("@compute") && (has_directive || (uses_screen && !declares_screen))
}

fn adapt(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    adapted: &mut Adapted,
) -> Spliced {
    let mut preprocessor = Preprocessor::new(&options.defines);
    for &file in files {
        preprocessor.read(file, &sources[file].text);
    }
    let read = preprocessor.finish();

    let pass_format = if options.defines.contains_key(FLOAT32_SWITCH) {
        "rgba32float"
    } else {
        "rgba16float"
    };
    let prelude = PRELUDE.replace("PASS_FORMAT", pass_format) + &custom_uniforms(read.body.text());
    let file = sources.add(LABEL, prelude.as_str());
    // `enable` must come first. With the prelude next, a name that is declared twice is the user's error.
    let mut code: Spliced = read.head;
    code.copy(&prelude, Span::new(file, 0..prelude.len()));
    code.append(read.body);
    adapted.diagnostics = read.diagnostics;
    for (buffer, member, word) in MEMBERS {
        adapted.feeds.push(Feed::Member {
            buffer,
            member,
            word,
        });
    }
    let hosting = &mut adapted.hosting;
    hosting.dispatches = read.dispatches;
    hosting.size = read.screen_size;
    hosting.buffer_bytes = Some(BUFFER_BYTES);
    hosting.is_linear = true;
    hosting.stand_ins.clear();
    hosting.repeats = true;
    code
}

/// The site lists its sliders apart from the code. Here each `custom.NAME` in the code makes one.
fn custom_uniforms(code: &str) -> String {
    let code = blank_comments(code);
    let all: Vec<_> = words(&code).collect();
    let mut names = Vec::new();
    for pair in all.windows(2) {
        let is_member = code[pair[0].end..pair[1].start].trim() == ".";
        if code[pair[0].clone()] == *"custom" && is_member {
            names.push(&code[pair[1].clone()]);
        }
    }
    names.sort_unstable();
    names.dedup();
    if names.is_empty() {
        names.push("_dummy");
    }
    format!("struct Custom {{ {}: f32 }}\n", names.join(": f32, "))
}
