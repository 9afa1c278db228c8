//! One compile, from a request to its outputs, kept so that it can answer later questions.
//!
//! [`Compilation::run`] is the whole way: read the sources into IR, run the passes of each
//! [`Phase`], read reflection once the interface is settled, and write SPIR-V and WGSL.

mod analyses;
mod assist;
mod back_end;
mod debug;
mod explore;
mod front_end;
mod graphs;
#[cfg(feature = "complete")]
mod hlsl;
mod hosted;
#[cfg(feature = "complete")]
mod import;
mod inspect;
mod link;
mod listings;
mod live;
mod lower;
#[cfg(feature = "complete")]
mod names;
mod opening_comment;
mod plan;
#[cfg(feature = "translate")]
mod port;
#[cfg(feature = "translate")]
mod port_answer;
mod reasons;
#[cfg(feature = "complete")]
mod reducing;
mod stats;
mod wgsl;

pub use explore::operations;
#[cfg(feature = "complete")]
pub use names::Mention;
pub use plan::{CHOSEN_CALLS, passes};
#[cfg(feature = "translate")]
pub use port::PortOptions;
#[cfg(feature = "translate")]
pub use port_answer::{PortAnswer, PortFunction, PortQuestion, PortResource, answer_port};
#[cfg(feature = "complete")]
pub use reducing::reducer_for;

use crate::diagnostic::Locator;
use crate::hosts::{Adapted, Signs, Spliced};
use crate::report::{LiveFeed, Phase};
use crate::request::{Request, Source};
use crate::{Diagnostic, Language, Reflection, Stage, Target, reflection};
use inspect::History;
use plan::Plan;
use shaderscope_ir::{self as ir, Module, Origin, Sources, Span, leave_to_full_module};
use shaderscope_opt::Runner;
use shaderscope_spirv::Emitted;
use shaderscope_translate::Wgsl;
use std::collections::BTreeMap;

/// How far to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// Diagnostics only. The source needs no entry point.
    Checked,
    /// IR that still has the source's own conventions, as the interpreter takes it.
    Optimized,
    /// IR that suits the target, and its reflection.
    Legalized,
    Spirv,
    /// For Vulkan this is as far as SPIR-V.
    Wgsl,
}

/// Takes the path in an `#include` and the name of the file that holds it. The error says why there is no such file.
pub type Include<'a> = &'a dyn Fn(&str, &str) -> Result<Source, String>;

/// What the compiler, which does no I/O, may ask of the program round it.
#[derive(Clone, Copy, Default)]
pub struct Host<'a> {
    pub include: Option<Include<'a>>,
    /// Milliseconds from any fixed start. Given a clock, the compilation keeps a history of its passes.
    pub clock: Option<fn() -> f64>,
}

/// A step could not finish, and a diagnostic says why.
struct Stopped;

pub struct Compilation {
    sources: Sources,
    /// How many of the sources are the request's. Included files come after them.
    own_sources: usize,
    /// How many of the sources the user has in view: the request's sources, and then its files.
    shown_sources: usize,
    problems: Vec<ir::Diagnostic>,
    lang: Language,
    stage: Option<Stage>,
    origin: Origin,
    history: Option<History>,
    /// Kept along with the history, for the editor's questions, and after a check, for a port.
    analysis: Option<shaderscope_glsl::Analysis>,
    #[cfg(feature = "complete")]
    hlsl_analysis: Option<shaderscope_hlsl::Analysis>,
    wgsl_analysis: Option<shaderscope_wgsl::Analysis>,
    module: Option<Module>,
    reflection: Option<Reflection>,
    annotations: reflection::Annotations,
    signs: Signs,
    adapted: Option<Box<Adapted>>,
    /// The host's own file, which includes the request's sources.
    wrapper: Option<ir::FileId>,
    /// What the host's preprocessor made of the sources.
    hosted_code: Option<Spliced>,
    /// The request's, kept because the debugger reads WGSL again.
    overrides: BTreeMap<String, f64>,
    entry_hints: Vec<reflection::EntryHint>,
    live_feed: Option<LiveFeed>,
    spirv: Option<Emitted>,
    wgsl: Option<Wgsl>,
}

impl Compilation {
    /// Compiles as far as `goal`, or until the first phase that has an error.
    pub fn new(request: Request, goal: Goal, host: Host) -> Self {
        let mut compilation = Self {
            sources: Sources::default(),
            own_sources: 0,
            shown_sources: 0,
            problems: Vec::new(),
            lang: Language::Glsl,
            stage: None,
            origin: Origin::default(),
            // No pane shows a live compile.
            history: host
                .clock
                .filter(|_| request.live.is_none())
                .map(History::new),
            analysis: None,
            #[cfg(feature = "complete")]
            hlsl_analysis: None,
            wgsl_analysis: None,
            module: None,
            reflection: None,
            annotations: Default::default(),
            signs: Signs::default(),
            adapted: None,
            wrapper: None,
            hosted_code: None,
            overrides: BTreeMap::new(),
            entry_hints: Vec::new(),
            live_feed: None,
            spirv: None,
            wgsl: None,
        };
        if compilation.run(request, goal, host).is_err() {
            compilation.reflection = None;
        }
        if !compilation.sources.inclusions.is_empty() {
            compilation.sort_problems_as_read();
        }
        compilation.explain_host_problems();
        if let Some(history) = &mut compilation.history {
            history.finish();
        }
        compilation
    }

    /// An error in an included file then comes before those that it causes further down.
    fn sort_problems_as_read(&mut self) {
        ir::sort_by_ranks(&mut self.problems, |problem| {
            let order = self.sources.reading_order(problem.span);
            [0, 1, 2, 3].map(|depth| order.get(depth).copied().unwrap_or(0))
        });
    }

