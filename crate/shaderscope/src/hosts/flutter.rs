//! Flutter: GLSL 4.60 whose pixels are counted from the top, and whose colours are premultiplied.

use super::{Adapted, Adapter, Convention, Shader, explained};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::Flutter,
    label: "Flutter",
    lang: Language::Glsl,
    telltales: &["flutter/", "FlutterFragCoord"],
    recognises,
    names: &[explained(
        "FlutterFragCoord",
        "the pixel's place, from the top left. It needs `#include <flutter/runtime_effect.glsl>`.",
    )],
    includes: &[(
        "flutter/runtime_effect.glsl",
        "#pragma once\nvec2 FlutterFragCoord() { return gl_FragCoord.xy; }\n",
    )],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

/// Flutter reads every source as this version, whichever the source names.
const PRELUDE: &str = "#version 460 core
#define IMPELLER_GRAPHICS_BACKEND
layout(origin_upper_left) in vec4 gl_FragCoord;";

fn recognises(shader: &Shader) -> bool {
    shader.own.says("flutter/runtime_effect") || shader.own.leans_on("FlutterFragCoord")
}

fn adapt(_: &Shader, adapted: &mut Adapted) {
    adapted.write(PRELUDE);
    adapted.hosting.alpha = "premultiplied";
}
