//! Describes source files, and the lines and columns in them.

use super::{Debug, Describer};
use crate::emit::{Id, Words};
use rspirv::spirv;
use shaderscope_ir::{DebugFormat, FileId, LineColumn, Span};

/// The most text that is sure to fit in one `OpString`.
const STRING_BYTES: usize = 4 * 0xFFF0;

impl Describer<'_, '_> {
    /// Leaves out a span in an imported module's assembly text, which is not source code.
    pub fn source_span(&self, span: Span) -> Span {
        if span.file == self.emitter.module.header.assembly {
            Span::NOWHERE
        } else {
            span
        }
    }

    fn position(&self, file: Option<FileId>, offset: u32) -> LineColumn {
        file.map_or(LineColumn { line: 0, column: 0 }, |file| {
            self.state.sources[file].line_column(offset)
        })
    }

    /// The operands for the source, line and column at which a span starts.
    pub fn place(&mut self, span: Span) -> [u32; 3] {
        let span = self.source_span(span);
        let start = self.position(span.file, span.start);
        [
            self.source(span.file),
            self.number(start.line),
            self.number(start.column),
        ]
    }

    /// The `DebugSource` of a file. A long text is cut into several strings.
    pub fn source(&mut self, file: Option<FileId>) -> Id {
        if let Some(&id) = self.state.files.get(&file) {
            return id;
        }
        let source = file.map(|file| &self.state.sources[file]);
        // For a file that it knows only by name, the importer makes up blank lines. Those are not
        // written.
        let mut rest = match source {
            Some(source) if !source.text.trim().is_empty() => &*source.text,
            _ => "",
        };
        let mut pieces = Vec::new();
        while !rest.is_empty() && !rest.contains('\0') {
            let end = (0..=STRING_BYTES.min(rest.len()))
                .rfind(|&end| rest.is_char_boundary(end))
                .unwrap_or(rest.len());
            pieces.push(self.emitter.new_string(&rest[..end]));
            rest = &rest[end..];
        }
        // OpenCL's set has no `DebugSourceContinued`, so there a long text is left out.
        let fits = source.is_some_and(|source| source.text.len() <= STRING_BYTES);
        if self.is_opencl() && !fits {
            pieces.clear();
        }
        let name = self.text(source.map_or("", |source| &source.name));
        let id = match pieces.first() {
            Some(&first) => self.declare(Debug::DebugSource, &[name, first]),
            None => self.declare(Debug::DebugSource, &[name]),
        };
        for &piece in pieces.iter().skip(1) {
            self.declare_distinct(Debug::DebugSourceContinued, &[piece]);
        }
        self.state.files.insert(file, id);
        id
    }

    /// Writes `DebugLine` or `OpLine`, unless the same holds already.
    pub fn enter_line(&mut self, span: Span) {
        let span = self.source_span(span);
        let is_extended = self.state.format == DebugFormat::Shader;
        let line = span.file.map(|file| {
            let start = self.position(span.file, span.start);
            let end = self.position(span.file, span.end);
            if !is_extended {
                return Words::from_slice(&[
                    self.text(&self.state.sources[file].name),
                    start.line,
                    start.column,
                ]);
            }
            let numbers =
                [start.line, end.line, start.column, end.column].map(|number| self.number(number));
            [self.source(span.file)]
                .into_iter()
                .chain(numbers)
                .collect()
        });
        match (&line, is_extended) {
            _ if line == self.state.line => {}
            (Some(operands), true) => self.in_body(Debug::DebugLine, operands),
            (None, true) => self.in_body(Debug::DebugNoLine, &[]),
            (Some(operands), false) => self.emitter.body.code.push(spirv::Op::Line, operands),
            (None, false) => self.emitter.body.code.push(spirv::Op::NoLine, &[]),
        }
        self.state.line = line;
    }
}
