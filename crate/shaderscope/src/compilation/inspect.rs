//! What the page asks of a compilation: its passes, and its IR and SPIR-V as text.
//!
//! Only the first module is kept. Passes are deterministic, so the IR after any of them is made again on demand.

use super::Compilation;
use super::plan::Plan;
use crate::Language;
use crate::diagnostic::Locator;
use crate::report::{Link, Listing, Remark, Step, Summary};
use shaderscope_ir::{Inst, Module, Origin, text};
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
            Language::Spirv | Language::Wgsl => "import",
            Language::Ir => "parse",
            _ => "lower",
        };
        (self.plan, self.first_module) = (plan.clone(), Some(module.clone()));
        self.push(name, true, true, module, Vec::new());
    }

    /// Notes that the plan's pass at `index` has run.
    pub fn record(&mut self, index: usize, changed: bool, module: &Module, runner: &mut Runner) {
        let (name, required) = (
            self.plan.passes[index].name,
            !self.plan.optional.contains(&index),
        );
        self.push(
            name,
            required,
            changed,
            module,
            std::mem::take(&mut runner.context.remarks),
        );
    }

    fn push(
        &mut self,
        name: &str,
        required: bool,
        changed: bool,
        module: &Module,
        remarks: Vec<opt::Remark>,
    ) {
        let milliseconds = (self.clock)() - self.latest;
        let before = self
            .steps
            .last()
            .map(|(step, _)| step.instructions)
            .filter(|_| !changed);
        let instructions = before.unwrap_or_else(|| module.size() as u32);
        self.steps.push((
            Step {
                name: name.into(),
                required,
                changed,
                instructions,
                milliseconds,
                remarks: Vec::new(),
            },
            remarks,
        ));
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
        for (pass, _) in passes.filter(|(_, (step, _))| step.changed) {
            runner.run(pass, &mut module);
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
            wgsl: self.wgsl.clone(),
            reflection: self.reflection.clone(),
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
        }
    }

    /// The IR after one of the summary's steps. It is empty where there is no such step.
    pub fn ir(&self, step: usize) -> Listing {
        self.module_after(step)
            .map(|module| self.list(&module))
            .unwrap_or_default()
    }

    pub(super) fn module_after(&self, step: usize) -> Option<Cow<'_, Module>> {
        let history = self.history.as_ref()?;
        match &self.module {
            _ if step == 0 => history.first_module.as_ref().map(Cow::Borrowed),
            Some(last) if step + 1 == history.steps.len() => Some(Cow::Borrowed(last)),
            _ => history.module_after(step).map(Cow::Owned),
        }
    }

    /// The IR as it stood at the goal.
    pub fn final_ir(&self) -> String {
        self.module
            .as_ref()
            .map(|module| self.list(module).text)
            .unwrap_or_default()
    }

    fn list(&self, module: &Module) -> Listing {
        let listing = text::listing(
            module,
            text::Options {
                sources: Some(&self.sources),
                ..Default::default()
            },
        );
        let insts = (1..)
            .zip(listing.lines)
            .filter_map(|(line, inst)| self.link(module, line, inst?));
        let heads = listing.functions.iter().filter_map(|(function, lines)| {
            let origins = vec![self.source_line(module[*function].location.span)?];
            Some(Link {
                line: lines.start as u32 + 1,
                origins,
            })
        });
        let links = insts.chain(heads).collect();
        Listing {
            text: listing.text,
            links,
        }
    }

    pub fn disassembly(&self) -> Listing {
        let Some((emitted, module)) = self.spirv.as_ref().zip(self.module.as_ref()) else {
            return Listing::default();
        };
        let listing = match shaderscope_spirv::disassemble(&emitted.words) {
            Ok(listing) => listing,
            Err(error) => {
                return Listing {
                    text: format!("; {}\n", error.message),
                    links: Vec::new(),
                };
            }
        };
        let (mut line, mut counted) = (1, 0);
        let link = |(word, bytes): &(usize, std::ops::Range<usize>)| {
            line += listing.text[counted..bytes.start].matches('\n').count() as u32;
            counted = bytes.start;
            self.link(module, line, emitted.origin(*word)?.inst?)
        };
        let links = listing.instructions.iter().filter_map(link).collect();
        Listing {
            text: listing.text,
            links,
        }
    }

    fn link(&self, module: &Module, line: u32, inst: Inst) -> Option<Link> {
        let location = module[inst].location;
        let origins = std::iter::once(location)
            .chain(module.inlined_through(location))
            .filter_map(|location| self.source_line(location.span));
        Some(Link {
            line,
            origins: origins.collect(),
        })
        .filter(|link| !link.origins.is_empty())
    }
}
