//! Shaderscope's GLSL and SkSL front end. Internal: use the `shaderscope` crate.
//!
//! ```text
//! text ─ preprocess ─► tokens ─ parse ─► syntax ─ check ─► typed tree
//! ```
//!
//! All versions of GLSL, Shadertoy's code and SkSL share one parser and one checker. What differs
//! between them is data, in `profile` and `builtins`. The preprocessor is `shaderscope-preprocess`.
//! The typed tree and its lowering to IR are `shaderscope-tree`.

mod assist;
mod builtins;
mod check;
mod directives;
mod lacking;
mod options;
mod outline;
mod parse;
mod profile;
mod qualifiers;
mod requirements;
mod sksl_kind;
mod syntax;
mod type_names;
mod watch;

pub use options::{ChannelType, Dialect, Options, ProgramKind};
pub use outline::{Outline, outline};
pub use shaderscope_preprocess::{IncludeCallback, Included};
pub use shaderscope_tree::assist::Meaning;
pub use watch::lower_watch;

use builtins::entry_forms;
use profile::{Extension, Profile, sksl_rule};
use shaderscope_ir::{
    Diagnostic, FileId, IS_COMPLETE, Label, Module, Name, Names, Sources, Span, sort_by_ranks,
};
use shaderscope_preprocess::MacroUse;
use shaderscope_tree::Tree;
use shaderscope_tree::assist::Question;
use shaderscope_tree::report::{Report, is_misspelling};

/// All that the front end found out about a program, errors or not.
pub struct Analysis {
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    pub sections: Vec<Section>,
    profile: Profile,
    tree: Tree,
    /// The error for a layout that the stage needs and these files do not declare.
    missing_layout: Option<Diagnostic>,
    /// The name in each `#define`.
    macros: Vec<(Name, Span)>,
}

/// C++ that a fragment processor carries for its host: an `@` section, or a layout's value such as
/// `when`.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    /// The variable that it is about.
    pub argument: Option<String>,
    pub code: String,
}

/// Checks `files` as one program, in that order. Files that `#include` brings in are added to
/// `sources`.
pub fn analyze(sources: &mut Sources, files: &[FileId], options: &Options) -> Analysis {
    let mut names = Names::default();
    let mut report = Report::default();
    let kind = match (options.kind, options.dialect, files.last()) {
        (Some(kind), ..) => kind,
        (None, Dialect::Sksl, Some(&last)) => {
            sksl_kind::detect(sources[last].text.clone(), &mut names)
        }
        _ => ProgramKind::Fragment,
    };
    let (source, profile) =
        directives::preprocess(sources, files, options, kind, &mut names, &mut report);
    let syntax = parse::parse(&source, &profile, &mut names, &mut report);
    let end = source
        .tokens
        .last()
        .map_or(Span::NOWHERE, |token| token.span);
    // The checker can then reuse the tokens' memory.
    drop(source.tokens);
    let tree = check::empty_tree(&profile, names, end);
    let mut checker = check::Checker::new(&syntax, tree, profile, sources, options, &mut report);
    checker.program();
    let (tree, missing_layout) = checker.finish();

    let mut diagnostics = report.diagnostics;
    sort_by_ranks(&mut diagnostics, |diagnostic| diagnostic.span.ranks());
    for diagnostic in &mut diagnostics {
        name_macro(diagnostic, &source.macro_uses, &tree.names);
    }
    if profile.has_later_extensions() {
        let is_declared = |word: &str| {
            tree.bindings
                .iter()
                .any(|(_, binding)| &tree.names[binding.name] == word)
        };
        lacking::blame(&mut diagnostics, sources, is_declared);
    }
    let mut sections = Vec::new();
    for section in &syntax.sections {
        let code = match section.code.file {
            Some(file) => sources[file].text[section.code.bytes()].trim(),
            None => "",
        };
        sections.push(Section {
            name: tree.names[section.name].into(),
            argument: section.argument.map(|argument| tree.names[argument].into()),
            code: code.into(),
        });
    }
    Analysis {
        diagnostics,
        sections,
        profile,
        tree,
        missing_layout,
        macros: source.definitions,
    }
}

