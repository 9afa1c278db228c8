//! The editor's question: what names mean at a place in the source.

use super::Compilation;
use crate::diagnostic::Locator;
use crate::report::Meaning;
use shaderscope_ir::FileId;
use shaderscope_tree::assist::{self, Question};

impl Compilation {
    /// The names that can start at `offset` (in UTF-16 units) of the source called `file`, or just `only`.
    /// There are none in a language that is not read by our own front end.
    pub fn meanings(&mut self, file: &str, offset: usize, only: Option<&str>) -> Vec<Meaning> {
        let source = self.sources.iter().find(|(_, source)| source.name == file);
        let Some((file, source)) = source else {
            return Vec::new();
        };
        let mut units = 0;
        let before = source.text.chars().take_while(|character| {
            units += character.len_utf16();
            units <= offset
        });
        let bytes: usize = before.map(char::len_utf8).sum();

        let found = self.meanings_at(file, bytes as u32, only);
        let mut locator = Locator::new(&self.sources);
        let located = |meaning: assist::Meaning| Meaning {
            name: meaning.name,
            kind: meaning.kind,
            signatures: meaning.signatures,
            help: meaning.help,
            definition: locator.location(meaning.definition),
        };
        found.into_iter().map(located).collect()
    }

    /// As [`Self::meanings`], with places in bytes.
    pub fn meanings_at(
        &mut self,
        file: FileId,
        offset: u32,
        only: Option<&str>,
    ) -> Vec<assist::Meaning> {
        let question = Question {
            sources: &self.sources,
            file,
            offset,
            only,
        };
        let mut meanings = match (&mut self.analysis, &mut self.wgsl_analysis) {
            (Some(glsl), _) => glsl.meanings(question),
            (_, Some(wgsl)) if cfg!(feature = "complete") => wgsl.meanings(question),
            #[cfg(feature = "complete")]
            _ if self.hlsl_analysis.is_some() => {
                let analysis = self.hlsl_analysis.iter_mut();
                analysis.flat_map(|hlsl| hlsl.meanings(question)).collect()
            }
            _ => Vec::new(),
        };
        if let Some(adapted) = self.adapted() {
            for meaning in &mut meanings {
                adapted.explain(meaning, &self.sources);
            }
        }
        meanings
    }
}
