//! Turns a request into the passes to run and their settings.

use super::{Compilation, Goal};
use crate::report::PassInfo;
use crate::request::Request;
use crate::{Language, OptLevel, Options};
use shaderscope_ir::{Diagnostic, FileId, Id, Span};
use shaderscope_opt::{self as opt, Level, Pass, Settings};
use shaderscope_shadertoy::PassKind;

/// Starts the name of the pass that inlines chosen calls: `inline@12`, `inline@12:9+15`.
pub const CHOSEN_CALLS: &str = "inline@";

#[derive(Clone, Default)]
pub struct Plan {
    pub passes: Vec<&'static Pass>,
    /// Which of them are the optimizer's, and so can be left out.
    pub optional: std::ops::Range<usize>,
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
        let for_engine = [
            (options.bind_group > 0, &opt::BIND_GROUP),
            (options.srgb, &opt::SRGB),
            (options.plain_function, &opt::PLAIN_FUNCTION),
        ];
        let mut passes: Vec<_> = for_engine
            .into_iter()
            .filter_map(|(wanted, pass)| wanted.then_some(pass))
            .collect();
        let first_optional = passes.len();
        passes.extend(optimizing(options)?);
        let optional = first_optional..passes.len();
        if request.webgl {
            passes.extend(opt::FOR_WEBGL);
        }
        if goal >= Goal::Legalized {
            passes.extend(opt::legalizing(target));
        }
        let settings = Settings {
            target,
            writes_wgsl: target == opt::Target::WebGpu && goal == Goal::Wgsl,
            keep_large_functions: target == opt::Target::WebGpu && options.passes.is_none(),
            remarks,
            keep_rows: request.pass.is_some_and(|pass| pass != PassKind::Image),
            resolution_uniform: (lang == Language::Shadertoy).then_some("iResolution"),
            bind_group: options.bind_group,
            chosen_calls: Vec::new(),
        };
        Ok(Self {
            passes,
            optional,
            settings,
        })
    }
}

impl Compilation {
    /// The stretches of the main source that `inline@LINE` and `inline@LINE:COLUMN` name.
    pub(super) fn chosen_calls(&self, options: &Options) -> Result<Vec<Span>, Diagnostic> {
        let file = FileId::from_index(self.own_sources - 1);
        let source = &self.sources[file];
        let stretch = |place: &str| {
            let (line, column) = place
                .split_once(':')
                .map_or((place, None), |(line, column)| (line, Some(column)));
            let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
            let (line, starts) = (index(line)?, source.line_starts());
            let [start, end] = [line, line + 1].map(|line| {
                starts
                    .get(line)
                    .map_or(source.text.len(), |&at| at as usize)
            });
            let Some(column) = column else {
                return Some(Span::new(file, start..end));
            };
            let character = source.text[start..end].char_indices().nth(index(column)?);
            Some(character.map_or(Span::NOWHERE, |(at, _)| {
                Span::new(file, start + at..start + at + 1)
            }))
        };
        let lists = options
            .passes
            .iter()
            .flatten()
            .filter_map(|name| name.strip_prefix(CHOSEN_CALLS));
        let refuse = |place| {
            Diagnostic::error(
                Span::NOWHERE,
                format!("`{place}` is neither LINE nor LINE:COLUMN"),
            )
        };
        lists
            .flat_map(|list| list.split('+'))
            .map(|place| stretch(place).ok_or_else(|| refuse(place)))
            .collect()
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
        let pass = pass.or(name.starts_with(CHOSEN_CALLS).then_some(&opt::INLINE_CALLS));
        pass.ok_or_else(|| {
            Diagnostic::error(
                Span::NOWHERE,
                format!("there is no optimizing pass `{name}`"),
            )
        })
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
