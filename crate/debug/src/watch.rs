//! Evaluates a watch at the stops of a recorded run.
//!
//! A front end has made the watch a program of its own, whose private variables stand for those of the run. They are
//! filled from the trace, and the interpreter does the rest. Nothing is carried back, so a watch cannot change the run.
//!
//! The trace has only one lane's own variables. A watch that takes a derivative also needs the traces of the pixel's
//! neighbours, and one that reads a buffer needs the shader to be run again as far as the stop.

use super::invocation::QUAD;
use super::recorder::{MOST_COMPONENTS, declaration_of, is_followed};
use super::run::program_of;
use super::trace::Identity;
use super::{Run, Subject, Trace, TracedType, TracedVariable};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use shaderscope_interp::{
    Machine, Memory, Moment, Observer, Pause, Program, Sampler, Settings, scalars_of,
};
use shaderscope_ir::spirv::{ExecutionModel, StorageClass};
use shaderscope_ir::{Effect, Inst, Module, Op, Scalar, Span, Value};
use std::sync::Arc;

/// The instructions that a watch may run at one stop.
const MOST_STEPS: u64 = 5_000_000;
/// The work that a condition may take over all its stops, counted in instructions and in numbers copied.
const MOST_WORK: u64 = 40_000_000;

/// Where in the code a run stands, and what the debugger shows there.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct View {
    pub site: u32,
    /// Indices into the trace's variables.
    pub variables: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Watched {
    #[serde(rename = "type")]
    pub ty: TracedType,
    /// Its scalars, in one flat list.
    pub numbers: Vec<f64>,
}

impl View {
    /// The source of the code that runs next.
    pub fn place(&self, subject: &Subject, run: &Run) -> Span {
        let inst = run
            .trace
            .sites
            .get(self.site as usize)
            .and_then(|site| site.inst);
        inst.map_or(Span::NOWHERE, |inst| subject.module[inst].location.span)
    }

    pub(crate) fn shown<'a>(&self, run: &'a Run) -> impl Iterator<Item = &'a TracedVariable> {
        self.variables
            .iter()
            .filter_map(|&id| run.trace.variables.get(id as usize))
    }

    /// The variable in view that the source declares with this name at this span.
    pub fn declared<'a>(&self, run: &'a Run, name: &str, span: Span) -> Option<&'a TracedVariable> {
        self.shown(run)
            .find(|variable| variable.name == name && variable.span == span)
    }

    /// Whether the debugger follows this local variable, and does not show it here.
    pub fn lacks(&self, subject: &Subject, run: &Run, name: &str, span: Span) -> bool {
        let module = subject.module;
        let is_traced = module.source_variables.iter().any(|(_, variable)| {
            variable.span == span
                && module.names[variable.name] == *name
                && is_followed(module, variable.ty)
        });
        is_traced && self.declared(run, name, span).is_none()
    }
}

/// The writes of one variable in one trace.
struct History<'a> {
    trace: &'a Trace,
    writes: Vec<usize>,
}

impl<'a> History<'a> {
    fn of(identity: Identity, trace: &'a Trace) -> Self {
        let id = trace
            .variables
            .iter()
            .position(|variable| variable.identity == identity);
        let is_own = |&write: &usize| Some(trace.writes[write][0] as usize) == id;
        let writes = (0..trace.writes.len()).filter(is_own).collect();
        Self { trace, writes }
    }

    /// Brings `numbers` to what the variable held before the write `end`, and says how many numbers that took.
    fn replay(&self, end: usize, numbers: &mut [f64]) -> usize {
        let earlier = &self.writes[..self.writes.partition_point(|&write| write < end)];
        let last_whole = earlier
            .iter()
            .rposition(|&write| self.written(write).len() == numbers.len());
        let mut copied = 0;
        for &write in &earlier[last_whole.unwrap_or(0)..] {
            let offset = self.trace.writes[write][1] as usize;
            for (number, &written) in numbers.iter_mut().skip(offset).zip(self.written(write)) {
                *number = written;
                copied += 1;
            }
        }
        copied
    }

    fn written(&self, write: usize) -> &[f64] {
        let Trace {
            writes, numbers, ..
        } = self.trace;
        let end = writes
            .get(write + 1)
            .map_or(numbers.len(), |next| next[2] as usize);
        &numbers[writes[write][2] as usize..end]
    }
}

/// A variable of the watch's program that stands for one of the run.
struct Stand<'a> {
    global: Value,
    scalars: Vec<Scalar>,
    own: History<'a>,
    /// With the lane of each.
    neighbours: Vec<(usize, History<'a>)>,
}

