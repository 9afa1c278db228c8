//! From a request's sources, in whatever language, to IR.

use super::{Compilation, Goal, Host, Stopped};
use crate::request::{Request, Source};
use crate::{Language, detect, pasted};
use shaderscope_ir::{Diagnostic, FileId, Module, Span};

impl Compilation {
    pub(super) fn read(
        &mut self,
        request: &mut Request,
        goal: Goal,
        host: Host,
    ) -> Result<Module, Stopped> {
        for source in &mut request.sources {
            pasted::blank_fence(&mut source.text);
        }
        let mut texts: Vec<&str> = request.sources.iter().map(|source| &*source.text).collect();
        // A source may leave its entry point, and so every clue to its language, to a file that it includes.
        let says = |word: &str| texts.iter().any(|text| text.contains(word));
        if says("#include") && !says("main") {
            texts.extend(request.files.iter().map(|file| &*file.text));
        }
        let name = request.sources.last().map_or("", |source| &source.name);
        self.lang = match request.options.lang {
            Some(lang) => lang,
            None if request.binary.is_some() => Language::Spirv,
            None => detect::language(name, request.options.stage, &texts),
        };
        self.stage = request
            .options
            .stage
            .or_else(|| detect::stage_from_name(name));
        if self.lang == Language::Glsl {
            self.stage.get_or_insert_with(|| detect::glsl_stage(&texts));
        }
        if request.sources.is_empty() {
            return self.or_stop(Err(Diagnostic::error(Span::NOWHERE, "there is no source")));
        }
        self.choose_host(request, goal, host)?;
        if matches!(
            self.lang,
            Language::Shadertoy | Language::Glsl | Language::Sksl
        ) {
            let files = self.take_sources(request);
            return self.lower_in_host(&files, request, goal, host);
        }
        #[cfg(feature = "complete")]
        if self.lang == Language::Hlsl {
            let files = self.take_sources(request);
            return self.lower_hlsl(&files, request, goal, host);
        }
        if self.lang == Language::Wgsl && cfg!(feature = "complete") {
            for source in &mut request.sources {
                pasted::blank_odd_spaces(&mut source.text);
            }
            let files = self.take_sources(request);
            return self.lower_wgsl(&files, request, goal);
        }
        let module = self.import(request);
        self.or_stop(module)
    }

    pub(super) fn take_sources(&mut self, request: &mut Request) -> Vec<FileId> {
        self.own_sources = request.sources.len();
        request.sources.append(&mut request.files);
        self.shown_sources = request.sources.len();
        for Source { name, text } in request.sources.drain(..) {
            self.sources.add(name, text);
        }
        self.find_live_number(request);
        self.own_files()
    }

    #[cfg(not(feature = "complete"))]
    fn import(&mut self, _: &mut Request) -> Result<Module, Diagnostic> {
        Err(Diagnostic::error(
            Span::NOWHERE,
            "this language needs the `complete` feature",
        ))
    }
}
