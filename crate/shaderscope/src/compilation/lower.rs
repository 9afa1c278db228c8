//! Drives our own front end, for Shadertoy, GLSL and SkSL.

use super::{Compilation, Goal, Host, Stopped};
use crate::reflection::Annotations;
use crate::request::{ChannelType, Request, Source};
use crate::{Language, Stage};
use shaderscope_glsl::{self as glsl, Dialect, Included, ProgramKind};
use shaderscope_ir::{FileId, Module, leave_to_full_module, sort_by_ranks};
use shaderscope_shadertoy::PassKind;

const KINDS: [(Stage, ProgramKind); 19] = [
    (Stage::Vertex, ProgramKind::Vertex),
    (Stage::Fragment, ProgramKind::Fragment),
    (Stage::Compute, ProgramKind::Compute),
    (Stage::Geometry, ProgramKind::Geometry),
    (Stage::TessControl, ProgramKind::TessControl),
    (Stage::TessEval, ProgramKind::TessEval),
    (Stage::Task, ProgramKind::Task),
    (Stage::Mesh, ProgramKind::Mesh),
    (Stage::RayGeneration, ProgramKind::RayGeneration),
    (Stage::ClosestHit, ProgramKind::ClosestHit),
    (Stage::AnyHit, ProgramKind::AnyHit),
    (Stage::Miss, ProgramKind::Miss),
    (Stage::Intersection, ProgramKind::Intersection),
    (Stage::Callable, ProgramKind::Callable),
    (Stage::Shader, ProgramKind::Shader),
    (Stage::ColorFilter, ProgramKind::ColorFilter),
    (Stage::Blender, ProgramKind::Blender),
    (Stage::FragmentProcessor, ProgramKind::FragmentProcessor),
    (Stage::PipelineStage, ProgramKind::PipelineStage),
];

impl Compilation {
    pub(super) fn lower(
        &mut self,
        files: &[FileId],
        request: &Request,
        goal: Goal,
        host: Host,
    ) -> Result<Module, Stopped> {
        let include = host.include.map(|include| {
            move |path: &str, from: &str| {
                include(path, from).map(|Source { name, text }| Included { name, text })
            }
        });
        let options = glsl::Options {
            include: include.as_ref().map(|include| include as _),
            ..self.options(request)
        };
        let mut analysis = glsl::analyze(&mut self.sources, files, &options);
        if !analysis.has_errors() {
            self.feed_live_number(analysis.tree_mut(), request)?;
        }
        let module = self.lower_analysis(&analysis, goal);
        if self.history.is_some() || goal == Goal::Checked {
            self.analysis = Some(analysis);
        }
        module
    }

    fn lower_analysis(&mut self, analysis: &glsl::Analysis, goal: Goal) -> Result<Module, Stopped> {
        self.stage = KINDS
            .iter()
            .find(|(_, kind)| *kind == analysis.kind())
            .map(|&(stage, _)| stage);
        if analysis.needs_complete_build() {
            leave_to_full_module();
        }
        self.problems.extend_from_slice(&analysis.diagnostics);
        self.stop_on_error()?;
        if goal == Goal::Checked && !analysis.has_entry_point() {
            return Ok(Module::default());
        }
        let module = self.or_stop(if goal == Goal::Checked {
            analysis.lower_part()
        } else {
            analysis.lower()
        })?;
        self.problems.extend(shaderscope_lint::diagnose(
            &module,
            analysis.demands_assignment(),
        ));
        self.annotations = Annotations::of(analysis);
        sort_by_ranks(&mut self.problems, |problem| problem.span.ranks());
        self.stop_on_error()?;
        Ok(module)
    }

    pub(super) fn options(&self, request: &Request) -> glsl::Options<'static> {
        let dialect = match self.lang {
            Language::Shadertoy => Dialect::Shadertoy,
            Language::Sksl => Dialect::Sksl,
            _ => Dialect::Glsl,
        };
        let kind = match (dialect, request.pass) {
            (Dialect::Shadertoy, Some(PassKind::Cube)) => Some(ProgramKind::Cubemap),
            (Dialect::Shadertoy, Some(PassKind::Sound)) => Some(ProgramKind::Sound),
            _ => KINDS
                .iter()
                .find(|(stage, _)| Some(*stage) == self.stage)
                .map(|&(_, kind)| kind),
        };
        let channels = std::array::from_fn(|index| {
            Some(match (*request.channels.get(index)?)? {
                ChannelType::Flat => glsl::ChannelType::Flat,
                ChannelType::Volume => glsl::ChannelType::Volume,
                ChannelType::Cube => glsl::ChannelType::Cube,
            })
        });
        let defines = request.options.defines.clone().into_iter().collect();
        glsl::Options {
            dialect,
            kind,
            defines,
            channels,
            is_forgiving: self.adapted().is_some(),
            include: None,
        }
    }
}
