//! What the page shows of a compile, as plain data.

use crate::hosts::Hosting;
use crate::reflection::EntryHint;
use crate::{Binding, Diagnostic, Language, Location, Reflection, Stage};
use serde::Serialize;
use shaderscope_debug::Watched;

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
    /// The group and the number of each resource that the WGSL declares, and that no entry point uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unused_bindings: Option<Vec<[u32; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reflection: Option<Reflection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(not(feature = "complete"), serde(skip))]
    pub hosting: Option<Hosting>,
    /// Whether the text has a sign of some host of GLSL, whichever host it was read for.
    pub resembles_host: bool,
    /// What each `#include` asked for. Reading ends at one that finds nothing.
    pub includes: Vec<IncludeUse>,
    /// One for each entry point.
    pub entry_hints: Vec<EntryHint>,
    /// In HLSL, the functions that could be the entry point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_choices: Option<Vec<EntryChoice>>,
    /// The front end, and then each pass that ran. Empty where the source has an error.
    pub steps: Vec<Step>,
    pub milliseconds: f64,
    /// Set where the request has a live number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<LiveFeed>,
}

/// The uniforms that took a live number's place. There are none if the code never reads the number.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveFeed {
    pub uniforms: Vec<LiveUniform>,
    /// Whether the number is in a loop's start, test or step.
    pub steers_loop: bool,
    /// Whether only another compile can say what another value of the number means.
    pub needs_compiler: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveUniform {
    pub values: Vec<f64>,
    /// 1 or -1 where it holds the number times that, and else 0.
    pub sign: i8,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct IncludeUse {
    /// As it is written.
    pub path: String,
    /// The name of the source that has the `#include`.
    pub from: String,
    /// The name of the file that was found.
    pub file: Option<String>,
}

/// The phases of a compile that change the IR, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Phase {
    /// Makes IR of the source.
    Read,
    /// Fits the shader into an engine, where the options ask for that.
    Adapt,
    /// Makes the code better. Only these passes can be left out.
    Optimize,
    /// Removes what the target lacks, and so settles the interface. Reflection is read after this.
    Settle,
    /// Gives the code the shape that the translation needs.
    Shape,
    /// Takes SSA apart for the translation.
    LeaveSsa,
}

/// One run of a pass, or of the front end.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    pub name: String,
    pub phase: Phase,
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

/// An output as text, and what the compiler knows of its lines.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    pub text: String,
    /// A line that is made of several source lines has a link for each, the chief one first.
    pub links: Vec<Link>,
    #[cfg_attr(test, ts(optional, as = "Option<Vec<FunctionLines>>"))]
    pub functions: Vec<FunctionLines>,
    #[cfg_attr(test, ts(optional, as = "Option<Vec<Definition>>"))]
    pub definitions: Vec<Definition>,
}

/// A function of a [`Listing`], with its first and its last line, counted from 1.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionLines {
    pub name: String,
    pub first: u32,
    pub last: u32,
}

/// The line of a [`Listing`] that defines an id, such as `%sum`. In the IR, each function may have its own of a name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Definition {
    pub line: u32,
    pub id: String,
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
    /// An index into the request's sources, and on into its files.
    pub source: u32,
    pub line: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Graph {
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
}

/// A function, or a block of one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphNode {
    /// Its name, as its listing has it.
    pub id: String,
    /// A block's instructions.
    pub lines: Vec<String>,
    /// As in a [`Link`]: of the function, or of each instruction.
    pub origins: Vec<Vec<SourceLine>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GraphEdge {
    pub from: String,
    pub to: String,
    pub label: Option<String>,
    /// Whether it only says where a construct ends or a loop goes on. Control never takes it.
    pub is_structural: bool,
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

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum WatchAnswer {
    /// At the first stop where it is true, or else at the last.
    Value {
        stop: u32,
        value: Watched,
    },
    Problem {
        stop: u32,
        problem: String,
    },
    /// The watch reads uniforms or textures that the shader does not, and the run must be recorded with those too.
    Needs {
        needs: Vec<Binding>,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryChoice {
    pub name: String,
    pub stage: Stage,
}
