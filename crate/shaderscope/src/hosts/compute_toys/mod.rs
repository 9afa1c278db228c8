//! compute.toys: WGSL kernels that write to `screen`, with a preprocessor and implicit resources.

mod arithmetic;
mod directives;
mod includes;
mod text;

use super::{Adapted, Convention, Spliced};
use crate::reflection::Feed;
use crate::report::Hosting;
use crate::{HostName, Options};
use directives::Preprocessor;
use shaderscope_ir::{FileId, Sources, Span};
use text::{blank_comments, words};

pub const CONVENTION: Convention = Convention {
    name: HostName::ComputeToys,
    recognises,
    adapt,
    feeds: &[
        member("time", "elapsed", "time"),
        member("time", "delta", "time-delta"),
        member("time", "frame", "frame"),
        member("mouse", "pos", "drag"),
        member("mouse", "start", "drag-start"),
        member("mouse", "click", "button"),
        member("mouse", "zoom", "one"),
        member("mouse", "delta", "zero"),
        member("_keyboard", "*", "keys"),
        member("dispatch", "id", "repeat"),
        member("custom", "*", "control"),
        resource("screen", "picture"),
        resource("pass_in", "copy pass_out"),
        resource("channel0", "channel 0"),
        resource("channel1", "channel 1"),
        resource("nearest", "sampler nearest clamp"),
        resource("bilinear", "sampler linear clamp"),
        resource("trilinear", "sampler mipmap clamp"),
        resource("nearest_repeat", "sampler nearest repeat"),
        resource("bilinear_repeat", "sampler linear repeat"),
        resource("trilinear_repeat", "sampler mipmap repeat"),
    ],
};

const LABEL: &str = "compute.toys";
const PRELUDE: &str = include_str!("prelude.wgsl");
/// The size of a storage buffer whose array has no length.
const BUFFER_BYTES: u32 = 128 << 20;
/// A macro of ours, which stands for the site's switch for pass textures of 32-bit floats.
const FLOAT32_SWITCH: &str = "FLOAT32_PASSES";

const fn member(resource: &'static str, member: &'static str, word: &'static str) -> Feed {
    Feed {
        resource,
        member: Some(member),
        word,
    }
}

const fn resource(resource: &'static str, word: &'static str) -> Feed {
    Feed {
        resource,
        member: None,
        word,
    }
}

/// A kernel with one of the site's own directives, or one that uses a `screen` which nothing declares.
fn recognises(texts: &[&str]) -> bool {
    let code = blank_comments(&texts.join("\n"));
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

fn adapt(sources: &mut Sources, files: &[FileId], options: &Options) -> Adapted {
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
    Adapted {
        code,
        diagnostics: read.diagnostics,
        hosting: Hosting {
            label: LABEL,
            dispatches: read.dispatches,
            size: read.screen_size,
            buffer_bytes: Some(BUFFER_BYTES),
            is_linear: true,
        },
    }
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
