//! Bonzomatic: a whole shader for live coding, with a clock, the music's spectrum and the frame before.

use super::{
    Adapted, Adapter, Code, Convention, HostPass, MOST_INPUTS, Name, Shader, explained, uniform,
};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::Bonzomatic,
    label: "Bonzomatic",
    lang: Language::Glsl,
    telltales: &["fGlobalTime", "v2Resolution"],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("float", "fGlobalTime", "time", "the seconds since the start."),
    uniform("float", "fFrameTime", "time-delta", "the seconds that the last frame took."),
    uniform("vec2", "v2Resolution", "width, height", "the picture's size in pixels."),
    uniform("sampler2D", PREVIOUS_FRAME, "target", "the picture of the frame before."),
    explained("texFFT", "the music's spectrum, with the bass at 0."),
    explained("texFFTSmoothed", "the spectrum, smoothed over the last frames."),
    explained("texFFTIntegrated", "the sum of the spectrum over all frames so far."),
    explained("computeTex", "three images of whole numbers, which are empty at the start of each frame."),
    explained("computeTexBack", "what the frame before left in `computeTex`."),
];

const PREVIOUS_FRAME: &str = "texPreviousFrame";
const SPECTRA: [(&str, &str); 3] = [
    ("texFFT", "magnitudes"),
    ("texFFTSmoothed", "smoothed"),
    ("texFFTIntegrated", "integrated"),
];
/// By a part of the texture's name.
const STAND_INS: [(&str, &str); 3] = [("Noise", "stone"), ("Checker", "grid"), ("Tex", "wood")];
/// The buffer has nine numbers for each pixel, so this is enough for 2560×1440.
const COMPUTE_BYTES: u32 = 128 << 20;

fn recognises(shader: &Shader) -> bool {
    shader.own.says("uniform float fGlobalTime") || shader.own.says("uniform vec2 v2Resolution")
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    let code = &shader.own;
    let computes = is_used(code, "computeTex") || is_used(code, "computeTexBack");
    // Its authors' drivers let GLSL 4.10 use what came with 4.20, such as `1.0.xxx`.
    let is_later = computes || (430..=460).any(|number| code.says(&format!("#version {number}")));
    adapted.write(if is_later {
        "#version 460 core"
    } else {
        "#version 420 core"
    });
    adapted.write(include_str!("rows.glsl"));
    size_rows(code, adapted);
    adapted.free_reserved_words(code);
    adapted.replaces_line = |line| line.contains("uimage2D") && line.contains("computeTex");
    if computes {
        adapted.write(include_str!("compute.glsl"));
        adapted.feed("computeSize", "width, height");
        adapted.feed("computeFrame", "frame");
        adapted.hosting.buffer_bytes = Some(COMPUTE_BYTES);
    }

    adapted.hosting.repeats = true;
    adapted.hosting.has_pictures_top_first = true;
    adapted.hosting.passes = vec![HostPass::kept_as(PREVIOUS_FRAME)];
    add_channels(code, adapted);
}

/// A row's size is one number, and no overload can differ in its result alone. So a macro goes by the texture's name.
fn size_rows(code: &Code, adapted: &mut Adapted) {
    let is_sized = |(name, _): &(&str, &str)| code.says(&format!("textureSize({name}"));
    if !SPECTRA.iter().any(is_sized) {
        return;
    }
    adapted.write("#define textureSize(image, level) textureSize(image, level) LANES_OF_##image");
    for texture in code.stored_as("uniform") {
        let lanes = if texture.ty == "sampler1D" { ".x" } else { "" };
        adapted.write(&format!("#define LANES_OF_{} {lanes}", texture.name));
    }
}

/// Every shader declares all the textures that the program had, and most use few.
fn is_used(code: &Code, name: &str) -> bool {
    code.count(name) > 1
}

fn add_channels(code: &Code, adapted: &mut Adapted) {
    adapted.hosting.stand_ins.clear();
    let channel = adapted.add_channel(Some("beat"));
    for (name, form) in SPECTRA {
        adapted.feed(name, format!("{channel} as {form}"));
    }
    for texture in code.stored_as("uniform").take(MOST_INPUTS) {
        let name = texture.name;
        if texture.ty == "sampler2D" && name != PREVIOUS_FRAME && is_used(code, name) {
            let stand_in = STAND_INS.iter().find(|(part, _)| name.contains(part));
            let channel = adapted.add_channel(stand_in.map(|row| row.1));
            adapted.feed(name, channel);
        }
    }
}
