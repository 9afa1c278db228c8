//! Ports a shader to another language, as a careful person would by hand. Internal: use the
//! `shaderscope` crate.
//!
//! ```text
//! typed tree ─ read ─► Program ─ macros ─► ─ adapt ─► ─ write ─► text
//!                         ▲                                ▲
//! source text ────────────┴── literals, macros ── comments ┘
//! ```
//!
//! A [`Program`](program::Program) is code in no one language, which still has all that its author
//! chose. Each pass in [`adapt`] rewrites one thing that the target lacks, and leaves the rest
//! alone. So the writer only has to spell what is left, and to put the comments back.
//!
//! | The facts about | Are in |
//! |---|---|
//! | what a target can say, its types and its reserved words | [`language`] |
//! | each built-in function, in all five languages | [`library`] |

mod adapt;
mod language;
mod library;
mod macros;
mod program;
mod read;
mod rounding;
mod syntax;
mod text;
mod write;

pub use language::Language;

use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Name, Sources, Span, sort_by_ranks};
use shaderscope_tree::Tree;
use std::collections::BTreeMap;

/// What a front end made of a source that has no errors.
pub struct Input<'a> {
    pub tree: &'a Tree,
    pub sources: &'a Sources,
    /// The author's files, in order. Any other is one that they include, or belongs to a host.
    pub files: &'a [FileId],
    /// The name in each `#define`.
    pub macros: &'a [(Name, Span)],
    pub language: Language,
    pub is_shadertoy: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub to: Language,
    /// Where a source has several entry points, only the one of this name is kept.
    pub entry: Option<String>,
    /// The same, by stage.
    pub stage: Option<ExecutionModel>,
    /// Whether it draws to a texture that other passes read. Every API counts a texture's rows
    /// from its first, so such a picture is not turned over.
    pub is_offscreen: bool,
    pub function: Option<PlainFunction>,
    /// Whether to port also what no entry point reaches.
    pub keeps_unused: bool,
}

/// Asks for a fragment shader as a function that takes the pixel's position, counted from the lower
/// left, and gives its colour. It has no entry point, and declares no resources.
#[derive(Clone, Debug, Default)]
pub struct PlainFunction {
    pub name: String,
    /// The code to write for a resource, by its [`Resource::source_name`].
    pub spellings: BTreeMap<String, String>,
    /// Names that the code round the port has taken.
    pub reserved: Vec<String>,
}

/// A uniform, a texture, a sampler or a buffer that a port uses.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// One that the port adds has a name of ours, such as `iChannel0_sampler` or `targetResolution`.
    pub source_name: String,
    pub name: String,
    /// As the target writes it. Of an array, it is that of an element.
    pub ty: String,
    /// The same in GLSL. It is empty for a struct.
    pub glsl_type: String,
    /// The length of an array.
    pub count: Option<u32>,
    pub kind: ResourceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    Uniform,
    Texture,
    Sampler,
    Buffer,
}

#[derive(Clone, Debug, Default)]
pub struct Port {
    pub text: String,
    /// For each line of the text, the source that it stands for.
    pub lines: Vec<Span>,
    /// For a plain function, the lines that the file round it must start with.
    pub directives: Vec<String>,
    pub resources: Vec<Resource>,
    /// Of its entry point, where it has just one.
    pub stage: Option<ExecutionModel>,
}

/// Gives the port, unless one of the diagnostics is an error.
pub fn port(input: &Input, options: &Options) -> (Option<Port>, Vec<Diagnostic>) {
    let text = text::Text::scan(input);
    let mut program = read::read(input, &text, options);
    let mut port = None;
    if !program.has_failed() {
        adapt::adapt(&mut program, &text, options);
    }
    if !program.has_failed() {
        port = Some(write::write(&program, &text, options));
    }
    let mut diagnostics = program.problems;
    sort_by_ranks(&mut diagnostics, |each| each.span.ranks());
    (port, diagnostics)
}