/// Adds a label for the macro that a diagnostic's code came from, if it did. A fix is dropped if it
/// would overwrite the whole use of the macro.
fn name_macro(diagnostic: &mut Diagnostic, macro_uses: &[MacroUse], names: &Names) {
    let Some(used) = macro_uses.iter().find(|used| used.span == diagnostic.span) else {
        return;
    };
    let text = format!("this comes from the macro `{}`", &names[used.name]);
    diagnostic.labels.push(Label {
        span: used.definition,
        text,
    });
    diagnostic.fix.take_if(|fix| fix.span == used.span);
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

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether there is anything to [`lower`](Self::lower). A file of helpers checks without an
    /// entry point.
    pub fn has_entry_point(&self) -> bool {
        self.tree.entry.is_some()
    }

    /// Whether only the complete build can be trusted with this source, since it names a macro
    /// that only that build may define.
    pub fn needs_complete_build(&self) -> bool {
        const MACROS: [&str; 3] = ["GL_ES", "GL_core_profile", "GL_FRAGMENT_PRECISION_HIGH"];
        let is_unknown = |name: &str| {
            name == "use_vulkan_memory_model"
                || (name.starts_with("GL_")
                    && !MACROS.contains(&name)
                    && Extension::named(name).is_none())
        };
        !IS_COMPLETE && self.profile.may_be_for_vulkan() && self.tree.names.iter().any(is_unknown)
    }

    /// The kind that the program was checked as.
    pub fn kind(&self) -> ProgramKind {
        self.profile.kind
    }

    /// Whether reading a variable before it is assigned is an error in this language, and not just
    /// unwise.
    pub fn demands_assignment(&self) -> bool {
        self.profile.follows(sksl_rule::DEFINITE_ASSIGNMENT)
    }

    /// The names of the uniforms that are marked `layout(color)`.
    pub fn color_uniforms(&self) -> impl Iterator<Item = &str> {
        let variables = self.tree.variables.iter().map(|(_, variable)| variable);
        let colors = variables.filter(|variable| variable.attributes.is_color);
        colors.map(|variable| &self.tree.names[variable.name])
    }

    /// The entry point and all that it calls, as IR that is ready for Vulkan. The error is the
    /// first of [`diagnostics`](Self::diagnostics), or one that only a linker would find.
    pub fn lower(&self) -> Result<Module, Diagnostic> {
        self.lower_as(true)
    }

    /// As [`lower`](Self::lower), but only to check a file. Desktop GL can link several files into
    /// one stage, so this one need not be complete.
    pub fn lower_part(&self) -> Result<Module, Diagnostic> {
        self.lower_as(self.profile.es)
    }

    fn lower_as(&self, is_whole_stage: bool) -> Result<Module, Diagnostic> {
        if let Some(error) = self.diagnostics.iter().find(|each| each.is_error()) {
            return Err(error.clone());
        }
        let entry = self.tree.entry.ok_or_else(|| self.no_entry_point())?;
        let mut module = shaderscope_tree::lower(&self.tree, entry, is_whole_stage)?;
        if self.profile.has_later_extensions() {
            requirements::declare(&mut module, &self.profile);
        }
        match &self.missing_layout {
            Some(error) if is_whole_stage => Err(error.clone()),
            _ => Ok(module),
        }
    }

    fn no_entry_point(&self) -> Diagnostic {
        let (name, signature) = match entry_forms(&self.profile).first() {
            Some(form) => (form.name, form.signature()),
            None => ("main", "void main()".into()),
        };
        let message = format!("there is no `{name}` to run");
        for (_, function) in self.tree.functions.iter() {
            let own = &self.tree.names[function.name];
            if is_misspelling(own, name) {
                let error = Diagnostic::error(function.span, message);
                return error
                    .help(format!("name this function `{name}`"))
                    .fix(function.span, name);
            }
        }
        Diagnostic::error(self.tree.end, message).help(format!("define `{signature}`"))
    }

    /// The names that can start at the place in question. After a dot, they are members.
    pub fn meanings(&mut self, question: Question) -> Vec<Meaning> {
        shaderscope_tree::assist::meanings(&mut self.tree, &self.profile, &self.macros, question)
    }
}