pub struct Evaluator<'a> {
    run: &'a Run,
    shader: Program<'a>,
    watch: Program<'a>,
    result: Value,
    stands: Vec<Stand<'a>>,
    /// The globals that the watch's code names.
    used: FxHashSet<Value>,
    /// Whether it names a buffer, a workgroup's variable or a storage image.
    touches_shared_memory: bool,
}

impl<'a> Evaluator<'a> {
    /// `watch` stores its value in the global called `result`. `find` takes the name and the declaration of each of
    /// its other private variables and outputs, and gives the run's variable for that.
    pub fn new(
        subject: &Subject<'a>,
        run: &'a Run,
        watch: &'a Module,
        result: &str,
        find: &dyn Fn(&str, Span) -> Option<&'a TracedVariable>,
    ) -> Result<Self, String> {
        let shader = program_of(
            subject.module,
            run.invocation.entry.as_deref(),
            Settings::default(),
        )?;
        let settings = Settings {
            step_limit: MOST_STEPS,
            ..Settings::default()
        };
        let code = || watch.walk_functions().map(|inst| &watch[inst]);
        let mut used: FxHashSet<Value> = code()
            .flat_map(|data| data.operands.iter().copied())
            .collect();
        used.retain(|&value| watch.global_variables().any(|global| global == value));
        let is_result = |&global: &Value| watch.name(global) == Some(result);
        let result = watch
            .global_variables()
            .find(is_result)
            .ok_or("this has no value to show")?;

        let stage = shader.entry.stage;
        let mut other_lanes = Vec::new();
        if stage == ExecutionModel::Fragment
            && code().any(|data| matches!(data.op.effect(), Effect::Derivative | Effect::Subgroup))
        {
            other_lanes.extend((0..QUAD).filter(|&lane| lane != run.invocation.lane(stage)));
        }
        let mut stands = Vec::new();
        for &global in used.iter().filter(|&&global| global != result) {
            let Some((StorageClass::Private | StorageClass::Output, ty)) =
                watch.types.as_pointer(watch.ty(global))
            else {
                continue;
            };
            let name = watch.name(global).unwrap_or_default();
            let declaration = declaration_of(watch, global);
            if let Some(variable) = find(name, declaration) {
                let history = |lane| {
                    (
                        lane,
                        History::of(variable.identity, run.neighbour(subject, &shader, lane)),
                    )
                };
                stands.push(Stand {
                    global,
                    scalars: scalars_of(&watch.types, ty),
                    own: History::of(variable.identity, &run.trace),
                    neighbours: other_lanes.iter().copied().map(history).collect(),
                });
            } else if declaration.file.is_some() && !is_followed(watch, ty) {
                return Err(format!(
                    "`{name}` has over {MOST_COMPONENTS} numbers, so the debugger does not follow it"
                ));
            } else if declaration.file.is_some() {
                return Err(format!("`{name}` has no value here"));
            }
        }
        let touches_shared_memory = used.iter().any(|&global| is_shared(watch, global))
            || code()
                .any(|data| matches!(data.op, Op::ImageRead | Op::ImageWrite | Op::TexelPointer));
        Ok(Self {
            run,
            shader,
            watch: program_of(watch, None, settings)?,
            result,
            stands,
            used,
            touches_shared_memory,
        })
    }

    /// Whether the watch's code names this global of its program.
    pub fn uses(&self, global: Value) -> bool {
        self.used.contains(&global)
    }

    /// Goes through `stops` until the value is true, which is anything but all zeros, or cannot be had. Gives the stop
    /// at which it ended, and what it found there.
    pub fn first_true(&self, stops: &[u32]) -> (u32, Result<Watched, String>) {
        let module = self.watch.module;
        let ty = module
            .types
            .pointee(module.ty(self.result))
            .unwrap_or(module.ty(self.result));
        let scalars = scalars_of(&module.types, ty);
        let mut machine = Machine::new(&self.watch, QUAD);
        let mut memory = self.run.memory(&self.watch);
        let lane = self.run.invocation.lane(self.shader.entry.stage);
        let mut work = 0;
        let mut numbers = Vec::new();
        let mut last = 0;
        for &stop in stops {
            last = stop;
            if work > MOST_WORK {
                return (stop, Err("trying it at every stop takes too long".into()));
            }
            match self.evaluate(stop as usize, &mut machine, &mut memory) {
                Ok(spent) => work += spent,
                Err(problem) => return (stop, Err(problem)),
            }
            if !machine.has_output(lane) {
                return (stop, Err("this discards the pixel".into()));
            }
            let components = machine.pointee(self.result, lane).unwrap_or_default();
            numbers = scalars
                .iter()
                .zip(components)
                .map(|(scalar, bits)| scalar.decode(bits))
                .collect();
            if numbers.iter().any(|&number| number != 0.0) {
                break;
            }
        }
        (
            last,
            Ok(Watched {
                ty: TracedType::of(module, ty),
                numbers,
            }),
        )
    }

