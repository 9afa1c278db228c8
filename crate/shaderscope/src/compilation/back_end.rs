//! From legal IR to SPIR-V, and on to WGSL.

use super::{Compilation, Goal, Stopped, opening_comment};
use crate::{Language, Options, Target, translate};
use shaderscope_ir::{Diagnostic, Module, Span};
use shaderscope_opt::PLAIN_FUNCTION_NAME;
use shaderscope_spirv::{EmitOptions, Flavor, emit};

impl Compilation {
    pub(super) fn write(&mut self, module: &Module, options: &Options, goal: Goal) -> Result<(), Stopped> {
        let flavor = if options.target == Target::Vulkan { Flavor::Vulkan } else { Flavor::Naga };
        let emitted = emit(module, EmitOptions { flavor, sources: Some(&self.sources) });
        let emitted = self.or_stop(emitted)?;
        if goal == Goal::Wgsl && flavor == Flavor::Naga {
            let wgsl = translate::to_wgsl(&emitted.words).map_err(|(message, word)| {
                let inst = word.and_then(|word| emitted.origin(word)?.inst);
                Diagnostic::error(inst.map_or(Span::NOWHERE, |inst| module[inst].location.span), message)
            });
            self.lacks_feature = wgsl.is_err() && !cfg!(feature = "complete");
            let (wgsl, comment) = (self.or_stop(wgsl)?, self.opening_comment());
            self.wgsl = Some(if options.plain_function { function_first(&wgsl, &comment) } else { comment + &wgsl });
        }
        self.spirv = Some(emitted);
        Ok(())
    }

    fn opening_comment(&self) -> String {
        let has_comments = matches!(self.lang, Language::Shadertoy | Language::Glsl | Language::Sksl | Language::Wgsl);
        let own = self.sources.iter().take(self.own_sources).filter(|_| has_comments);
        own.map(|(_, file)| opening_comment::as_wgsl(&file.text)).collect()
    }
}

/// three.js reads the signature from the very start of the text. In WGSL the order of declarations is free.
fn function_first(wgsl: &str, comment: &str) -> String {
    let start = wgsl.rfind(&format!("fn {PLAIN_FUNCTION_NAME}")).unwrap_or(0);
    let (helpers, function) = wgsl.split_at(start);
    format!("{}\n", format!("{}\n\n{comment}{helpers}", function.trim_end()).trim_end())
}
