//! What the page asks of a compilation: its passes, and the module after each.
//!
//! Only the first module is kept. Passes are deterministic, so the IR after any of them is made again on demand.

use super::Compilation;
use super::plan::Plan;
use crate::Language;
use crate::diagnostic::Locator;
use crate::report::{IncludeUse, Phase, Remark, Step, Summary};
use shaderscope_ir::{FileId, Module, Origin};
use shaderscope_opt::{self as opt, Runner};
use std::borrow::Cow;

pub(super) struct History {
    clock: fn() -> f64,
    started: f64,
    /// When the last step ended.
    latest: f64,
    plan: Plan,
    first_module: Option<Module>,
    steps: Vec<(Step, Vec<opt::Remark>)>,
}

impl History {
    pub fn new(clock: fn() -> f64) -> Self {
        let now = clock();
        Self {
            clock,
            started: now,
            latest: now,
            plan: Plan::default(),
            first_module: None,
            steps: Vec::new(),
        }
    }

    pub fn begin(&mut self, module: &Module, plan: &Plan, lang: Language) {
        let name = match lang {
            Language::Spirv => "import",
            Language::Ir => "parse",
            _ => "lower",
        };
        self.plan = plan.clone();
        self.first_module = Some(module.clone());
        self.record(name, Phase::Read, true, module, Vec::new());
    }

    /// Notes that a step has run, and what it made of the module.
    pub fn record(
        &mut self,
        name: &str,
        phase: Phase,
        changed: bool,
        module: &Module,
        remarks: Vec<opt::Remark>,
    ) {
        let milliseconds = (self.clock)() - self.latest;
        let instructions = match self.steps.last() {
            Some((before, _)) if !changed => before.instructions,
            _ => module.size() as u32,
        };
        let step = Step {
            name: name.into(),
            phase,
            changed,
            instructions,
            milliseconds,
            remarks: Vec::new(),
        };
        self.steps.push((step, remarks));
        // Counting the instructions is no part of the next step's time.
        self.latest = (self.clock)();
    }

    pub fn finish(&mut self) {
        self.latest = (self.clock)();
    }

    fn module_after(&self, step: usize) -> Option<Module> {
        let passes = self.plan.passes.iter().zip(self.steps.get(1..=step)?);
        let mut module = self.first_module.clone()?;
        let mut runner = Runner::new(opt::Settings {
            remarks: false,
            ..self.plan.settings.clone()
        });
        for ((_, pass), (step, _)) in passes {
            if step.changed {
                runner.run(pass, &mut module);
            }
        }
        Some(module)
    }
}

impl Compilation {
    pub fn summary(&self) -> Summary {
        let mut locator = Locator::new(&self.sources);
        let step = |(step, remarks): &(Step, Vec<opt::Remark>)| {
            let remark = |remark: &opt::Remark| Remark {
                message: remark.message.clone(),
                location: locator.location(remark.span),
            };
            Step {
                remarks: remarks.iter().map(remark).collect(),
                ..step.clone()
            }
        };
        Summary {
            lang: self.lang,
            stage: self.stage,
            lower_left: self.origin == Origin::LowerLeft,
            diagnostics: self.diagnostics(),
            wgsl: self.wgsl().map(String::from),
            unused_bindings: self.wgsl.as_ref().map(|wgsl| wgsl.unused_bindings.clone()),
            reflection: self.reflection.clone(),
            hosting: self.hosting().cloned(),
            resembles_host: self.signs.has_telltale,
            includes: self.includes(),
            entry_hints: self.entry_hints.clone(),
            #[cfg(feature = "complete")]
            entry_choices: Some(self.entry_choices()).filter(|choices| !choices.is_empty()),
            #[cfg(not(feature = "complete"))]
            entry_choices: None,
            steps: self
                .history
                .iter()
                .flat_map(|history| &history.steps)
                .map(step)
                .collect(),
            milliseconds: self
                .history
                .as_ref()
                .map_or(0.0, |history| history.latest - history.started),
            live: self.live_feed.clone(),
        }
    }

    fn includes(&self) -> Vec<IncludeUse> {
        let name = |file: Option<FileId>| Some(self.sources[file?].name.clone());
        let mut uses = Vec::new();
        for inclusion in &self.sources.inclusions {
            if inclusion.directive.file == self.wrapper {
                continue;
            }
            uses.push(IncludeUse {
                path: inclusion.path.clone(),
                from: name(inclusion.directive.file).unwrap_or_default(),
                file: name(inclusion.file),
            });
        }
        uses
    }

    pub(super) fn module_after(&self, step: usize) -> Option<Cow<'_, Module>> {
        let history = self.history.as_ref()?;
        match &self.module {
            _ if step == 0 => history.first_module.as_ref().map(Cow::Borrowed),
            Some(last) if step + 1 == history.steps.len() => Some(Cow::Borrowed(last)),
            _ => history.module_after(step).map(Cow::Owned),
        }
    }
}
