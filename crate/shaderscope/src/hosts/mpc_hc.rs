//! MPC-HC: a pixel shader over a frame of video, for Direct3D 11 or 9. Its constants go by their places.

use super::feeds::Feed;
use super::{Adapted, Adapter, Convention, Name, Shader, explained};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::MpcHc,
    label: "MPC-HC",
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
    explained("pxy", "the size of a pixel, where the video's is 1."),
    explained("px", "the width of a pixel, where the video's is 1."),
    explained("py", "the height of a pixel, where the video's is 1."),
    explained("wh", "the video's size in pixels."),
    explained("counter", "the number of the frame."),
    explained("clock", "the time in seconds."),
    explained("p0", "in register `c0`: the video's width and height, the number of the frame, and the time."),
    explained("p1", "in register `c1`: the width and the height of a pixel, where the video's are 1."),
];

const CONSTANTS: [&str; 6] = [
    "texel-width",
    "texel-height",
    "width",
    "height",
    "frame",
    "time",
];

/// What Direct3D 9's shaders get in each of its registers.
const OLD_CONSTANTS: [(&str, &str); 2] = [
    ("c0", "width, height, frame, time"),
    ("c1", "texel-width, texel-height"),
];

fn recognises(shader: &Shader) -> bool {
    let code = &shader.own;
    let has_video = code.says("Texture2D tex : register(t0)") && code.says("SamplerState samp");
    code.main_text().contains("$MinimumShaderProfile")
        || code.says("cbuffer PS_CONSTANTS")
        || (has_video && code.says("coord : TEXCOORD") && !code.has("cbuffer"))
        || (code.says("sampler s0 : register(s0)") && code.declares("main"))
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    if shader.own.has("cbuffer") {
        adapted.feeds.push(Feed::Constants(&CONSTANTS));
        return;
    }
    for run in shader.own.tokens.windows(5) {
        if let [name, ":", "register", "(", register] = *run
            && let Some((_, word)) = OLD_CONSTANTS.iter().find(|row| row.0 == register)
        {
            adapted.feed(name, *word);
        }
    }
}
