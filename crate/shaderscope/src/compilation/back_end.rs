//! From legal IR to SPIR-V, and on to WGSL.

use super::{Compilation, Goal, Stopped, opening_comment};
use crate::{Language, Options, Target};
use shaderscope_ir::{Diagnostic, Module, Span, leave_to_full_module, limits};
use shaderscope_opt::PLAIN_FUNCTION_NAME;
use shaderscope_spirv::{EmitOptions, Emitted, Flavor, emit};
use shaderscope_translate::{Place, Refusal, to_wgsl};

impl Compilation {
    pub(super) fn write(
        &mut self,
        module: &Module,
        options: &Options,
        goal: Goal,
    ) -> Result<(), Stopped> {
        let flavor = if options.target == Target::Vulkan {
            Flavor::Vulkan
        } else {
            Flavor::Naga
        };
        let emitted = emit(
            module,
            EmitOptions {
                flavor,
                sources: Some(&self.sources),
            },
        );
        let emitted = self.or_stop(emitted)?;
        if goal == Goal::Wgsl && flavor == Flavor::Naga {
            let wgsl = to_wgsl(&emitted.words, self.wgsl_interface())
                .map_err(|refusal| locate(refusal, module, &emitted));
            let mut wgsl = self.or_stop(wgsl)?;
            if cfg!(all(debug_assertions, feature = "complete")) {
                self.or_stop(read_back(&wgsl.text, Language::Wgsl))?;
            }
            let comment = self.opening_comment();
            wgsl.text = if options.plain_function {
                leave_to_full_module();
                function_first(&wgsl.text, &comment)
            } else {
                comment + &wgsl.text
            };
            self.wgsl = Some(wgsl);
        }
        self.spirv = Some(emitted);
        Ok(())
    }

    /// The shader in another language, given that the goal was SPIR-V for WebGPU. A refusal joins the diagnostics.
    #[cfg(feature = "translate")]
    pub fn translate(
        &mut self,
        language: crate::ShadingLanguage,
        stage: Option<crate::Stage>,
    ) -> Option<String> {
        let emitted = self.spirv.as_ref()?;
        let module = self.module.as_ref()?;
        let text = crate::translate::to_language(&emitted.words, language, stage);
        let text = text.map_err(|refusal| locate(refusal, module, emitted));
        let text = self.or_stop(text).ok()?;
        if cfg!(debug_assertions) && language == crate::ShadingLanguage::Glsl {
            self.or_stop(read_back(&text, Language::Glsl)).ok()?;
        }
        Some(text)
    }

    pub(super) fn opening_comment(&self) -> String {
        let has_comments = matches!(
            self.lang,
            Language::Shadertoy | Language::Glsl | Language::Sksl | Language::Wgsl | Language::Hlsl
        );
        if !has_comments {
            return String::new();
        }
        let own = self.sources.iter().take(self.own_sources);
        own.map(|(_, file)| opening_comment::as_wgsl(&file.text))
            .collect()
    }
}

/// Finds the source of what the translation refused. Where naga does not say, the entry point stands for it.
fn locate(refusal: Refusal, module: &Module, emitted: &Emitted) -> Diagnostic {
    leave_to_full_module();
    let inst = match refusal.place {
        Place::Unknown => None,
        Place::Word(word) => emitted.origin(word).and_then(|origin| origin.inst),
        Place::Binding(group, number) => {
            let is_there =
                |&global: &_| shaderscope_opt::binding_of(module, global) == Some((group, number));
            module
                .global_variables()
                .find(is_there)
                .and_then(|global| module.producer(global))
        }
    };
    let span = match (inst, module.entry_points.first()) {
        (Some(inst), _) => module[inst].location.span,
        (None, Some(entry)) => module[entry.function].location.span,
        (None, None) => Span::NOWHERE,
    };
    let mut diagnostic = Diagnostic::error(span, refusal.message);
    diagnostic.notes.extend(refusal.note);
    diagnostic
}

/// Debug builds check the WGSL and the GLSL with our own front ends. naga's module is changed after
/// it is validated, and its text after it is written, so only the text can be trusted.
fn read_back(text: &str, lang: Language) -> Result<(), Diagnostic> {
    use crate::request::{Request, Source};
    if text.contains("GL_EXT_texture_shadow_lod") || text.len() > limits::SOURCE_BYTES {
        // The front end lacks that extension, and reads no source that long.
        return Ok(());
    }
    let options = Options {
        lang: Some(lang),
        ..Options::default()
    };
    let sources = vec![Source {
        name: "translation".into(),
        text: text.into(),
    }];
    let read = Compilation::new(
        Request {
            sources,
            options,
            ..Request::default()
        },
        Goal::Checked,
        Default::default(),
    );
    match read.problems.iter().find(|problem| problem.is_error()) {
        Some(error) => {
            let message = format!(
                "internal error: the {lang:?} that Shaderscope wrote is not valid: {}",
                error.message
            );
            Err(Diagnostic::error(Span::NOWHERE, message))
        }
        None => Ok(()),
    }
}

/// three.js reads the signature from the very start of the text. In WGSL the order of declarations is free.
fn function_first(wgsl: &str, comment: &str) -> String {
    let start = wgsl
        .rfind(&format!("fn {PLAIN_FUNCTION_NAME}"))
        .unwrap_or(0);
    let (helpers, function) = wgsl.split_at(start);
    let text = format!("{}\n\n{comment}{helpers}", function.trim_end());
    format!("{}\n", text.trim_end())
}