    fn run(&mut self, mut request: Request, goal: Goal, host: Host) -> Result<(), Stopped> {
        let goal = if request.webgl || request.translated {
            goal.min(Goal::Spirv)
        } else {
            goal
        };
        let mut module = self.read(&mut request, goal, host)?;
        self.origin = module.origin;
        if request.options.debug_info {
            leave_to_full_module();
            module
                .header
                .debug_info
                .get_or_insert(ir::DebugFormat::Shader);
            module.tracks_variables = true;
        }
        if goal > Goal::Checked {
            self.require_entry_point(&module)?;
            self.entry_hints = reflection::entry_hints(&module);
            if let Some(probe) = &request.probe {
                leave_to_full_module();
                self.or_stop(probe.apply(&mut module, &self.sources))?;
            }
            let keeps_remarks = self.history.is_some();
            let mut plan = self.or_stop(Plan::new(&request, self.lang, goal, keeps_remarks))?;
            plan.settings.chosen_calls = self.or_stop(self.chosen_calls(&request.options))?;
            self.run_passes(&mut module, &plan, &request)?;
        }
        if goal >= Goal::Spirv {
            self.write(&module, &request.options, goal)?;
        }
        self.module = Some(module);
        Ok(())
    }

    fn require_entry_point(&mut self, module: &Module) -> Result<(), Stopped> {
        let is_export = |&function: &ir::Function| {
            module[function].has_linkage() && !module.is_imported(function)
        };
        if module.entry_points.is_empty() && !module.function_order.iter().any(is_export) {
            let message = "there is nothing to compile: the source has no entry point and exports no function";
            return self.or_stop(Err(ir::Diagnostic::error(Span::NOWHERE, message)));
        }
        Ok(())
    }

    fn run_passes(
        &mut self,
        module: &mut Module,
        plan: &Plan,
        request: &Request,
    ) -> Result<(), Stopped> {
        let mut runner = Runner::new(plan.settings.clone());
        if let Some(history) = &mut self.history {
            history.begin(module, plan, self.lang);
        }
        for phase in [Phase::Adapt, Phase::Optimize, Phase::Settle] {
            self.run_phase(phase, plan, module, &mut runner)?;
        }
        let reflection = reflection::reflect(module);
        for phase in [Phase::Shape, Phase::LeaveSsa] {
            self.run_phase(phase, plan, module, &mut runner)?;
        }
        self.complete_reflection(reflection, module, request)
    }

    fn run_phase(
        &mut self,
        phase: Phase,
        plan: &Plan,
        module: &mut Module,
        runner: &mut Runner,
    ) -> Result<(), Stopped> {
        for &(_, pass) in plan.passes.iter().filter(|(own, _)| *own == phase) {
            let changed = runner.run(pass, module);
            if runner.has_failed() {
                break;
            }
            if let Some(history) = &mut self.history {
                let remarks = std::mem::take(&mut runner.context.remarks);
                history.record(pass.name, phase, changed, module, remarks);
            }
        }
        self.problems.append(&mut runner.context.diagnostics);
        self.stop_on_error()
    }

    /// Adds what the IR does not say, and moves a vertex shader's outputs to where they are read.
    fn complete_reflection(
        &mut self,
        mut reflection: Reflection,
        module: &mut Module,
        request: &Request,
    ) -> Result<(), Stopped> {
        if request.options.target == Target::WebGpu {
            reflection::add_slots(&mut reflection.bindings);
        }
        std::mem::take(&mut self.annotations).add_to(&mut reflection);
        if let Some(interface) = self.wgsl_interface() {
            reflection::add_interface(&mut reflection, interface, request.options.target);
        }
        #[cfg(feature = "complete")]
        self.add_registers(&mut reflection.bindings);
        if let Some(adapted) = self.adapted() {
            adapted.mark_feeds(&mut reflection.bindings);
        }
        if let Some(inputs) = &request.feeds {
            self.problems
                .extend(link::feed(module, &mut reflection, inputs));
        }
        self.reflection = Some(reflection);
        self.stop_on_error()
    }

    /// Keeps an error as a diagnostic, so that `?` can end the compile.
    fn or_stop<T>(&mut self, outcome: Result<T, ir::Diagnostic>) -> Result<T, Stopped> {
        outcome.map_err(|error| {
            self.problems.push(error);
            Stopped
        })
    }

    fn stop_on_error(&self) -> Result<(), Stopped> {
        if self.failed() {
            leave_to_full_module();
            return Err(Stopped);
        }
        Ok(())
    }

    pub fn failed(&self) -> bool {
        self.problems.iter().any(ir::Diagnostic::is_error)
    }

    /// The diagnostics, with spans into [`Self::sources`].
    pub fn problems(&self) -> &[ir::Diagnostic] {
        &self.problems
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut locator = Locator::new(&self.sources);
        self.problems
            .iter()
            .map(|problem| locator.diagnostic(problem))
            .collect()
    }

    pub fn lang(&self) -> Language {
        self.lang
    }

    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The names of the files that `#include` brought in.
    pub fn included_files(&self) -> impl Iterator<Item = &str> {
        self.sources
            .iter()
            .skip(self.own_sources)
            .map(|(_, file)| &*file.name)
    }

    /// The IR as it stood at the goal.
    pub fn module(&self) -> Option<&Module> {
        self.module.as_ref()
    }

    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_ref()
    }

    pub fn spirv(&self) -> Option<&[u32]> {
        Some(&self.spirv.as_ref().filter(|_| !self.failed())?.words)
    }

    pub fn wgsl(&self) -> Option<&str> {
        Some(&self.wgsl.as_ref()?.text)
    }
}
