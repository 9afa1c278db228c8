//! Checks a debugger's watch among the names and the macros of a place in the program.

use crate::profile::Profile;
use crate::{Dialect, Options, ProgramKind, check, directives, parse};
use shaderscope_ir::{Diagnostic, FileId, Module, Names, Sources, Span};
use shaderscope_preprocess::{Preprocessed, Token, TokenKind};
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
    let tokens = expand(sources, files, options, &program, watch, &mut names)?;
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

/// The watch's tokens, with the macros expanded that are defined at its place. To learn those, the
/// program is read again as far as the place, and then the watch.
fn expand(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    program: &Preprocessed,
    watch: &Watch,
    names: &mut Names,
) -> Result<Vec<Token>, Diagnostic> {
    // In an included file, that means each file on the way in as far as its `#include`.
    let way_out: Vec<Span> = sources.way_out(watch.place).collect();
    let outermost = way_out.last().and_then(|place| place.file);
    let mut read: Vec<FileId> = files
        .iter()
        .copied()
        .take_while(|&file| Some(file) != outermost)
        .collect();
    for place in way_out.into_iter().rev() {
        let Some(file) = place.file else { continue };
        // The text must not end among a macro's arguments.
        let mut end = place.start;
        for used in &program.macro_uses {
            if used.span.file == place.file && used.span.end > place.start {
                end = end.min(used.span.start);
            }
        }
        let before = sources[file].text[..end as usize].to_string();
        read.push(sources.add(sources[file].name.clone(), before));
    }
    read.push(watch.text);

    let mut report = Report::default();
    let (source, _) = preprocess(sources, &read, options, names, &mut report);
    // The cut may have left a conditional open, which is no fault of the watch.
    let is_own = |span: Span| span.file == Some(watch.text);
    report.diagnostics.retain(|problem| is_own(problem.span));
    report.first_error()?;

    let mut tokens = source.tokens;
    tokens.retain(|token| is_own(token.span) && token.kind != TokenKind::End);
    tokens.push(Token::new(TokenKind::End, Span::new(watch.text, 0..0)));
    Ok(tokens)
}
