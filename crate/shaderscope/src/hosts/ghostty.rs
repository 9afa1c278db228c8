//! Ghostty: Shadertoy's code as GLSL 4.30, with the terminal on `iChannel0` and uniforms for its cursor.

use super::{Adapted, Adapter, Convention, Name, Shader, explained, uniform};
use crate::{HostName, Language};

pub const CONVENTION: Convention = Convention {
    name: HostName::Ghostty,
    label: "Ghostty",
    lang: Language::Shadertoy,
    telltales: &[
        "iCurrentCursor",
        "iPreviousCursor",
        "iTimeCursorChange",
        "iCursor",
        "iFocus",
        "iTimeFocus",
        "iPalette",
        "iBackgroundColor",
        "iForegroundColor",
    ],
    recognises,
    names: NAMES,
    includes: &[],
    extensions: None,
    adapter: Adapter::Wraps(adapt),
};

#[rustfmt::skip]
const NAMES: &[Name] = &[
    uniform("vec4", "iCurrentCursor", "cursor", "the cursor's left edge and top, then its width and height, in pixels."),
    uniform("vec4", "iPreviousCursor", "previous-cursor", "what `iCurrentCursor` was before the cursor last moved."),
    uniform("float", "iTimeCursorChange", "cursor-time", "what `iTime` was when the cursor last moved."),
    uniform("vec4", "iCurrentCursorColor", "cursor-color", "the cursor's colour."),
    uniform("vec4", "iPreviousCursorColor", "cursor-color", "the cursor's colour before it last moved."),
    uniform("int", "iCurrentCursorStyle", "zero", "the cursor's shape, such as `CURSORSTYLE_BLOCK`."),
    uniform("int", "iPreviousCursorStyle", "zero", "the cursor's shape before it last moved."),
    uniform("int", "iCursorVisible", "one", "1 while the cursor is shown."),
    uniform("int", "iFocus", "one", "1 while the terminal has the focus."),
    uniform("float", "iTimeFocus", "zero", "what `iTime` was when the terminal last got the focus."),
    uniform("vec3", "iBackgroundColor", "zero", "the terminal's background colour."),
    uniform("vec3", "iForegroundColor", "text-color", "the colour of plain text."),
    uniform("vec3", "iCursorColor", "cursor-color", "the cursor's colour in the theme."),
    uniform("vec3", "iCursorText", "zero", "the colour of the text under the cursor."),
    uniform("vec3", "iSelectionBackgroundColor", "text-color", "the colour behind selected text."),
    uniform("vec3", "iSelectionForegroundColor", "zero", "the colour of selected text."),
    explained("iPalette", "the terminal's 256 colours."),
    explained("iChannel0", "the terminal's own picture."),
];

const PRELUDE: &str = "#version 430 core
#define CURSORSTYLE_BLOCK 0
#define CURSORSTYLE_BLOCK_HOLLOW 1
#define CURSORSTYLE_BAR 2
#define CURSORSTYLE_UNDERLINE 3
#define CURSORSTYLE_LOCK 4";

/// One that uses nothing of Ghostty's own is Shadertoy's code too, and is read as that.
fn recognises(shader: &Shader) -> bool {
    // A name that is declared in any scope follows its type there.
    let leans_on = |name: &str| {
        let mut pairs = shader.own.tokens.windows(2);
        let is_type = |word: &str| matches!(word, "float" | "int") || word.contains("vec");
        let is_local = pairs.any(|pair| is_type(pair[0]) && pair[1] == name);
        shader.own.leans_on(name) && !is_local
    };
    let mut own_names = NAMES.iter().filter(|known| known.name != "iChannel0");
    own_names.any(|known| leans_on(known.name))
}

fn adapt(shader: &Shader, adapted: &mut Adapted) {
    adapted.write(PRELUDE);
    adapted.declare_uniforms(&shader.own);
    // It is large, and would be written again for every frame.
    if shader.own.leans_on("iPalette") {
        adapted.write("uniform vec3 iPalette[256];");
        adapted.feed("iPalette", "palette");
    }
    adapted.hosting.stand_ins = vec!["terminal"];
}
