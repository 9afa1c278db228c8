//! One recorded invocation, together with what it was given, so that it can be asked about later.

use super::breakpoints::breakpoint_lines;
use super::recorder::Recorder;
use super::{Invocation, Subject, Trace};
use shaderscope_interp::{Memory, Program, Settings, Texture};
use shaderscope_ir::Module;
use shaderscope_ir::spirv::Dim;
use std::cell::OnceCell;
use std::sync::Arc;

pub struct Run {
    pub trace: Trace,
    pub invocation: Invocation,
    /// Those of all the invocation's textures, one after another.
    texels: Vec<f32>,
    /// Each is made when a program first has a slot for it, which says whether it is a volume.
    textures: Vec<OnceCell<Arc<Texture>>>,
    /// The trace of each other lane of the quad, once a watch has needed derivatives.
    neighbours: [OnceCell<Trace>; 4],
}

impl Run {
    /// A shader that fails part of the way still gives its trace, which says why.
    pub fn record(
        subject: &Subject,
        invocation: Invocation,
        texels: Vec<f32>,
    ) -> Result<Self, String> {
        let program = program_of(subject.module, Settings::default())?;
        let mut run = Self {
            trace: Trace::default(),
            textures: vec![OnceCell::new(); invocation.textures.len()],
            invocation,
            texels,
            neighbours: Default::default(),
        };
        run.trace = run.trace_lane(subject, &program, run.invocation.observed_lane(&program));
        run.trace.breakpoint_lines = breakpoint_lines(subject);
        Ok(run)
    }

    fn trace_lane(&self, subject: &Subject, program: &Program, lane: usize) -> Trace {
        let mut recorder = Recorder::new(subject, program.entry.function);
        recorder.lane = lane;
        let outcome = self
            .invocation
            .run(program, &mut self.memory(program), &mut recorder);
        let mut trace = recorder.finish();
        match outcome {
            Ok(color) => trace.color = color,
            Err(error) => {
                trace.failure = Some(match subject.sources.line(error.span) {
                    Some(line) => format!("line {line}: {}", error.message),
                    None => error.message,
                });
            }
        }
        trace
    }

    pub(crate) fn neighbour(&self, subject: &Subject, program: &Program, lane: usize) -> &Trace {
        self.neighbours[lane].get_or_init(|| self.trace_lane(subject, program, lane))
    }

    /// The program's uniforms, buffers and textures as they are before the run.
    pub(crate) fn memory(&self, program: &Program) -> Memory {
        let mut memory = Memory::new(program);
        for slot in &program.slots {
            if let Some(numbers) = self.invocation.values.get(&slot.name) {
                memory.set(slot, numbers.iter().copied());
            }
        }
        let mut texels = &self.texels[..];
        for (input, texture) in self.invocation.textures.iter().zip(&self.textures) {
            let sides = input.size.iter();
            let count = sides.fold(4usize, |count, &side| count.saturating_mul(side as usize));
            let Some((own, rest)) = texels.split_at_checked(count) else {
                break;
            };
            texels = rest;
            if let Some(slot) = program.slot(&input.name) {
                let image = program.module.types.as_image(slot.element);
                let is_volume = image.is_some_and(|image| image.dimension == Dim::Dim3D);
                let texture = texture.get_or_init(|| Arc::new(input.texture(own, is_volume)));
                memory.bind(slot, texture.clone(), input.sampler());
            }
        }
        memory
    }
}

pub fn program_of(module: &Module, settings: Settings) -> Result<Program<'_>, String> {
    let entry = module
        .entry_points
        .first()
        .ok_or("there is no entry point to run")?;
    Program::new(module, entry, settings).map_err(|error| error.message)
}
