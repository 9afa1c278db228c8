//! What the page shows of a compile, as plain data.

use crate::{Diagnostic, Language, Location, Reflection, Stage};
use serde::Serialize;

/// All that a compile gives without being asked further.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Summary {
    /// The language that the source was read as.
    pub lang: Language,
    /// The kind of program that it was read as, where the language has kinds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    /// Whether the source counts pixels from the bottom, as GL does.
    pub lower_left: bool,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wgsl: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reflection: Option<Reflection>,
    /// The front end, and then each pass that ran. Empty where the source has an error.
    pub steps: Vec<Step>,
    pub milliseconds: f64,
}

/// One run of a pass, or of the front end.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    pub name: String,
    /// Whether the target needs it, so that it cannot be switched off.
    pub required: bool,
    pub changed: bool,
    /// The module's size afterwards.
    pub instructions: u32,
    pub milliseconds: f64,
    pub remarks: Vec<Remark>,
}

/// What a pass did or declined to do, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Remark {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PassInfo {
    pub name: String,
    pub help: String,
    /// Whether it is one of a target's own passes.
    pub required: bool,
}

/// IR or SPIR-V as text, with the source lines that it came from.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    pub text: String,
    pub links: Vec<Link>,
}

/// Ties a line of a [`Listing`] to the source.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Link {
    /// The line of the listing, from 1.
    pub line: u32,
    /// The source line that it was made from, and then each call that it was inlined through, innermost first.
    pub origins: Vec<SourceLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceLine {
    /// An index into the request's sources.
    pub source: u32,
    pub line: u32,
}

/// What a name means at a place in the source.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Meaning {
    pub name: String,
    pub kind: &'static str,
    /// Its declaration, or each of its overloads.
    pub signatures: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// What is built in has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<Location>,
}

/// What is left of a source line once every pass has run, in instructions. Jumps do not count.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LineCost {
    pub place: SourceLine,
    pub own: u32,
    /// Those that the calls on the line brought in.
    pub inlined: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CallSite {
    pub callee: String,
    pub location: Location,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OperationInfo {
    pub name: String,
    pub help: String,
    /// What it becomes in SPIR-V, as the disassembly spells it.
    pub opcodes: Vec<String>,
}
