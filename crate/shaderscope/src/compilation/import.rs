//! Reads the languages that do not go through our own front end: IR text, SPIR-V and WGSL.

use super::Compilation;
use crate::request::Request;
use crate::{Language, pasted};
use shaderscope_ir::{self as ir, Diagnostic, FileId, Module, Span, limits};
use shaderscope_spirv::{import_text, import_words, words_of};

impl Compilation {
    pub(super) fn import(&mut self, request: &mut Request) -> Result<Module, Diagnostic> {
        request.sources.iter_mut().for_each(|source| pasted::blank_odd_spaces(&mut source.text));
        let main = self.take_sources(request)[self.own_sources - 1];
        if self.sources[main].text.len() > limits::SOURCE_BYTES {
            let message = format!("the source is over the limit of {} MiB", limits::SOURCE_BYTES >> 20);
            return Err(Diagnostic::error(Span::NOWHERE, message));
        }
        match (self.lang, &request.binary) {
            (Language::Ir, _) => self.read_ir(main),
            (Language::Wgsl, _) => self.read_wgsl(main),
            (_, Some(bytes)) => import_words(&words_of(bytes)?, &mut self.sources),
            (_, None) => import_text(main, &mut self.sources),
        }
    }

    #[cfg(feature = "translate")]
    fn read_wgsl(&mut self, file: FileId) -> Result<Module, Diagnostic> {
        let words = crate::translate::wgsl_to_spirv(&self.sources[file].text, file).map_err(|error| *error)?;
        import_words(&words, &mut self.sources)
    }

    #[cfg(not(feature = "translate"))]
    fn read_wgsl(&mut self, _: FileId) -> Result<Module, Diagnostic> {
        Err(Diagnostic::error(Span::NOWHERE, "WGSL needs the `translate` feature"))
    }

    fn read_ir(&self, file: FileId) -> Result<Module, Diagnostic> {
        let module = ir::text::parse(&self.sources, file)?;
        ir::validate(&module).map_err(|invalid| invalid.diagnostic())?;
        Ok(module)
    }
}
