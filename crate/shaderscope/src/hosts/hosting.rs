//! How a host runs a shader, as plain data for the page.

use crate::HostName;
use serde::Serialize;

/// How the host that a source was written for would run it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Hosting {
    pub name: HostName,
    pub label: &'static str,
    /// In the order in which the host shows them.
    pub controls: Vec<HostControl>,
    /// The shader runs once for each. Without any it runs once, for the screen.
    pub passes: Vec<HostPass>,
    /// For each channel, what it reads until the user chooses: a built-in texture, `beat` or `terminal`.
    pub stand_ins: Vec<&'static str>,
    /// The files that the shader asks for by name, each after the name of its texture.
    pub imports: Vec<(String, String)>,
    /// Whether pictures and targets repeat beyond their edges.
    pub repeats: bool,
    /// Whether a picture's top row is at v = 0, though pixels are counted from the bottom.
    pub has_pictures_top_first: bool,
    /// What the alpha of the picture means.
    #[cfg_attr(test, ts(type = "'opaque' | 'straight' | 'premultiplied'"))]
    pub alpha: &'static str,
    /// What a vertex shader is given to draw.
    #[cfg_attr(test, ts(type = "'quad' | 'sphere'"))]
    pub mesh: &'static str,
    /// Whether y runs down, as on a 2D canvas. The quad is then the unit square, and is scaled to pixels.
    pub is_y_down: bool,
    /// A kernel that is not listed runs in every frame, once for each pixel.
    pub dispatches: Vec<HostDispatch>,
    /// Set where the code has the picture's size built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// The size of a storage buffer whose array has no length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buffer_bytes: Option<u32>,
    /// Whether the picture holds linear light, which the screen needs encoded as sRGB.
    pub is_linear: bool,
}

/// Colourful first, since most effects take one picture.
pub const PICTURES: [&str; 4] = ["grid", "clouds", "stone", "wood"];

impl Hosting {
    pub fn new(name: HostName, label: &'static str) -> Self {
        Self {
            name,
            label,
            controls: Vec::new(),
            passes: Vec::new(),
            stand_ins: PICTURES.into(),
            imports: Vec::new(),
            repeats: false,
            has_pictures_top_first: false,
            alpha: "opaque",
            mesh: "quad",
            is_y_down: false,
            dispatches: Vec::new(),
            size: None,
            buffer_bytes: None,
            is_linear: false,
        }
    }
}

/// What a host knows of the control of a uniform.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct HostControl {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Without it, the uniform's type and name decide. An event is true for one frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "'color' | 'event' | 'menu'"))]
    pub kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// One number stands for every component.
    pub initial: Vec<f64>,
    /// A menu's values, each with its label.
    pub choices: Vec<(f64, String)>,
}

/// One run of the shader in a frame.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct HostPass {
    /// The texture through which the shader reads what this pass drew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Whether the next frame can read it too.
    pub is_persistent: bool,
    pub is_float: bool,
    /// A formula in postfix order. An empty one stands for the picture's own.
    pub width: Vec<Term>,
    pub height: Vec<Term>,
}

impl HostPass {
    /// Draws the picture, and keeps it for the next frame to read.
    pub fn kept_as(target: &str) -> Self {
        Self {
            target: Some(target.into()),
            is_persistent: true,
            ..Self::default()
        }
    }
}

/// A part of a formula.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Term {
    Number(f64),
    /// `$WIDTH`, `$HEIGHT`, a control's name after a `$`, an operator or a function.
    Word(String),
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct HostDispatch {
    pub entry: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workgroups: Option<[u32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<u32>,
    /// Whether it runs only in frame 0.
    pub is_once: bool,
}
