//! Turns a request into the passes to run and their settings.

use super::{Compilation, Goal};
use crate::report::{PassInfo, Phase};
use crate::request::Request;
use crate::{Language, OptLevel, Options};
use shaderscope_ir::{Diagnostic, FileId, Id, SourceFile, Span, leave_to_full_module};
use shaderscope_opt::{self as opt, Level, Pass, Settings};
use shaderscope_shadertoy::PassKind;

/// Starts the name of the pass that inlines chosen calls: `inline@12`, `inline@12:9+15`.
pub const CHOSEN_CALLS: &str = "inline@";

#[derive(Clone, Default)]
pub struct Plan {
    pub passes: Vec<(Phase, &'static Pass)>,
    pub settings: Settings,
}

impl Plan {
    pub fn new(
        request: &Request,
        lang: Language,
        goal: Goal,
        remarks: bool,
    ) -> Result<Self, Diagnostic> {
        let options = &request.options;
        let target = options.target.for_passes();
        let settings = Settings {
            target,
            writes_wgsl: target == opt::Target::WebGpu && goal == Goal::Wgsl,
            keep_large_functions: target == opt::Target::WebGpu && options.passes.is_none(),
            remarks,
            keep_rows: request.pass.is_some_and(|pass| pass != PassKind::Image),
            is_for_webgl: request.webgl,
            keeps_interface: lang == Language::Wgsl,
            resolution_uniform: (lang == Language::Shadertoy).then_some("iResolution"),
            bind_group: options.bind_group,
            chosen_calls: Vec::new(),
        };
        let mut plan = Self {
            passes: Vec::new(),
            settings,
        };
        if lang == Language::Hlsl && target == opt::Target::WebGpu {
            plan.add(Phase::Adapt, &[&opt::BOUND_ACCESSES]);
        }
        plan.add(Phase::Adapt, &adapting(options));
        plan.add(Phase::Optimize, &optimizing(options)?);
        if request.webgl {
            plan.add(Phase::Settle, &opt::FOR_WEBGL);
        }
        if goal >= Goal::Legalized {
            plan.add(Phase::Settle, &opt::settling(target));
            plan.add(Phase::Shape, &opt::shaping(target));
            plan.add(Phase::LeaveSsa, &opt::leaving_ssa(target));
        }
        Ok(plan)
    }

    fn add(&mut self, phase: Phase, passes: &[&'static Pass]) {
        for &pass in passes {
            self.passes.push((phase, pass));
        }
    }
}

impl Compilation {
    /// The stretches of the main source that `inline@LINE` and `inline@LINE:COLUMN` name.
    pub(super) fn chosen_calls(&self, options: &Options) -> Result<Vec<Span>, Diagnostic> {
        let file = FileId::from_index(self.own_sources - 1);
        let mut stretches = Vec::new();
        for name in options.passes.iter().flatten() {
            let Some(places) = name.strip_prefix(CHOSEN_CALLS) else {
                continue;
            };
            leave_to_full_module();
            for place in places.split('+') {
                let Some(stretch) = stretch_at(place, &self.sources[file], file) else {
                    let message = format!("`{place}` is neither LINE nor LINE:COLUMN");
                    return Err(Diagnostic::error(Span::NOWHERE, message));
                };
                stretches.push(stretch);
            }
        }
        Ok(stretches)
    }
}

/// The line that `LINE` names, or the character that `LINE:COLUMN` does. `None` is for any other text.
fn stretch_at(place: &str, source: &SourceFile, file: FileId) -> Option<Span> {
    let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    let start_of = |line: usize| match source.line_starts().get(line) {
        Some(&start) => start as usize,
        None => source.text.len(),
    };
    let (line, column) = match place.split_once(':') {
        Some((line, column)) => (index(line)?, Some(index(column)?)),
        None => (index(place)?, None),
    };
    let start = start_of(line);
    let end = start_of(line + 1);
    let Some(column) = column else {
        return Some(Span::new(file, start..end));
    };
    Some(match source.text[start..end].char_indices().nth(column) {
        Some((at, _)) => Span::new(file, start + at..start + at + 1),
        None => Span::NOWHERE,
    })
}

fn adapting(options: &Options) -> Vec<&'static Pass> {
    let mut passes = Vec::new();
    if options.bind_group > 0 {
        passes.push(&opt::BIND_GROUP);
    }
    if options.srgb {
        passes.push(&opt::SRGB);
    }
    if options.plain_function {
        passes.push(&opt::PLAIN_FUNCTION);
    }
    passes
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
    let mut passes = Vec::new();
    for name in names {
        if let Some(&pass) = selectable.iter().find(|pass| pass.name == name) {
            passes.push(pass);
        } else if name.starts_with(CHOSEN_CALLS) {
            passes.push(&opt::INLINE_CALLS);
        } else {
            let message = format!("there is no optimizing pass `{name}`");
            return Err(Diagnostic::error(Span::NOWHERE, message));
        }
    }
    Ok(passes)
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