    /// Runs the watch in the state of a stop, and says how much work that was.
    fn evaluate(
        &self,
        stop: usize,
        machine: &mut Machine,
        memory: &mut Memory,
    ) -> Result<u64, String> {
        let trace = &self.run.trace;
        let &[_, _, writes] = trace.stops.get(stop).ok_or("the run has no such step")?;
        let time = trace.stop_times[stop];
        let mut work = 0;
        if self.touches_shared_memory {
            *memory = self.memory_at(stop)?;
            work += time + self.run.buffer_size() as u64;
        }
        self.run
            .invocation
            .start(machine, &self.watch, &self.shader, memory);
        for stand in &self.stands {
            let mut set = |lane: usize, numbers: &[f64]| {
                let components = stand.scalars.iter().zip(numbers);
                machine.set_global(
                    stand.global,
                    lane,
                    components.map(|(scalar, &number)| scalar.encode(number)),
                );
            };
            let mut own = vec![0.0; stand.scalars.len()];
            work += stand.own.replay(writes as usize, &mut own) as u64;
            for lane in 0..QUAD {
                set(lane, &own);
            }
            // A neighbour that has not come this way keeps the pixel's own value.
            for (lane, history) in &stand.neighbours {
                let mut numbers = own.clone();
                let end = history
                    .trace
                    .write_times
                    .partition_point(|&written| written < time);
                work += history.replay(end, &mut numbers) as u64;
                set(*lane, &numbers);
            }
        }
        while machine
            .run(memory, &mut ())
            .map_err(|error| error.message)?
            == Pause::Barrier
        {}
        Ok(work + machine.total_steps())
    }

    /// The watch's memory, with the buffers, the workgroup's variables and the images as the shader has them at a stop.
    fn memory_at(&self, stop: usize) -> Result<Memory, String> {
        let trace = &self.run.trace;
        let shader = self.shader.module;
        // A stop is noted once its first instruction has run. Waiting for that too lets a barrier before it complete.
        let first = trace.sites[trace.stops[stop][0] as usize].inst;
        let first_writes = first.is_some_and(|inst| {
            shader[inst].op.effect() == Effect::Write && shader[inst].op != Op::Call
        });
        let mut until = Until {
            lane: self.run.invocation.observed_lane(&self.shader),
            time: trace.stop_times[stop] - u64::from(first_writes),
        };
        let mut theirs = self.run.shader_memory(&self.shader);
        if until.time > 0 {
            self.run
                .invocation
                .run(&self.shader, &mut theirs, &mut until)
                .map_err(|error| error.message)?;
        }

        // Both programs come from one source, so they declare these in the same order.
        let shared_of = |module: &'a Module| {
            module
                .global_variables()
                .filter(|&global| is_shared(module, global))
        };
        let mut memory = self.run.memory(&self.watch);
        for (from, to) in shared_of(shader).zip(shared_of(self.watch.module)) {
            if let (Some(from), Some(to)) = (
                theirs.contents(&self.shader, from),
                memory.contents(&self.watch, to),
            ) {
                std::mem::swap(from, to);
            }
        }
        for slot in &self.watch.slots {
            let is_storage = self
                .watch
                .module
                .types
                .as_image(slot.element)
                .is_some_and(|image| image.storage);
            if is_storage
                && let Some(image) = self
                    .shader
                    .slot(&slot.name)
                    .and_then(|own| theirs.image(own))
            {
                memory.bind(slot, Arc::new(image.clone()), Sampler::default());
            }
        }
        Ok(memory)
    }
}

fn is_shared(module: &Module, global: Value) -> bool {
    matches!(
        module.storage_class(global),
        Some(StorageClass::StorageBuffer | StorageClass::Workgroup)
    )
}

/// Ends a run when the machine's clock comes to `time`.
struct Until {
    lane: usize,
    time: u64,
}

impl Observer for Until {
    fn lane(&self) -> Option<usize> {
        Some(self.lane)
    }

    fn notice(&mut self, _: Moment, _: Inst, _: usize, machine: &Machine) -> bool {
        machine.total_steps() < self.time
    }
}
