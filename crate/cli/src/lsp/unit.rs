//! One compile of a shader with all that it includes, and places in it as the protocol counts them:
//! by lines from 0, and by UTF-16 units within a line.

use super::files::Files;
use gen_lsp_types as lsp;
use shaderscope::internal::ir::{FileId, SourceFile, Sources, Span};
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{Language, Target};

pub struct Unit {
    pub compilation: Compilation,
    /// The compiler's sources as the editor has them. The compiler blanks some characters, which
    /// keeps their bytes in place but not their columns.
    texts: Sources,
    uris: Vec<Option<lsp::Uri>>,
}

impl Unit {
    pub fn new(files: &Files, root: &str, goal: Goal) -> Result<Self, String> {
        let source = |name: &str| -> Result<Source, String> {
            let (name, text) = (name.into(), files.text(name)?);
            Ok(Source { name, text })
        };
        let mut request = Request {
            sources: vec![source(root)?],
            options: files.options(root),
            ..Request::default()
        };
        request.options.target = Target::Vulkan;
        // Only the files that are in view get their lines' costs.
        if goal > Goal::Checked {
            for name in files.open_names() {
                if name != root && files.root_of(&name) == root {
                    request.files.push(source(&name)?);
                }
            }
        }
        let host = Host {
            include: Some(&|path, from| files.include(path, from)),
            // With a clock, a compilation keeps what the editor's questions need.
            clock: Some(|| 0.0),
        };
        let compilation = Compilation::new(request, goal, host);
        let mut texts = Sources::default();
        let mut uris = Vec::new();
        for (_, file) in compilation.sources().iter() {
            let uri = files.uri_of(&file.name);
            match uri {
                Some(_) => texts.add(&file.name, files.text(&file.name)?),
                None => texts.add(&file.name, file.text.clone()),
            };
            uris.push(uri);
        }
        Ok(Self {
            compilation,
            texts,
            uris,
        })
    }

    pub fn file(&self, name: &str) -> Option<FileId> {
        let (file, _) = self.texts.iter().find(|(_, file)| file.name == name)?;
        Some(file)
    }

    pub fn source(&self, file: FileId) -> &SourceFile {
        &self.texts[file]
    }

    /// The language's name after the fence of a block of code.
    pub fn fence(&self) -> &'static str {
        match self.compilation.lang() {
            Language::Wgsl => "wgsl",
            Language::Hlsl => "hlsl",
            _ => "glsl",
        }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, file: FileId, position: lsp::Position) -> usize {
        let source = &self.texts[file];
        let Some(&start) = source.line_starts().get(position.line as usize) else {
            return source.text.len();
        };
        let mut offset = start as usize;
        let mut units = 0;
        for character in source.text[offset..].chars() {
            units += character.len_utf16() as u32;
            if units > position.character || matches!(character, '\n' | '\r') {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }

    pub fn position(&self, file: FileId, offset: u32) -> lsp::Position {
        let source = &self.texts[file];
        let line = source.line(offset) - 1;
        let start = source.line_starts()[line as usize] as usize;
        let end = source.text.floor_char_boundary(offset as usize);
        let character = source.text[start..end].encode_utf16().count() as u32;
        lsp::Position { line, character }
    }

    /// What is nowhere is put at the start.
    pub fn range(&self, span: Span) -> lsp::Range {
        span.file
            .map_or_else(lsp::Range::default, |file| lsp::Range {
                start: self.position(file, span.start),
                end: self.position(file, span.end),
            })
    }

    pub fn location(&self, span: Span) -> Option<lsp::Location> {
        use shaderscope::internal::ir::Id;
        let uri = self.uris[span.file?.index()].clone()?;
        let range = self.range(span);
        Some(lsp::Location { uri, range })
    }

    /// The word that a position is in or at the end of. It is empty where there is none.
    pub fn word_at(&self, file: FileId, position: lsp::Position) -> (Span, String) {
        let text = &self.texts[file].text;
        let (before, after) = text.split_at(self.offset(file, position));
        let start = before.trim_end_matches(is_letter).len();
        let end = text.len() - after.trim_start_matches(is_letter).len();
        (Span::new(file, start..end), text[start..end].into())
    }
}

pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
