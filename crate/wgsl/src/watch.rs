//! Checks a debugger's watch among the names of a place in the module.

use crate::{Setting, check, lexer, parse};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Module, Names, Sources, Span};
use shaderscope_tree::report::Report;
use shaderscope_tree::watch::{self, Watch};

/// The watch as a program of its own, given the `files` of a module that has no errors.
pub fn lower_watch(
    sources: &Sources,
    files: &[FileId],
    setting: &Setting,
    watch: &Watch,
) -> Result<Module, Diagnostic> {
    let mut names = Names::default();
    let mut report = Report::default();
    let tokens = setting.tokens(sources, files, &mut report);
    let syntax = parse::parse(tokens, &mut names, &mut report);
    let tokens = lexer::tokens_of_files(sources, &[watch.text], &mut report);
    let (syntax, written) = parse::lone_expression(tokens, syntax, &mut names, &mut report);
    let checker = check::checked(&syntax, sources, names, Span::NOWHERE, setting, &mut report);
    let (mut tree, value) = checker.watch(watch, written);
    report.first_error()?;
    // Only in this stage can the watch take derivatives.
    tree.stage.model = ExecutionModel::Fragment;
    watch::lower(&mut tree, value)
}
