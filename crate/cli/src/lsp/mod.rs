//! `shaderscope lsp`: a language server. `lsp-server` carries the messages, and the compiler has
//! the answers; these files only turn the one into the other.
//!
//! An edit just stores the text. The source is compiled when a question needs it, or when the
//! typing pauses, so a burst of keys costs one compile.

mod diagnostics;
mod files;
mod hints;
mod names;
mod unit;
mod writing;

use crate::arguments::Input;
use files::Files;
use gen_lsp_types as lsp;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shaderscope::internal::Goal;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use unit::Unit;

/// Diagnostics wait for a pause this long.
const PAUSE: Duration = Duration::from_millis(100);

struct Server {
    files: Files,
    /// The compile of each root, since the last edit of any file.
    units: BTreeMap<String, Unit>,
    /// The open files whose diagnostics are out of date, the most urgent last.
    unchecked: Vec<String>,
    /// Whether the editor can be told that an edit of one file has changed another's hints.
    refreshes_hints: bool,
}

pub fn serve(input: &Input) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start().map_err(words)?;
    let about = json!({
        "serverInfo": { "name": "shaderscope", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "completionProvider": { "triggerCharacters": [".", "@"] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "renameProvider": { "prepareProvider": true },
            "codeActionProvider": true,
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "inlayHintProvider": true,
        },
    });
    connection.initialize_finish(id, about).map_err(words)?;
    let mut server = Server {
        files: Files::new(input, &client),
        units: BTreeMap::new(),
        unchecked: Vec::new(),
        refreshes_hints: client["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true,
    };
    server.run(&connection)?;
    drop(connection);
    threads.join().map_err(words)
}

fn words(error: impl ToString) -> String {
    error.to_string()
}

impl Server {
    fn run(&mut self, connection: &Connection) -> Result<(), String> {
        let sender = connection.sender.clone();
        let hints = hints::Worker::start(move |response| sender.send(response.into()).is_ok())?;
        let send = |message: Message| connection.sender.send(message).map_err(words);
        let mut wait = PAUSE;
        let mut requests_sent = 0;
        loop {
            let message = match connection.receiver.recv_timeout(wait) {
                Ok(message) => message,
                Err(error) if error.is_disconnected() => {
                    return Err("the editor went away without asking the server to stop".into());
                }
                Err(_) => {
                    wait = Duration::from_secs(3600);
                    if let Some(name) = self.unchecked.pop() {
                        let published = guarded(|| Ok(self.publish(&name)));
                        send(published.unwrap_or_else(|error| complaint(&error)).into())?;
                        wait = Duration::ZERO;
                        if self.unchecked.is_empty()
                            && self.refreshes_hints
                            && self.files.has_open_header()
                        {
                            requests_sent += 1;
                            let method = "workspace/inlayHint/refresh".into();
                            send(Request::new(requests_sent.into(), method, ()).into())?;
                        }
                    }
                    continue;
                }
            };
            wait = PAUSE;
            match message {
                Message::Request(request) => {
                    if connection.handle_shutdown(&request).map_err(words)? {
                        return Ok(());
                    } else if request.method == "textDocument/inlayHint" {
                        hints.ask(request, self.files.clone())?;
                    } else {
                        send(self.answer(request).into())?;
                    }
                }
                Message::Notification(notification) => {
                    match guarded(|| self.notice(notification)) {
                        Ok(None) => {}
                        Ok(Some(reply)) => send(reply.into())?,
                        Err(error) => send(complaint(&error).into())?,
                    }
                }
                Message::Response(_) => {}
            }
        }
    }

    fn answer(&mut self, request: Request) -> Response {
        match &*request.method {
            "textDocument/completion" => respond(request, |at| self.completion(at)),
            "textDocument/hover" => respond(request, |at| self.hover(at)),
            "textDocument/signatureHelp" => respond(request, |at| self.signatures(at)),
            "textDocument/definition" => respond(request, |at| self.definition(at)),
            "textDocument/references" => respond(request, |at| self.references(at)),
            "textDocument/prepareRename" => respond(request, |at| self.prepare_rename(at)),
            "textDocument/rename" => respond(request, |at| self.rename(at)),
            "textDocument/documentSymbol" => respond(request, |at| self.symbols(at)),
            "textDocument/codeAction" => respond(request, |at| self.fixes(at)),
            method => {
                let message = format!("there is no method `{method}`");
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
        }
    }

    fn notice(&mut self, notice: Notification) -> Result<Option<Notification>, String> {
        let mut reply = None;
        let mut edited = None;
        match &*notice.method {
            "textDocument/didOpen" => {
                let opened: lsp::DidOpenTextDocumentParams = parsed(notice.params)?;
                edited = Some(self.files.open(opened.text_document));
            }
            "textDocument/didChange" => edited = Some(self.files.change(parsed(notice.params)?)?),
            "textDocument/didClose" => {
                let closed: lsp::DidCloseTextDocumentParams = parsed(notice.params)?;
                self.files.close(&closed.text_document.uri);
                reply = Some(diagnostics::notification(
                    closed.text_document.uri,
                    None,
                    Vec::new(),
                ));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.files.find_roots(),
            _ => return Ok(None),
        }
        // Any open file may include the one that has changed.
        self.units.clear();
        self.unchecked = self.files.open_names().collect();
        self.unchecked
            .sort_by_key(|name| Some(name) == edited.as_ref());
        Ok(reply)
    }

    /// The compile in which the file is read: its own, or that of a shader that includes it.
    fn unit(&mut self, name: &str) -> Result<&mut Unit, String> {
        let mut root = self.files.root_of(name);
        if self.compiled(&root)?.file(name).is_none() {
            root = name.into();
        }
        self.compiled(&root)
    }

    fn compiled(&mut self, root: &str) -> Result<&mut Unit, String> {
        use std::collections::btree_map::Entry;
        Ok(match self.units.entry(root.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Unit::new(&self.files, root, Goal::Checked)?),
        })
    }
}

fn parsed<T: DeserializeOwned>(params: Value) -> Result<T, String> {
    serde_json::from_value(params).map_err(|error| format!("the message is malformed: {error}"))
}

/// A fault in the compiler costs one answer, and not the editor's whole session.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let crashed = |_| Err("the compiler crashed: the server's log says where".into());
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(crashed)
}

fn respond<Params: DeserializeOwned, Answer: Serialize>(
    request: Request,
    answer: impl FnOnce(Params) -> Result<Answer, String>,
) -> Response {
    let (code, message) = match parsed(request.params).map(|params| guarded(|| answer(params))) {
        Ok(Ok(answer)) => return Response::new_ok(request.id, answer),
        Ok(Err(message)) => (ErrorCode::RequestFailed, message),
        Err(message) => (ErrorCode::InvalidParams, message),
    };
    Response::new_err(request.id, code as i32, message)
}

fn complaint(message: &str) -> Notification {
    let params = json!({ "type": 1, "message": message });
    Notification::new("window/showMessage".into(), params)
}
