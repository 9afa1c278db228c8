//! The files as the editor has them: its own text for those that are open, and the disk's for the
//! rest. A file goes by its canonical path, or by its URI if it has no path.

use super::unit::Unit;
use crate::arguments::Input;
use crate::input;
use gen_lsp_types as lsp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use shaderscope::internal::{Goal, Source};
use shaderscope::{Language, Options};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The extensions of the files that may include others.
const EXTENSIONS: [&str; 21] = [
    "glsl", "vert", "frag", "comp", "geom", "tesc", "tese", "task", "mesh", "rgen", "rchit",
    "rahit", "rmiss", "rint", "rcall", "vs", "fs", "sksl", "hlsl", "hlsli", "fx",
];

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

#[derive(Clone)]
pub struct Document {
    pub uri: lsp::Uri,
    pub version: i32,
    pub text: Arc<str>,
    /// The editor's word for its language, where that settles ours.
    lang: Option<Language>,
    /// The shader that includes it, if any does.
    root: Option<String>,
}

#[derive(Clone)]
pub struct Files {
    pub open: BTreeMap<String, Document>,
    options: Options,
    include_folders: Vec<PathBuf>,
    workspace: Vec<String>,
}

pub fn name_of(uri: &lsp::Uri) -> String {
    let Some(path) = uri.0.strip_prefix("file://") else {
        return uri.0.clone();
    };
    let path = percent_decode_str(path).decode_utf8_lossy();
    // A slash comes before a drive's letter.
    let path = if cfg!(windows) {
        path.trim_start_matches('/')
    } else {
        &path
    };
    canonical(Path::new(path))
}

