//! Drives our own front end for HLSL.

use super::{Compilation, Goal, Host, Stopped};
use crate::report::EntryChoice;
use crate::request::{Request, Source};
use crate::{Binding, HlslVersion, Stage, Target};
use shaderscope_hlsl::{Included, Options, analyze};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Module, Span, sort_by_ranks};

const STAGES: [(Stage, ExecutionModel); 6] = [
    (Stage::Vertex, ExecutionModel::Vertex),
    (Stage::Fragment, ExecutionModel::Fragment),
    (Stage::Compute, ExecutionModel::GLCompute),
    (Stage::Geometry, ExecutionModel::Geometry),
    (Stage::TessControl, ExecutionModel::TessellationControl),
    (Stage::TessEval, ExecutionModel::TessellationEvaluation),
];

fn model_of(stage: Stage) -> Option<ExecutionModel> {
    Some(STAGES.iter().find(|row| row.0 == stage)?.1)
}

fn stage_of(model: ExecutionModel) -> Option<Stage> {
    Some(STAGES.iter().find(|row| row.1 == model)?.0)
}

impl Compilation {
    /// The front end's options. Those files that have been included once are found again.
    pub(super) fn hlsl_options<'a>(&self, request: &'a Request) -> Options<'a> {
        let given = &request.options;
        Options {
            entry: given.entry.as_deref(),
            stage: self.stage.and_then(model_of),
            is_2018: given.hlsl_version == HlslVersion::V2018,
            has_native_16bit: given.native_16bit,
            is_for_webgpu: given.target == Target::WebGpu,
            defines: given.defines.clone().into_iter().collect(),
            include: None,
        }
    }

    /// The functions that could be the entry point.
    pub(super) fn entry_choices(&self) -> Vec<EntryChoice> {
        let mut choices = Vec::new();
        for (name, model) in self
            .hlsl_analysis
            .iter()
            .flat_map(|analysis| &analysis.entry_points)
        {
            if let Some(stage) = stage_of(*model) {
                choices.push(EntryChoice {
                    name: name.clone(),
                    stage,
                });
            }
        }
        choices
    }

    pub(super) fn lower_hlsl(
        &mut self,
        files: &[FileId],
        request: &Request,
        goal: Goal,
        host: Host,
    ) -> Result<Module, Stopped> {
        if self.stage.is_some() && self.stage.and_then(model_of).is_none() {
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
            is_for_webgpu: given.target == Target::WebGpu && goal > Goal::Checked,
            include: include.as_ref().map(|include| include as _),
            ..self.hlsl_options(request)
        };
        let mut analysis = analyze(&mut self.sources, files, &options);
        self.problems.extend_from_slice(&analysis.diagnostics);
        if !self.failed() {
            self.feed_live_number(analysis.tree_mut(), request)?;
        }
        let entry = analysis.entry.clone();
        let lowered = analysis.lower();
        self.hlsl_analysis = Some(analysis);
        self.stage = entry.as_ref().and_then(|&(_, model)| stage_of(model));
        self.stop_on_error()?;
        if goal == Goal::Checked && entry.is_none() {
            return Ok(Module::default());
        }
        let mut module = self.or_stop(lowered)?;
        self.problems
            .extend(shaderscope_lint::diagnose(&module, false));
        sort_by_ranks(&mut self.problems, |problem| problem.span.ranks());
        // A Vulkan program asks for the entry point by the name that DXC would give it.
        if let Some((name, _)) = entry.filter(|_| given.target == Target::Vulkan) {
            module.entry_points[0].name = module.names.intern(&name);
        }
        Ok(module)
    }

    pub(super) fn add_registers(&self, bindings: &mut [Binding]) {
        let Some(analysis) = &self.hlsl_analysis else {
            return;
        };
        for binding in bindings {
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
