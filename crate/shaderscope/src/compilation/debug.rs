//! What the page's debugger asks of a compilation: the record of a run, and the values of watches in it.
//!
//! Each question takes a `step`. Without one the run is of the source, and with one it is of the IR after that step.

use super::Compilation;
use crate::report::WatchAnswer;
use crate::request::{Request, WatchQuestion};
use crate::{Binding, BindingKind, Language, reflection};
use shaderscope_debug::{Evaluator, Invocation, Run, StandIn, Subject};
use shaderscope_glsl as glsl;
use shaderscope_ir::{Diagnostic, Module, Sources, Span};
use shaderscope_tree::watch::{RESULT, Watch};
use shaderscope_wgsl::{self as wgsl, Consumer};
use std::borrow::Cow;

impl Compilation {
    pub fn record(
        &self,
        step: Option<usize>,
        invocation: Invocation,
        texels: Vec<f32>,
    ) -> Result<Run, String> {
        self.with_subject(step, |subject| {
            let resources = reflection::resources(subject.module).into_iter();
            let names: Vec<_> = resources
                .map(|(global, binding)| (global, binding.name))
                .collect();
            Run::record(subject, &names, invocation, texels)
        })
    }

    /// `request` is the one that was compiled, and `run` was recorded with the same `step`.
    pub fn watch(
        &self,
        request: &Request,
        step: Option<usize>,
        run: &Run,
        question: &WatchQuestion,
    ) -> WatchAnswer {
        let has_front_end = !matches!(self.lang, Language::Spirv | Language::Ir);
        let answer = self.with_subject(step, |subject| {
            if has_front_end && step.is_none() {
                self.watch_source(request, subject, run, question)
            } else {
                watch_values(subject, run, question)
                    .map_err(|problem| StandIn::restore_names(&problem))
            }
        });
        answer.unwrap_or_else(|problem| WatchAnswer::Problem {
            stop: question.stops.first().copied().unwrap_or(0),
            problem,
        })
    }

    fn with_subject<T>(
        &self,
        step: Option<usize>,
        ask: impl FnOnce(&Subject) -> Result<T, String>,
    ) -> Result<T, String> {
        let module = if step.is_none() && self.wgsl_analysis().is_some() {
            // The IR for WebGPU leaves some of WGSL's promises, such as what `x / 0` is, to the browser.
            let setting = self.wgsl_setting(Consumer::Interpreter);
            let analysis = wgsl::analyze_in(&self.sources, &self.own_files(), &setting);
            Cow::Owned(analysis.lower().map_err(in_words)?)
        } else {
            self.module_after(step.unwrap_or(0))
                .ok_or("the shader has not compiled")?
        };
        let listing = step.map(|_| self.print(&module));
        ask(&Subject {
            module: &module,
            sources: &self.sources,
            own_sources: self.shown_sources,
            listing: listing.as_ref(),
        })
    }

    /// Checks the watch in the source's own language, at the place where the run stands.
    fn watch_source(
        &self,
        request: &Request,
        subject: &Subject,
        run: &Run,
        question: &WatchQuestion,
    ) -> Result<WatchAnswer, String> {
        let view = &question.view;
        let mut sources = self.sources.clone();
        let watch = Watch {
            text: sources.add("watch", &*question.text),
            place: view.place(subject, run),
            is_pending: &|name, span| view.lacks(subject, run, name, span),
        };
        let files = self.outermost_files();
        let module = match self.lang {
            Language::Wgsl => {
                let setting = self.wgsl_setting(Consumer::Interpreter);
                wgsl::lower_watch(&sources, &files, &setting, &watch)
            }
            #[cfg(feature = "complete")]
            Language::Hlsl => {
                let options = self.hlsl_options(request);
                shaderscope_hlsl::lower_watch(&mut sources, &files, &options, &watch)
            }
            _ => glsl::lower_watch(&mut sources, &files, &self.options(request), &watch),
        };
        let module = module.map_err(in_words)?;
        let evaluator = Evaluator::new(subject, run, &module, RESULT, &|name, span| {
            view.declared(run, name, span)
        })?;
        let mut answer = answer(&evaluator, &module, run, &question.stops);
        if let (WatchAnswer::Needs { needs }, Some(adapted)) = (&mut answer, self.adapted()) {
            #[cfg(feature = "complete")]
            self.add_registers(needs);
            adapted.mark_feeds(needs);
        }
        Ok(answer)
    }
}

/// Checks the watch as GLSL, over the variables in view.
fn watch_values(
    subject: &Subject,
    run: &Run,
    question: &WatchQuestion,
) -> Result<WatchAnswer, String> {
    let stand_in = StandIn::new(&question.text, subject, run, &question.view);
    let mut sources = Sources::default();
    let program = sources.add("program", &*stand_in.program);
    let end = stand_in.program.len();
    let watch = Watch {
        text: sources.add("watch", &*stand_in.watch),
        place: Span::new(program, end..end),
        is_pending: &|_, _| false,
    };
    let options = glsl::Options {
        dialect: glsl::Dialect::Glsl,
        ..Default::default()
    };
    let module = glsl::lower_watch(&mut sources, &[program], &options, &watch).map_err(in_words)?;
    let evaluator = Evaluator::new(subject, run, &module, RESULT, &|name, _| {
        stand_in.variable(name)
    })?;
    Ok(answer(&evaluator, &module, run, &question.stops))
}

fn answer(evaluator: &Evaluator, watch: &Module, run: &Run, stops: &[u32]) -> WatchAnswer {
    let mut needs = Vec::new();
    for (global, binding) in reflection::resources(watch) {
        if evaluator.uses(global) && !is_given(&binding, &run.invocation) {
            needs.push(binding);
        }
    }
    if !needs.is_empty() {
        return WatchAnswer::Needs { needs };
    }
    match evaluator.first_true(stops) {
        (stop, Ok(value)) => WatchAnswer::Value { stop, value },
        (stop, Err(problem)) => WatchAnswer::Problem { stop, problem },
    }
}

fn is_given(binding: &Binding, invocation: &Invocation) -> bool {
    match &binding.members {
        // A watch gets these from the shader.
        _ if binding.kind == BindingKind::StorageBuffer => true,
        Some(members) => members
            .iter()
            .all(|member| invocation.values.contains_key(&member.name)),
        None => invocation
            .textures
            .iter()
            .any(|texture| texture.name == binding.name),
    }
}

fn in_words(error: Diagnostic) -> String {
    match error.help {
        Some(help) => format!("{}; {help}", error.message),
        None => error.message,
    }
}
