//! Checks a debugger's watch among the names and the macros of a place in the program.

use crate::profile::Profile;
use crate::{Dialect, Options, ProgramKind, check, directives, parse};
use shaderscope_ir::{Diagnostic, FileId, Module, Names, Sources, Span};
use shaderscope_preprocess::{Preprocessed, watch_tokens};
use shaderscope_tree::report::Report;
use shaderscope_tree::watch::{self, Watch};

/// The watch as a program of its own, given the `files` of one that has no errors.
pub fn lower_watch(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    watch: &Watch,
) -> Result<Module, Diagnostic> {
    let mut names = Names::default();
    let (program, profile) =
        preprocess(sources, files, options, &mut names, &mut Report::default());
    let tokens = watch_tokens(sources, files, &program, watch, |sources, files, report| {
        preprocess(sources, files, options, &mut names, report).0
    })?;
    let lower_as = |language: Profile| {
        let mut names = names.clone();
        let mut report = Report::default();
        let syntax = parse::parse(&program, &profile, &mut names, &mut report);
        let (syntax, written) =
            parse::lone_expression(&tokens, syntax, &language, &mut names, &mut report);
        let tree = check::empty_tree(&profile, names, Span::NOWHERE);
        let mut checker =
            check::Checker::new(&syntax, tree, profile, sources, options, &mut report);
        checker.program();
        let value = checker.watch(watch, written, language);
        let (mut tree, _) = checker.finish();
        report.first_error()?;
        watch::lower(&mut tree, value)
    };
    lower_as(profile).or_else(|_| lower_as(most_lenient(profile)))
}

/// A watch never runs on a GPU, so it may say `p * 2` or `n << 1` in any version.
fn most_lenient(profile: Profile) -> Profile {
    if profile.dialect == Dialect::Sksl {
        Profile {
            version: 310,
            ..profile
        }
    } else {
        Profile {
            version: 460,
            es: false,
            ..profile
        }
    }
}

fn preprocess(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    names: &mut Names,
    report: &mut Report,
) -> (Preprocessed, Profile) {
    let kind = options.kind.unwrap_or(ProgramKind::Fragment);
    directives::preprocess(sources, files, options, kind, names, report)
}
