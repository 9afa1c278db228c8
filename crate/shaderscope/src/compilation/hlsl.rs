//! Drives our own front end for HLSL.

use super::{Compilation, Goal, Host, Stopped};
use crate::request::{Request, Source};
use crate::{HlslVersion, Reflection, Stage, Target};
use shaderscope_hlsl::{Included, Options, analyze};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Module, Span};

const STAGES: [(Stage, ExecutionModel); 6] = [
    (Stage::Vertex, ExecutionModel::Vertex),
    (Stage::Fragment, ExecutionModel::Fragment),
    (Stage::Compute, ExecutionModel::GLCompute),
    (Stage::Geometry, ExecutionModel::Geometry),
    (Stage::TessControl, ExecutionModel::TessellationControl),
    (Stage::TessEval, ExecutionModel::TessellationEvaluation),
];

impl Compilation {
    pub(super) fn lower_hlsl(
        &mut self,
        files: &[FileId],
        request: &Request,
        goal: Goal,
        host: Host,
    ) -> Result<Module, Stopped> {
        let stage = STAGES
            .iter()
            .find(|row| Some(row.0) == self.stage)
            .map(|row| row.1);
        if stage.is_none() && self.stage.is_some() {
            return self.or_stop(Err(Diagnostic::error(
                Span::NOWHERE,
                "that kind of program is SkSL's, and HLSL has none",
            )));
        }
        let include = host.include.map(|include| {
            move |path: &str, from: &str| {
                include(path, from).map(|Source { name, text }| Included { name, text })
            }
        });
        let given = &request.options;
        let options = Options {
            entry: given.entry.as_deref(),
            stage,
            is_2018: given.hlsl_version == HlslVersion::V2018,
            has_native_16bit: given.native_16bit,
            is_for_webgpu: given.target == Target::WebGpu && goal > Goal::Checked,
            defines: given.defines.clone().into_iter().collect(),
            include: include.as_ref().map(|include| include as _),
        };
        let analysis = analyze(&mut self.sources, files, &options);
        self.problems.extend_from_slice(&analysis.diagnostics);
        let entry = analysis.entry.clone();
        let lowered = analysis.lower();
        self.hlsl_analysis = Some(analysis);
        let model = entry.as_ref().map(|(_, model)| *model);
        self.stage = STAGES
            .iter()
            .find(|row| Some(row.1) == model)
            .map(|row| row.0);
        self.stop_on_error()?;
        if goal == Goal::Checked && entry.is_none() {
            return Ok(Module::default());
        }
        let mut module = self.or_stop(lowered)?;
        // A Vulkan program asks for the entry point by the name that DXC would give it.
        if let Some((name, _)) = entry.filter(|_| given.target == Target::Vulkan) {
            module.entry_points[0].name = module.names.intern(&name);
        }
        Ok(module)
    }

    pub(super) fn add_registers(&self, reflection: &mut Reflection) {
        let Some(analysis) = &self.hlsl_analysis else {
            return;
        };
        for binding in &mut reflection.bindings {
            // For WebGPU an array of resources has become `name[0]`, `name[1]` and so on.
            let (name, index) = match binding
                .name
                .strip_suffix(']')
                .and_then(|rest| rest.rsplit_once('['))
            {
                Some((name, index)) => (name, index.parse().unwrap_or(0)),
                None => (&*binding.name, 0),
            };
            let named = analysis
                .registers
                .iter()
                .filter(|register| register.resource == name);
            if let Some(register) = named.min_by_key(|register| register.binding != binding.binding)
            {
                binding.register = Some(format!(
                    "{}{}",
                    register.class,
                    register.number.saturating_add(index)
                ));
                binding.space = Some(register.space);
            }
        }
    }
}
