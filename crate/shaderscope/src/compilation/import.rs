//! Reads the languages that do not go through the typed tree: IR text and SPIR-V.

use super::Compilation;
use crate::request::Request;
use crate::{Language, Target, pasted};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{self as ir, Detail, Diagnostic, FileId, Module, Span, limits};
use shaderscope_spirv::{import_text, import_words, words_of};

impl Compilation {
    pub(super) fn import(&mut self, request: &mut Request) -> Result<Module, Diagnostic> {
        for source in &mut request.sources {
            pasted::blank_odd_spaces(&mut source.text);
        }
        let main = self.take_sources(request)[self.own_sources - 1];
        if self.sources[main].text.len() > limits::SOURCE_BYTES {
            let message = format!(
                "the source is over the limit of {} MiB",
                limits::SOURCE_BYTES >> 20
            );
            return Err(Diagnostic::error(Span::NOWHERE, message));
        }
        let mut module = match (self.lang, &request.binary) {
            (Language::Ir, _) => return self.read_ir(main),
            (_, Some(bytes)) => import_words(&words_of(bytes)?, &mut self.sources)?,
            (_, None) => import_text(main, &mut self.sources)?,
        };
        if request.options.target == Target::WebGpu {
            zero_variables(&mut module);
        }
        Ok(module)
    }

    fn read_ir(&self, file: FileId) -> Result<Module, Diagnostic> {
        let module = ir::text::parse(&self.sources, file)?;
        ir::validate(&module).map_err(|invalid| invalid.diagnostic())?;
        Ok(module)
    }
}

/// WGSL starts each variable at zero. The optimizer must know that, or its picture would not be that of `-O0`.
fn zero_variables(module: &mut Module) {
    for inst in module.insts.ids() {
        let class = module[inst]
            .result()
            .and_then(|pointer| module.storage_class(pointer));
        let is_unset = module[inst].operands.is_empty()
            && matches!(class, Some(StorageClass::Function | StorageClass::Private));
        if let Detail::Variable { zeroed, .. } = &mut module[inst].detail {
            *zeroed |= is_unset;
        }
    }
}
