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
mod outline;
mod parse;
mod syntax;
mod types;
mod words;

pub use shaderscope_preprocess::{IncludeCallback, Included};

use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Module, Name, Names, Sources, Span, sort_by_ranks};
use shaderscope_preprocess::{Input, Preprocessed, Token, preprocess, watch_tokens};
use shaderscope_tree::assist::{Meaning, Question};
use shaderscope_tree::report::Report;
use shaderscope_tree::watch::{self, Watch};
use shaderscope_tree::{ExpressionId, Tree};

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
    /// The value of a debugger's watch.
    watched: Option<ExpressionId>,
}

/// The sources, as far as they have been read.
struct Reading {
    preprocessed: Preprocessed,
    matrix_orders: Vec<(usize, bool)>,
}

fn read(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    names: &mut Names,
    report: &mut Report,
) -> Reading {
    let mut directives = directives::Directives::new(options);
    let input = Input {
        files,
        include: options.include,
        entry_code: &[],
    };
    Reading {
        preprocessed: preprocess(sources, &input, &mut directives, names, report),
        matrix_orders: directives.matrix_orders,
    }
}

/// Checks `files` as one program. Files that `#include` brings in are added to `sources`.
pub fn analyze(sources: &mut Sources, files: &[FileId], options: &Options) -> Analysis {
    let mut names = Names::default();
    let mut report = Report::default();
    let reading = read(sources, files, options, &mut names, &mut report);
    parse_and_check(sources, reading, None, options, names, report)
}

fn parse_and_check(
    sources: &Sources,
    reading: Reading,
    watch: Option<(&Watch, Vec<Token>)>,
    options: &Options,
    mut names: Names,
    mut report: Report,
) -> Analysis {
    let tokens = reading.preprocessed.tokens;
    let end = tokens.last().map_or(Span::NOWHERE, |token| token.span);
    let has_old_lookups = tokens
        .iter()
        .filter_map(Token::word)
        .any(|name| names[name].starts_with("tex2D") && library::find(&names[name]).is_some());
    let (watch, watch_tokens) = watch.unzip();
    let (syntax, watched) = parse::parse(
        tokens,
        watch_tokens,
        &reading.matrix_orders,
        &mut names,
        &mut report,
    );
    if report.has_errors() {
        // What is missing from the syntax would only cause false errors.
        report.close();
    }
    let program = check::Program {
        sources,
        declarations: &syntax,
        watch: watch.zip(watched.as_ref()),
        end,
        has_old_lookups,
    };
    let mut analysis = check::check(program, names, options, &mut report);
    analysis.macros = reading.preprocessed.definitions;
    analysis.diagnostics = report.diagnostics;
    sort_by_ranks(&mut analysis.diagnostics, |each| each.span.ranks());
    // One piece of source can be checked several times, as a template is.
    analysis.diagnostics.dedup();
    analysis
}

/// A debugger's watch as a program of its own, given the `files` of one that has no errors.
pub fn lower_watch(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    watch: &Watch,
) -> Result<Module, Diagnostic> {
    let mut names = Names::default();
    let reading = read(sources, files, options, &mut names, &mut Report::default());
    let tokens = watch_tokens(
        sources,
        files,
        &reading.preprocessed,
        watch,
        |sources, files, report| read(sources, files, options, &mut names, report).preprocessed,
    )?;
    let mut analysis = parse_and_check(
        sources,
        reading,
        Some((watch, tokens)),
        options,
        names,
        Report::default(),
    );
    analysis.first_error()?;
    let value = analysis
        .watched
        .ok_or_else(|| Diagnostic::error(watch.place, "there is no entry point to watch"))?;
    watch::lower(&mut analysis.tree, value)
}

/// The tokens after preprocessing, or the syntax tree. Each line comes with its place in the source.
pub fn outline(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    as_tree: bool,
) -> Vec<(String, Span)> {
    let mut names = Names::default();
    let mut report = Report::default();
    let reading = read(sources, files, options, &mut names, &mut report);
    let tokens = reading.preprocessed.tokens;
    if !as_tree {
        return shaderscope_preprocess::token_outline(&tokens, &names, sources);
    }
    let (syntax, _) = parse::parse(
        tokens,
        None,
        &reading.matrix_orders,
        &mut names,
        &mut report,
    );
    outline::syntax_outline(&syntax, &names)
}

impl Analysis {
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn tree_mut(&mut self) -> &mut Tree {
        &mut self.tree
    }

    /// The name in each `#define`.
    pub fn macros(&self) -> &[(Name, Span)] {
        &self.macros
    }

    fn first_error(&self) -> Result<(), Diagnostic> {
        match self.diagnostics.iter().find(|each| each.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// The entry point and all that it calls, as IR. The error is the first of
    /// [`diagnostics`](Self::diagnostics), or says why no entry point was chosen.
    pub fn lower(&self) -> Result<Module, Diagnostic> {
        self.first_error()?;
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
            .help("name one with `--entry` or under Entry point, or call it `main`"))
    }

    /// The names that can start at the place in question. After a dot, they are members.
    pub fn meanings(&mut self, question: Question) -> Vec<Meaning> {
        shaderscope_tree::assist::meanings(&mut self.tree, &self.written, &self.macros, question)
    }
}
