//! Errors and warnings, and the edits that mend them.

use super::files::name_of;
use super::unit::Unit;
use super::{Server, complaint};
use gen_lsp_types as lsp;
use lsp_server::Notification;
use shaderscope::internal::ir::{Diagnostic, FileId};

pub fn notification(
    uri: lsp::Uri,
    version: Option<i32>,
    diagnostics: Vec<lsp::Diagnostic>,
) -> Notification {
    let params = lsp::PublishDiagnosticsParams {
        uri,
        version,
        diagnostics,
    };
    Notification::new("textDocument/publishDiagnostics".into(), params)
}

impl Server {
    /// The diagnostics of an open file.
    pub(super) fn publish(&mut self, name: &str) -> Notification {
        let document = self.files.open[name].clone();
        let (unit, file) = match self.unit_with(name) {
            Ok(found) => found,
            Err(message) => return complaint(&message),
        };
        let problems = unit.compilation.problems().iter();
        let found = problems.filter_map(|problem| shown_in(unit, file, problem));
        notification(document.uri, Some(document.version), found.collect())
    }

    pub(super) fn unit_with(&mut self, name: &str) -> Result<(&mut Unit, FileId), String> {
        let unit = self.unit(name)?;
        let file = unit
            .file(name)
            .ok_or_else(|| match unit.compilation.problems() {
                [problem, ..] => format!("`{name}`: {}", problem.message),
                [] => format!("`{name}` was not read"),
            })?;
        Ok((unit, file))
    }

    pub(super) fn fixes(
        &mut self,
        at: lsp::CodeActionParams,
    ) -> Result<Vec<lsp::CodeAction>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let mut actions = Vec::new();
        for problem in unit.compilation.problems() {
            let range = unit.range(problem.span);
            let is_near =
                range.start.line <= at.range.end.line && at.range.start.line <= range.end.line;
            if problem.span.file == Some(file)
                && is_near
                && let Some(fix) = &problem.fix
                && let Some(lsp::Location { uri, range }) = unit.location(fix.span)
            {
                let new_text = fix.replacement.clone();
                let edit = lsp::WorkspaceEdit {
                    changes: Some([(uri, vec![lsp::TextEdit { range, new_text }])].into()),
                    ..Default::default()
                };
                actions.push(lsp::CodeAction {
                    title: problem.help.as_ref().unwrap_or(&problem.message).clone(),
                    kind: Some(lsp::CodeActionKind::QuickFix),
                    diagnostics: Some(Vec::from_iter(shown_in(unit, file, problem))),
                    is_preferred: Some(true),
                    edit: Some(edit),
                    ..Default::default()
                });
            }
        }
        Ok(actions)
    }
}

/// A problem as `file` shows it. An error in a file that it includes stands at the `#include`.
fn shown_in(unit: &Unit, file: FileId, problem: &Diagnostic) -> Option<lsp::Diagnostic> {
    let mut way_out = unit.compilation.sources().way_out(problem.span);
    let mut span = problem.span;
    if span.file.is_some() {
        span = way_out.find(|step| step.file == Some(file))?;
    }
    let mut related = Vec::new();
    let mut relate = |span, message: &str| {
        if let Some(location) = unit.location(span) {
            let message = message.into();
            related.push(lsp::DiagnosticRelatedInformation { location, message });
        }
    };
    let mut message = problem.message.clone();
    if span != problem.span {
        if !problem.is_error() {
            return None;
        }
        relate(problem.span, &message);
        message = format!("in an included file: {message}");
    }
    for label in &problem.labels {
        relate(label.span, &label.text);
    }
    for note in &problem.notes {
        message += &format!("\nnote: {note}");
    }
    if let Some(help) = &problem.help {
        message += &format!("\nhelp: {help}");
    }
    Some(lsp::Diagnostic {
        range: unit.range(span),
        severity: Some(match problem.is_error() {
            true => lsp::DiagnosticSeverity::Error,
            false => lsp::DiagnosticSeverity::Warning,
        }),
        source: Some("shaderscope".into()),
        message: lsp::Message::String(message),
        related_information: Some(related),
        ..Default::default()
    })
}
