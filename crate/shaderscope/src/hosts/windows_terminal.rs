//! Windows Terminal: a pixel shader over the terminal's picture, whose constants go by their offsets.

use super::feeds::Feed;
use super::{Adapted, Adapter, Convention, Name, Shader, explained};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::WindowsTerminal,
    label: "Windows Terminal",
    lang: Language::Hlsl,
    telltales: &[],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    explained("Time", "the seconds since the shader was loaded."),
    explained("Scale", "the display's scale: 1 at 96 dots an inch."),
    explained("Resolution", "the terminal's size in pixels."),
    explained("Background", "the terminal's background colour."),
    explained("shaderTexture", "the terminal's own picture."),
];

/// The time, the scale, the resolution and a black background.
const CONSTANTS: [&str; 8] = [
    "time", "one", "width", "height", "zero", "zero", "zero", "one",
];

fn recognises(shader: &Shader) -> bool {
    let code = &shader.own;
    code.says("cbuffer PixelShaderSettings")
        || (code.declares("shaderTexture") && code.declares("samplerState"))
}

fn adapt(_: &Shader, adapted: &mut Adapted) {
    adapted.feeds.push(Feed::Constants(&CONSTANTS));
    for (register, word) in [("t0", "channel 0"), ("t1", "channel 1")] {
        adapted.feeds.push(Feed::Register { register, word });
    }
    adapted.hosting.stand_ins = vec!["terminal", "clouds"];
}
