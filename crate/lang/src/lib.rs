//! Shaderscope's GLSL and SkSL front end. Internal: use the `shaderscope` crate.
//!
//! ```text
//! text ─ lexer ─ preprocess ─ parse ─► syntax ─ check ─► tree ─ lower ─► IR
//! ```
//!
//! There is one of each for every language. What differs between versions, extensions, stages and dialects is data,
//! in `profile` and `builtins`.

mod assist;
mod builtins;
mod check;
mod compute;
mod lexer;
mod literal;
mod lower;
mod options;
mod outline;
mod parse;
mod preprocess;
mod profile;
mod qualifiers;
mod report;
mod sksl_kind;
mod syntax;
mod token;
mod tree;
mod types;

pub use assist::Meaning;
pub use options::{ChannelType, Dialect, IncludeCallback, Included, Options, ProgramKind};
pub use outline::{Outline, outline};

use preprocess::MacroUse;
use profile::Profile;
use report::Report;
use shaderscope_ir::{Diagnostic, FileId, Module, Name, Names, Sources, Span, sort_by_ranks};
use tree::Tree;

/// All that the front end found out about a program, errors or not.
pub struct Analysis {
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    pub sections: Vec<Section>,
    tree: Tree,
    macros: Vec<(Name, Span)>,
}

/// C++ that a fragment processor carries for its host: an `@` section, or a layout's value such as `when`.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    /// The variable that it is about.
    pub argument: Option<String>,
    pub code: String,
}

/// Checks `files` as one program, in that order. Files that `#include` brings in are added to `sources`.
pub fn analyze(sources: &mut Sources, files: &[FileId], options: &Options) -> Analysis {
    let (mut names, mut report) = (Names::default(), Report::default());
    let last = files.last().filter(|_| options.dialect == Dialect::Sksl);
    let kind = options
        .kind
        .or_else(|| Some(sksl_kind::detect(sources[*last?].text.clone(), &mut names)));
    let profile = Profile::new(options.dialect, kind.unwrap_or(ProgramKind::Fragment));
    let source = preprocess::preprocess(sources, files, options, profile, &mut names, &mut report);
    let syntax = parse::parse(&source, &mut names, &mut report);
    let end = source
        .tokens
        .last()
        .map_or(Span::NOWHERE, |token| token.span);
    drop(source.tokens);
    let tree = check::check(
        &syntax,
        Tree::new(source.profile, names, end),
        sources,
        options,
        &mut report,
    );
    let mut diagnostics = report.diagnostics;
    sort_by_ranks(&mut diagnostics, |diagnostic| diagnostic.span.ranks());
    for diagnostic in &mut diagnostics {
        name_macro(diagnostic, &source.macro_uses, &tree.names);
    }
    let section = |section: &syntax::Section| Section {
        name: tree.names[section.name].into(),
        argument: section.argument.map(|argument| tree.names[argument].into()),
        code: section
            .code
            .file
            .map_or("", |file| sources[file].text[section.code.bytes()].trim())
            .into(),
    };
    Analysis {
        diagnostics,
        macros: source.definitions,
        sections: syntax.sections.iter().map(section).collect(),
        tree,
    }
}

/// Points to the macro that a diagnostic's code came from. A fix would overwrite the whole use, so it goes.
fn name_macro(diagnostic: &mut Diagnostic, macro_uses: &[MacroUse], names: &Names) {
    let Some(used) = macro_uses.iter().find(|used| used.span == diagnostic.span) else {
        return;
    };
    let text = format!("this comes from the macro `{}`", &names[used.name]);
    diagnostic.labels.push(shaderscope_ir::Label {
        span: used.definition,
        text,
    });
    diagnostic.fix.take_if(|fix| fix.span == used.span);
}

impl Analysis {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether there is anything to [`lower`](Self::lower). A file of helpers checks without an entry point.
    pub fn has_entry_point(&self) -> bool {
        self.tree.entry.is_some()
    }

    /// The kind that the program was checked as.
    pub fn kind(&self) -> ProgramKind {
        self.tree.profile.kind
    }

    /// Whether reading a variable before it is assigned is an error in this language, and not just unwise.
    pub fn demands_assignment(&self) -> bool {
        self.tree.profile.has(profile::feature::SKSL_PROGRAMS)
    }

    /// The names of the uniforms that are marked `layout(color)`.
    pub fn color_uniforms(&self) -> impl Iterator<Item = &str> {
        let colors = self
            .tree
            .variables
            .iter()
            .filter(|(_, variable)| variable.qualifiers.has_layout(qualifiers::Layout::Color));
        colors.map(|(_, variable)| &self.tree.names[variable.name])
    }

    /// The entry point and all that it calls, as IR that is ready for Vulkan. The error is the first of
    /// [`diagnostics`](Self::diagnostics), or one that only a linker would find.
    pub fn lower(&self) -> Result<Module, Diagnostic> {
        self.lower_as(true)
    }

    /// As [`lower`](Self::lower), to check a file that desktop GL may link with others into one stage.
    pub fn lower_part(&self) -> Result<Module, Diagnostic> {
        self.lower_as(self.tree.profile.es)
    }

    fn lower_as(&self, is_whole_stage: bool) -> Result<Module, Diagnostic> {
        match self
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
        {
            Some(error) => Err(error.clone()),
            None => lower::lower(&self.tree, is_whole_stage),
        }
    }
}
