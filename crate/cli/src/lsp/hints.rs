//! Each line's cost, as a hint at its end. That takes the whole optimizer, so it runs on a thread
//! of its own, and no completion has to wait for it.

use super::files::{Files, name_of};
use super::unit::Unit;
use super::{respond, words};
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Request, Response};
use shaderscope::Language;
use shaderscope::internal::Goal;
use shaderscope::internal::ir::Id;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};

/// As much as a main thread has, for which the compiler's limits on nesting are set.
const STACK_BYTES: usize = 8 << 20;

pub struct Worker(Sender<(Request, Files)>);

impl Worker {
    /// `send` says whether the editor still listens.
    pub fn start(send: impl Fn(Response) -> bool + Send + 'static) -> Result<Self, String> {
        let (sender, receiver) = channel();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || work(&receiver, send)).map_err(words)?;
        Ok(Self(sender))
    }

    /// `files` are as they were when the request came.
    pub fn ask(&self, request: Request, files: Files) -> Result<(), String> {
        self.0.send((request, files)).map_err(words)
    }
}

fn work(receiver: &Receiver<(Request, Files)>, send: impl Fn(Response) -> bool) {
    let mut waiting = VecDeque::new();
    while let Some((request, files)) = waiting.pop_front().or_else(|| receiver.recv().ok()) {
        waiting.extend(receiver.try_iter());
        let uri = request.params["textDocument"]["uri"]
            .as_str()
            .unwrap_or_default();
        let name = name_of(&uri.into());
        let version = |files: &Files| files.open.get(&name).map(|document| document.version);
        let is_stale = waiting
            .iter()
            .any(|(_, later)| version(later) != version(&files));
        let response = if is_stale {
            let code = ErrorCode::ContentModified as i32;
            Response::new_err(request.id, code, "the text has changed".into())
        } else {
            respond(request, |at: lsp::InlayHintParams| {
                costs(&files, &name, at.range)
            })
        };
        if !send(response) {
            return;
        }
    }
}

fn costs(files: &Files, name: &str, range: lsp::Range) -> Result<Vec<lsp::InlayHint>, String> {
    let unit = Unit::new(files, &files.root_of(name), Goal::Optimized)?;
    let mut hints = Vec::new();
    // Where each line is one instruction, its cost is no news.
    let is_listing = matches!(unit.compilation.lang(), Language::Ir | Language::Spirv);
    let Some(file) = unit.file(name).filter(|_| !is_listing) else {
        return Ok(hints);
    };
    for cost in unit.compilation.costs() {
        let line = cost.place.line - 1;
        if cost.place.source as usize != file.index()
            || line < range.start.line
            || line > range.end.line
        {
            continue;
        }
        let mut label = match cost.own + cost.inlined {
            0 => "optimized away".into(),
            1 => "1 instruction".into(),
            total => format!("{total} instructions"),
        };
        if cost.inlined > 0 {
            label += &format!(", {} inlined", cost.inlined);
        }
        let character = u32::MAX;
        let end = unit.offset(file, lsp::Position { line, character });
        hints.push(lsp::InlayHint {
            position: unit.position(file, end as u32),
            label: lsp::Label::String(label),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        });
    }
    Ok(hints)
}