/// A file that has not been saved yet keeps its path as given.
fn canonical(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    path.display()
        .to_string()
        .trim_start_matches(r"\\?\")
        .into()
}

impl Files {
    /// `client` is what the editor says of itself at the start.
    pub fn new(input: &Input, client: &Value) -> Self {
        let folders = client["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders
            .map(|folder| &folder["uri"])
            .chain([&client["rootUri"]]);
        let uris = uris.filter_map(Value::as_str);
        let mut workspace: Vec<String> = uris.map(|uri| name_of(&uri.into())).collect();
        workspace.dedup();
        Self {
            open: BTreeMap::new(),
            options: input.options(),
            include_folders: input.include_folders.clone(),
            workspace,
        }
    }

    pub fn open(&mut self, opened: lsp::TextDocumentItem) -> String {
        let name = name_of(&opened.uri);
        let lang = match serde_json::to_value(&opened.language_id)
            .as_ref()
            .map(Value::as_str)
        {
            Ok(Some("hlsl")) => Some(Language::Hlsl),
            Ok(Some("wgsl")) => Some(Language::Wgsl),
            Ok(Some("sksl")) => Some(Language::Sksl),
            _ => None,
        };
        let document = Document {
            uri: opened.uri,
            version: opened.version,
            text: opened.text.into(),
            lang,
            root: None,
        };
        self.open.insert(name.clone(), document);
        self.find_roots();
        name
    }

    pub fn change(&mut self, edit: lsp::DidChangeTextDocumentParams) -> Result<String, String> {
        use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
        let name = name_of(&edit.text_document.text_document_identifier.uri);
        let document = self.open.get_mut(&name);
        let document = document.ok_or_else(|| format!("`{name}` has changed, but is not open"))?;
        for change in edit.content_changes {
            let Whole(whole) = change else {
                return Err("the server asked for whole texts, and got a part of one".into());
            };
            document.text = whole.text.into();
        }
        document.version = edit.text_document.version;
        Ok(name)
    }

    pub fn close(&mut self, uri: &lsp::Uri) {
        self.open.retain(|_, document| document.uri != *uri);
    }

    pub fn open_names(&self) -> impl Iterator<Item = String> {
        self.open.keys().cloned()
    }

    /// `None` for a source that is no file, such as a host's prelude.
    pub fn uri_of(&self, name: &str) -> Option<lsp::Uri> {
        if let Some(document) = self.open.get(name) {
            return Some(document.uri.clone());
        }
        let path = name.replace(std::path::MAIN_SEPARATOR, "/");
        let path = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
        Path::new(name)
            .is_absolute()
            .then(|| format!("file:///{path}").into())
    }

    pub fn text(&self, name: &str) -> Result<String, String> {
        match self.open.get(name) {
            Some(document) => Ok(document.text.to_string()),
            None => input::read_text(Path::new(name))
                .map_err(|error| format!("cannot read `{name}`: {error}")),
        }
    }

    /// Makes a file read as `text`, as if it were open.
    pub fn set_text(&mut self, name: &str, uri: lsp::Uri, text: String) {
        let lang = self.open.get(name).and_then(|document| document.lang);
        let document = Document {
            uri,
            version: 0,
            text: text.into(),
            lang,
            root: None,
        };
        self.open.insert(name.into(), document);
    }

    pub fn options(&self, name: &str) -> Options {
        let mut options = self.options.clone();
        options.lang = options
            .lang
            .or(self.open.get(name).and_then(|document| document.lang));
        options
    }

    pub fn include(&self, path: &str, from: &str) -> Result<Source, String> {
        let exists = |file: &Path| file.is_file() || self.open.contains_key(&canonical(file));
        let name = canonical(&input::find_include(
            path,
            from,
            &self.include_folders,
            exists,
        )?);
        let text = self.text(&name)?;
        Ok(Source { name, text })
    }

    pub fn has_open_header(&self) -> bool {
        self.open.values().any(|document| document.root.is_some())
    }

    pub fn root_of(&self, name: &str) -> String {
        let root = self
            .open
            .get(name)
            .and_then(|document| document.root.clone());
        root.unwrap_or_else(|| name.into())
    }

    /// A header seldom compiles alone: it lacks the version, the stage, and what comes before it.
    /// So each open file is read in a shader that includes it, and an open one by preference.
    pub fn find_roots(&mut self) {
        let includers = self.includers();
        for name in Vec::from_iter(self.open_names()) {
            let mut shaders = shaders_naming(&name, &includers);
            shaders.sort_by_key(|shader| !self.open.contains_key(shader));
            let includes_it = |shader: &String| {
                Unit::new(self, shader, Goal::Checked).is_ok_and(|unit| unit.file(&name).is_some())
            };
            let root = shaders.into_iter().find(includes_it);
            self.open
                .entry(name)
                .and_modify(|document| document.root = root);
        }
    }

    /// The outermost files whose `#include`s may lead to this one.
    pub fn shaders_that_may_include(&self, name: &str) -> Vec<String> {
        shaders_naming(name, &self.includers())
    }

    /// Each file that is open or in the workspace, with the last part of each path that it includes.
    fn includers(&self) -> BTreeMap<String, Vec<String>> {
        let mut names: Vec<String> = self.open_names().collect();
        for folder in &self.workspace {
            let is_wanted = |entry: &walkdir::DirEntry| {
                let name = entry.file_name().to_string_lossy();
                let is_generated = matches!(&*name, "node_modules" | "target");
                entry.depth() == 0 || !(name.starts_with('.') || is_generated)
            };
            // What cannot be read cannot be compiled either, so it includes nothing.
            for entry in walkdir::WalkDir::new(folder)
                .into_iter()
                .filter_entry(is_wanted)
                .flatten()
            {
                let extension = entry.path().extension().unwrap_or_default();
                if EXTENSIONS
                    .iter()
                    .any(|known| extension.eq_ignore_ascii_case(known))
                {
                    names.push(canonical(entry.path()));
                }
            }
        }
        let mut found = BTreeMap::new();
        for name in names {
            let text = self.text(&name).unwrap_or_default();
            let directives = text
                .split(['\n', '\r'])
                .filter_map(|line| line.trim_start().strip_prefix('#'));
            let includes = directives.filter(|words| words.trim_start().starts_with("include"));
            let paths = includes.filter_map(|words| words.split(['"', '<', '>']).nth(1));
            found.insert(name, paths.map(|path| last_part(path).into()).collect());
        }
        found
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// It goes by the names of files alone, so it may find too many. Only a compile can tell.
fn shaders_naming(name: &str, includers: &BTreeMap<String, Vec<String>>) -> Vec<String> {
    let mut outermost = Vec::new();
    let mut reached = vec![name];
    let mut done = 0;
    while let Some(&inner) = reached.get(done) {
        done += 1;
        let mut is_included = false;
        for (outer, included) in includers {
            if outer != inner && included.iter().any(|part| part == last_part(inner)) {
                is_included = true;
                if !reached.contains(&&**outer) {
                    reached.push(outer);
                }
            }
        }
        if !is_included && inner != name {
            outermost.push(inner.into());
        }
    }
    outermost
}
