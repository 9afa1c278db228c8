//! Shaderscope's HLSL front end. Internal: use the `shaderscope` crate.
//!
//! ```text
//! text ─ preprocess ─► tokens ─ parse ─► syntax ─ check ─► typed tree
//! ```
//!
//! HLSL means what DXC makes of it for Direct3D. The checker has types of its own, since HLSL tells
//! apart more of them than the tree does. It spells each of HLSL's features in the tree's terms, and
//! writes a `main` that calls the chosen entry point.

mod assist;
mod check;
mod directives;
mod library;
mod literal;
mod parse;
mod syntax;
mod types;
mod words;

pub use shaderscope_preprocess::{IncludeCallback, Included};

use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Module, Name, Names, Sources, Span, sort_by_ranks};
use shaderscope_preprocess::{Input, Token, preprocess};
use shaderscope_tree::Tree;
use shaderscope_tree::assist::{Meaning, Question};
use shaderscope_tree::report::Report;

#[derive(Clone, Default)]
pub struct Options<'a> {
    /// The entry point's name. Without it, `main` or else the only one is taken.
    pub entry: Option<&'a str>,
    /// Without it, the entry point's attributes and semantics decide.
    pub stage: Option<ExecutionModel>,
    /// Reads HLSL 2018, and not 2021.
    pub is_2018: bool,
    /// `half` has 16 bits, and not 32.
    pub has_native_16bit: bool,
    /// Typed buffers become storage buffers, and no two resources share a binding.
    pub is_for_webgpu: bool,
    pub defines: Vec<(String, String)>,
    pub include: Option<IncludeCallback<'a>>,
}

/// Where Direct3D binds a resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Register {
    pub resource: String,
    /// The binding that it has in the IR.
    pub binding: u32,
    /// `b`, `t`, `s` or `u`.
    pub class: char,
    pub number: u32,
    pub space: u32,
}

/// All that the front end found out about a program, errors or not.
pub struct Analysis {
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The functions that look like entry points, each with its stage.
    pub entry_points: Vec<(String, ExecutionModel)>,
    /// The one that was chosen.
    pub entry: Option<(String, ExecutionModel)>,
    pub registers: Vec<Register>,
    tree: Tree,
    written: assist::Written,
    macros: Vec<(Name, Span)>,
}

/// Checks `files` as one program. Files that `#include` brings in are added to `sources`.
pub fn analyze(sources: &mut Sources, files: &[FileId], options: &Options) -> Analysis {
    let mut names = Names::default();
    let mut report = Report::default();
    let mut directives = directives::Directives::new(options);
    let input = Input {
        files,
        include: options.include,
        entry_code: &[],
    };
    let preprocessed = preprocess(sources, &input, &mut directives, &mut names, &mut report);
    let tokens = preprocessed.tokens;
    let end = tokens.last().map_or(Span::NOWHERE, |token| token.span);
    let has_old_lookups = tokens
        .iter()
        .filter_map(Token::word)
        .any(|name| names[name].starts_with("tex2D") && library::find(&names[name]).is_some());
    let syntax = parse::parse(tokens, &directives.matrix_orders, &mut names, &mut report);
    if report.has_errors() {
        // What is missing from the syntax would only cause false errors.
        report.close();
    }
    let mut analysis = check::check(&syntax, names, end, options, has_old_lookups, &mut report);
    analysis.macros = preprocessed.definitions;
    analysis.diagnostics = report.diagnostics;
    sort_by_ranks(&mut analysis.diagnostics, |each| each.span.ranks());
    analysis
}

impl Analysis {
    /// The entry point and all that it calls, as IR. The error is the first of
    /// [`diagnostics`](Self::diagnostics), or says why no entry point was chosen.
    pub fn lower(&self) -> Result<Module, Diagnostic> {
        if let Some(error) = self.diagnostics.iter().find(|each| each.is_error()) {
            return Err(error.clone());
        }
        if let Some(entry) = self.tree.entry {
            return shaderscope_tree::lower(&self.tree, entry, true);
        }
        let names: Vec<String> = self
            .entry_points
            .iter()
            .map(|(name, _)| format!("`{name}`"))
            .collect();
        if names.is_empty() {
            let error = Diagnostic::error(self.tree.end, "there is no entry point to run");
            return Err(error.help("add one, such as `float4 main() : SV_Target { return 1; }`"));
        }
        let message = format!("choose an entry point: the source has {}", names.join(", "));
        Err(Diagnostic::error(self.tree.end, message)
            .help("name one with `--entry`, or call it `main`"))
    }

    /// The names that can start at the place in question. After a dot, they are members.
    pub fn meanings(&mut self, question: Question) -> Vec<Meaning> {
        shaderscope_tree::assist::meanings(&mut self.tree, &self.written, &self.macros, question)
    }
}
