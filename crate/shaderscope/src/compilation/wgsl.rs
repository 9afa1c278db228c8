//! Drives our own front end for WGSL.

use super::{Compilation, Goal, Stopped};
use crate::Target;
use crate::request::Request;
use shaderscope_ir::{FileId, Module};
use shaderscope_wgsl::{Analysis, Consumer, Interface, Setting, analyze_in};

impl Compilation {
    /// What the front end made of a WGSL source. The test of the feature lets a build without it drop
    /// all the code that would use the answer.
    pub(super) fn wgsl_analysis(&self) -> Option<&Analysis> {
        self.wgsl_analysis
            .as_ref()
            .filter(|_| cfg!(feature = "complete"))
    }

    pub(super) fn wgsl_interface(&self) -> Option<&Interface> {
        Some(&self.wgsl_analysis()?.interface)
    }

    pub(super) fn wgsl_setting(&self, consumer: Consumer) -> Setting<'_> {
        Setting {
            consumer,
            preprocessed: self.hosted_code.as_ref().map(|code| code as _),
            overrides: &self.overrides,
        }
    }

    pub(super) fn lower_wgsl(
        &mut self,
        files: &[FileId],
        request: &Request,
        goal: Goal,
    ) -> Result<Module, Stopped> {
        let consumer = match request.options.target {
            _ if goal == Goal::Optimized => Consumer::Interpreter,
            Target::Vulkan if goal > Goal::Checked => Consumer::Vulkan,
            _ if goal == Goal::Spirv => Consumer::OtherLanguage,
            _ => Consumer::WebGpu,
        };
        self.overrides = request.overrides.clone();
        self.preprocess_for_host(files, request);
        self.stop_on_error()?;
        let mut analysis = analyze_in(&self.sources, files, &self.wgsl_setting(consumer));
        self.problems.extend_from_slice(&analysis.diagnostics);
        if !self.failed() {
            self.feed_live_number(analysis.tree_mut(), request)?;
        }
        let analysis = self.wgsl_analysis.insert(analysis);
        if goal == Goal::Checked || analysis.diagnostics.iter().any(|each| each.is_error()) {
            self.stop_on_error()?;
            return Ok(Module::default());
        }
        let module = analysis.lower();
        self.or_stop(module)
    }
}
