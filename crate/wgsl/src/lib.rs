//! Shaderscope's WGSL front end. Internal: use the `shaderscope` crate.
//!
//! ```text
//! text ─ lexer ─► tokens ─ parse ─► syntax ─ check ─► typed tree ─ uniformity
//! ```
//!
//! It follows the W3C's specification, with the language features that Chromium has. The typed tree
//! and its lowering to IR are `shaderscope-tree`. What the IR cannot say about a module, and the
//! program that uses the module depends on, is its [`Interface`].

mod assist;
mod behaviour;
mod builtins;
mod check;
mod interface;
pub mod lexer;
mod literal;
mod order;
mod outline;
mod parse;
mod spelling;
mod syntax;
mod types;
mod uniformity;
mod watch;
mod words;

pub use interface::{EntryPoint, Interface, Override, Resource, ResourceForm, SizedArray};
pub use outline::{syntax_outline, token_outline};
pub use watch::lower_watch;
pub use words::is_predeclared;

use shaderscope_ir::{Diagnostic, FileId, Module, Names, Sources, Span, sort_by_ranks};
use shaderscope_tree::Tree;
use shaderscope_tree::assist::{Meaning, Question};
use shaderscope_tree::report::Report;
use std::collections::BTreeMap;
use std::ops::Range;

/// What will run the code, which decides how much of WGSL's meaning the IR must spell out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Consumer {
    /// It becomes WGSL again, so the browser keeps WGSL's promises.
    #[default]
    WebGpu,
    /// WebGPU's SPIR-V, and the GLSL, HLSL or MSL that is made of it. No browser adds guards to those.
    OtherLanguage,
    Vulkan,
    Interpreter,
}

/// All that the front end found out about a module, errors or not.
pub struct Analysis {
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    pub interface: Interface,
    tree: Tree,
    variables: check::Variables,
}

/// What a host's preprocessor has made of the files.
pub trait Preprocessed {
    fn text(&self) -> &str;
    /// Where some bytes of that text came from.
    fn place_of(&self, bytes: Range<usize>) -> Span;
}

/// What surrounds a module.
pub struct Setting<'a> {
    pub consumer: Consumer,
    /// It is read in place of the files.
    pub preprocessed: Option<&'a dyn Preprocessed>,
    /// The values that the overrides will be given, by name.
    pub overrides: &'a BTreeMap<String, f64>,
}

impl<'a> Setting<'a> {
    fn tokens(
        &self,
        sources: &'a Sources,
        files: &[FileId],
        report: &mut Report,
    ) -> Vec<lexer::Token<'a>> {
        match self.preprocessed {
            Some(code) => lexer::tokens_of_preprocessed(code, report),
            None => lexer::tokens_of_files(sources, files, report),
        }
    }
}

/// Checks `files` as one module.
pub fn analyze(sources: &Sources, files: &[FileId], consumer: Consumer) -> Analysis {
    let setting = Setting {
        consumer,
        preprocessed: None,
        overrides: &BTreeMap::new(),
    };
    analyze_in(sources, files, &setting)
}

pub fn analyze_in(sources: &Sources, files: &[FileId], setting: &Setting) -> Analysis {
    let mut names = Names::default();
    let mut report = Report::default();
    let tokens = setting.tokens(sources, files, &mut report);
    let end = tokens.last().map_or(Span::NOWHERE, |token| token.span);
    let syntax = parse::parse(tokens, &mut names, &mut report);
    let (tree, variables, interface) =
        check::check(&syntax, sources, names, end, setting, &mut report);
    let mut diagnostics = report.diagnostics;
    sort_by_ranks(&mut diagnostics, |diagnostic| diagnostic.span.ranks());
    Analysis {
        diagnostics,
        interface,
        tree,
        variables,
    }
}

impl Analysis {
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn tree_mut(&mut self) -> &mut Tree {
        &mut self.tree
    }

    /// Every entry point and all that they call, as IR. The error is the first of
    /// [`diagnostics`](Self::diagnostics), or says that there is nothing to run.
    pub fn lower(&self) -> Result<Module, Diagnostic> {
        if let Some(error) = self.diagnostics.iter().find(|each| each.is_error()) {
            return Err(error.clone());
        }
        if self.tree.entry_points.is_empty() {
            return Err(
                Diagnostic::error(self.tree.end, "there is no entry point to run")
                    .help("mark a function with `@fragment`, `@vertex` or `@compute`"),
            );
        }
        shaderscope_tree::lower_entry_points(&self.tree)
    }

    /// The names that can start at the place in question. After a dot, they are members.
    pub fn meanings(&mut self, question: Question) -> Vec<Meaning> {
        assist::meanings(&mut self.tree, &self.variables, question)
    }
}
