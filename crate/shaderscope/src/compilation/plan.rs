//! Turns a request into the passes to run and their settings.

use super::Goal;
use crate::report::PassInfo;
use crate::request::{PassKind, Request};
use crate::{Language, OptLevel, Options, Target};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_opt::{self as opt, Level, Pass, Settings};

#[derive(Clone, Default)]
pub struct Plan {
    pub passes: Vec<&'static Pass>,
    /// Which of them are the optimizer's, and so can be left out.
    pub optional: std::ops::Range<usize>,
    pub settings: Settings,
}

impl Plan {
    pub fn new(request: &Request, lang: Language, goal: Goal, remarks: bool) -> Result<Self, Diagnostic> {
        let options = &request.options;
        let target = if options.target == Target::Vulkan { opt::Target::Vulkan } else { opt::Target::WebGpu };
        let for_engine = [
            (options.bind_group > 0, &opt::BIND_GROUP),
            (options.srgb, &opt::SRGB),
            (options.plain_function, &opt::PLAIN_FUNCTION),
        ];
        let mut passes: Vec<_> = for_engine.into_iter().filter_map(|(wanted, pass)| wanted.then_some(pass)).collect();
        let first_optional = passes.len();
        passes.extend(optimizing(options)?);
        let optional = first_optional..passes.len();
        if goal >= Goal::Legalized {
            passes.extend(opt::legalizing(target));
        }
        let settings = Settings {
            target,
            keep_large_functions: target == opt::Target::WebGpu && options.passes.is_none(),
            remarks,
            keep_rows: request.pass.is_some_and(|pass| pass != PassKind::Image),
            resolution_uniform: (lang == Language::Shadertoy).then_some("iResolution"),
            bind_group: options.bind_group,
        };
        Ok(Self { passes, optional, settings })
    }
}

fn optimizing(options: &Options) -> Result<Vec<&'static Pass>, Diagnostic> {
    let Some(names) = &options.passes else {
        let level = match options.opt {
            OptLevel::O0 => Level::O0,
            OptLevel::O1 => Level::O1,
            OptLevel::O2 => Level::O2,
        };
        return Ok(opt::optimizing(level, options.fast_math));
    };
    let selectable = opt::selectable_passes();
    let find = |name: &String| {
        let pass = selectable.iter().copied().find(|pass| pass.name == name);
        pass.ok_or_else(|| Diagnostic::error(Span::NOWHERE, format!("there is no optimizing pass `{name}`")))
    };
    names.iter().map(find).collect()
}

/// Every pass, the optimizing ones first.
pub fn passes() -> Vec<PassInfo> {
    let selectable = opt::selectable_passes();
    let describe = |pass: &Pass| PassInfo {
        name: pass.name.into(),
        help: pass.help.into(),
        required: selectable.iter().all(|other| other.name != pass.name),
    };
    opt::all_passes().into_iter().map(describe).collect()
}
