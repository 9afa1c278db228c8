//! From a request's sources, in whatever language, to IR.

use super::{Compilation, Goal, Host, Stopped};
use crate::request::{Request, Source};
use crate::{Language, detect};
use shaderscope_ir::{self as ir, Diagnostic, FileId, Module, Span, limits};
use shaderscope_spirv::{import_text, import_words, words_of};

impl Compilation {
    pub(super) fn read(&mut self, request: &mut Request, goal: Goal, host: Host) -> Result<Module, Stopped> {
        request.sources.iter_mut().for_each(|source| detect::blank_fence(&mut source.text));
        let texts: Vec<&str> = request.sources.iter().map(|source| &*source.text).collect();
        let name = request.sources.last().map_or("", |source| &source.name);
        self.lang = match request.options.lang {
            Some(lang) => lang,
            None if request.binary.is_some() => Language::Spirv,
            None => detect::language(name, request.options.stage, &texts),
        };
        self.stage = request.options.stage.or_else(|| detect::stage_from_name(name));
        if self.lang == Language::Glsl {
            self.stage.get_or_insert_with(|| detect::glsl_stage(&texts));
        }

        let add = |Source { name, text }| self.sources.add(name, text);
        let files: Vec<FileId> = std::mem::take(&mut request.sources).into_iter().map(add).collect();
        self.own_sources = files.len();
        let main = self.or_stop(files.last().copied().ok_or_else(|| unlocated("there is no source".into())))?;
        let module = match self.lang {
            Language::Ir => self.read_ir(main),
            Language::Spirv => match &request.binary {
                Some(bytes) => self.read_binary(bytes),
                None => self.check_size(main).and_then(|()| import_text(main, &mut self.sources)),
            },
            Language::Wgsl => self.read_wgsl(main),
            Language::Shadertoy | Language::Glsl | Language::Sksl => return self.lower(&files, request, goal, host),
        };
        self.or_stop(module)
    }

    fn check_size(&self, file: FileId) -> Result<(), Diagnostic> {
        if self.sources[file].text.len() > limits::SOURCE_BYTES {
            return Err(unlocated(format!("the source is over the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
        }
        Ok(())
    }

    fn read_binary(&mut self, bytes: &[u8]) -> Result<Module, Diagnostic> {
        import_words(&words_of(bytes)?, &mut self.sources)
    }

    #[cfg(feature = "translate")]
    fn read_wgsl(&mut self, file: FileId) -> Result<Module, Diagnostic> {
        self.check_size(file)?;
        let bytes = crate::translate::wgsl_to_spirv(&self.sources[file].text, file).map_err(|error| *error)?;
        self.read_binary(&bytes)
    }

    #[cfg(not(feature = "translate"))]
    fn read_wgsl(&mut self, _: FileId) -> Result<Module, Diagnostic> {
        Err(unlocated("WGSL needs the `translate` feature".into()))
    }

    fn read_ir(&self, file: FileId) -> Result<Module, Diagnostic> {
        self.check_size(file)?;
        let module = ir::text::parse(&self.sources, file)?;
        ir::validate(&module).map_err(|invalid| invalid.diagnostic())?;
        Ok(module)
    }
}

fn unlocated(message: String) -> Diagnostic {
    Diagnostic::error(Span::NOWHERE, message)
}
