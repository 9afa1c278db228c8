//! What a host makes of one source.

use super::code::is_name;
use super::feeds::Feed;
use super::hosting::PICTURES;
use super::{Code, Convention, Hosting};
use crate::{Binding, Language};
use shaderscope_ir::{Diagnostic, FileId, Sources, Span};
use shaderscope_tree::assist::Meaning;

/// The words that desktop GLSL keeps for itself, and that people choose as names all the same.
#[rustfmt::skip]
pub const RESERVED: [&str; 24] = [
    "active", "cast", "class", "common", "external", "filter", "fixed", "flat", "half", "input",
    "interface", "long", "output", "partition", "patch", "precise", "resource", "restrict", "sample",
    "short", "smooth", "template", "this", "union",
];

pub struct Adapted {
    pub convention: &'static Convention,
    /// The host's code, which is read before the source. It takes the place of the source's `#version`.
    pub prelude: String,
    /// The host's code that is read after the source.
    pub epilogue: &'static str,
    /// Holds for a line of the source that the prelude makes needless.
    pub replaces_line: fn(&str) -> bool,
    pub(super) feeds: Vec<Feed>,
    pub hosting: Hosting,
    pub diagnostics: Vec<Diagnostic>,
    main_source: FileId,
    /// The host's names that the main source declares itself, each with its line.
    interface: Vec<(String, u32)>,
}

impl Adapted {
    pub fn new(convention: &'static Convention, main_source: FileId) -> Self {
        let mut feeds = Vec::new();
        for known in convention.names {
            if !known.feed.is_empty() {
                feeds.push(Feed::Named {
                    name: known.name.into(),
                    ty: known.ty,
                    word: known.feed.into(),
                });
            }
        }
        Self {
            convention,
            prelude: String::new(),
            epilogue: "",
            replaces_line: |_| false,
            feeds,
            hosting: Hosting::new(convention.name, convention.label),
            diagnostics: Vec::new(),
            main_source,
            interface: Vec::new(),
        }
    }

    /// Adds a line, or several, to the prelude.
    pub(super) fn write(&mut self, lines: &str) {
        self.prelude.push_str(lines);
        self.prelude.push('\n');
    }

    /// Writes the declaration of `name`, unless the source has its own.
    pub(super) fn declare(&mut self, code: &Code, name: &str, declaration: &str) {
        if !code.declares(name) {
            self.write(declaration);
        }
    }

    /// Declares each uniform among the host's names.
    pub(super) fn declare_uniforms(&mut self, code: &Code) {
        for known in self.convention.names {
            if !known.ty.is_empty() {
                let declaration = format!("uniform {} {};", known.ty, known.name);
                self.declare(code, known.name, &declaration);
            }
        }
    }

    /// Renames each reserved word that the source uses as a name, as older versions and some drivers let it.
    pub(super) fn free_reserved_words(&mut self, code: &Code) {
        for word in RESERVED {
            // As a keyword, it would have a type or a name after it.
            let mut pairs = code.tokens.windows(2);
            let is_used_as_name = pairs.any(|pair| pair[0] == word && !is_name(pair[1]));
            if is_used_as_name && !code.says(&format!("#define {word}")) {
                self.write(&format!("#define {word} {word}_"));
            }
        }
    }

    pub(super) fn feed(&mut self, name: &str, word: impl Into<String>) {
        self.feeds.push(Feed::Named {
            name: name.into(),
            ty: "",
            word: word.into(),
        });
    }

    /// Takes the next channel, and gives the word for it. Without a stand-in it gets one of the usual pictures.
    /// The first call must find `stand_ins` empty.
    pub(super) fn add_channel(&mut self, stand_in: Option<&'static str>) -> String {
        let stand_ins = &mut self.hosting.stand_ins;
        let number = stand_ins.len();
        let unused = PICTURES.into_iter().find(|each| !stand_ins.contains(each));
        stand_ins.push(stand_in.or(unused).unwrap_or(PICTURES[number % 4]));
        format!("channel {number}")
    }

    /// The place of a character of the main source.
    pub(super) fn span_at(&self, text: &str, offset: usize) -> Span {
        let start = text.floor_char_boundary(offset);
        Span::new(self.main_source, start..text.ceil_char_boundary(start + 1))
    }

    /// Overwrites what the prelude takes the place of with spaces, so that every offset stays.
    pub fn blank_replaced_lines(&self, text: &mut String) {
        if self.prelude.is_empty() {
            return;
        }
        let mut kept = String::with_capacity(text.len());
        for line in text.split_inclusive(['\n', '\r']) {
            // A comment may go on to the next line, so it stays.
            let length = line.find(['/', '\n', '\r']).unwrap_or(line.len());
            let code = line[..length].trim_start_matches('\u{feff}').trim_start();
            let directive = code.strip_prefix('#').unwrap_or_default().trim_start();
            if directive.starts_with("version") || (self.replaces_line)(code) {
                kept.push_str(&" ".repeat(length));
                kept.push_str(&line[length..]);
            } else {
                kept.push_str(line);
            }
        }
        *text = kept;
    }

    /// Adds the host's own account of a name. One of the user's may only share its spelling, as a local `uv` does.
    pub fn explain(&self, meaning: &mut Meaning, sources: &Sources) {
        let is_meant = match meaning.definition.file.map(|file| &sources[file]) {
            None => meaning.kind == "variable",
            Some(file) if file.name.starts_with(self.convention.label) => {
                // The user cannot open the host's own files.
                meaning.definition = Span::NOWHERE;
                true
            }
            Some(file) => {
                let line = file.line(meaning.definition.start);
                self.interface.contains(&(meaning.name.clone(), line))
            }
        };
        if is_meant && let Some(help) = self.convention.help_for(&meaning.name) {
            meaning.help = Some(help);
        }
    }

    /// Notes which of the host's names the source declares for the host to fill or to call.
    pub fn note_interface(&mut self, code: &Code) {
        // HLSL's uniforms have no keyword, so there the first use of a name is taken for its declaration.
        let is_hlsl = self.convention.lang == Language::Hlsl;
        for known in self.convention.names {
            let mut globals = code.globals.iter().filter(|each| each.is_interface());
            let global = globals.find(|each| each.name == known.name);
            let token = match global {
                Some(global) => Some(&global.name),
                None if is_hlsl => code.tokens.iter().find(|&&token| token == known.name),
                None => None,
            };
            if let Some(line) = token.and_then(|token| code.line_of(token)) {
                self.interface.push((known.name.into(), line));
            }
        }
    }

    pub fn mark_feeds(&self, bindings: &mut [Binding]) {
        for feed in &self.feeds {
            feed.mark(bindings);
        }
    }
}
