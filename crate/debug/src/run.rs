//! One recorded invocation, together with what it was given, so that it can be asked about later.

use super::breakpoints::breakpoint_lines;
use super::buffers::components_of;
use super::recorder::Recorder;
use super::{Invocation, Subject, Trace};
use shaderscope_interp::{Memory, Program, Settings, Texture};
use shaderscope_ir::spirv::{Dim, StorageClass};
use shaderscope_ir::{Bits, Module, Value};
use std::cell::OnceCell;
use std::sync::Arc;

pub struct Run {
    pub trace: Trace,
    pub invocation: Invocation,
    /// Each of the shader's storage buffers, and what it holds before the run.
    buffers: Vec<(Value, Vec<Bits>)>,
    /// Those of all the invocation's textures, one after another.
    texels: Vec<f32>,
    /// Each is made when a program first has a slot for it, which says whether it is a volume.
    textures: Vec<OnceCell<Arc<Texture>>>,
    /// The trace of each other lane of the quad, once a watch has needed derivatives.
    neighbours: [OnceCell<Trace>; 4],
}

impl Run {
    /// `resources` has the name of each global that the host binds. A shader that fails part of the way still gives
    /// its trace, which says why.
    pub fn record(
        subject: &Subject,
        resources: &[(Value, String)],
        mut invocation: Invocation,
        texels: Vec<f32>,
    ) -> Result<Self, String> {
        let module = subject.module;
        let program = program_of(module, invocation.entry.as_deref(), Settings::default())?;
        let given = std::mem::take(&mut invocation.buffers);
        let mut buffers = Vec::new();
        for (global, name) in resources {
            if let (Some(words), Some(ty)) =
                (given.get(name), module.types.pointee(module.ty(*global)))
            {
                buffers.push((*global, components_of(module, ty, words)));
            }
        }
        let mut run = Self {
            trace: Trace::default(),
            textures: vec![OnceCell::new(); invocation.textures.len()],
            invocation,
            buffers,
            texels,
            neighbours: Default::default(),
        };
        run.trace = run.trace_lane(subject, &program, run.invocation.observed_lane(&program));
        run.trace.breakpoint_lines = breakpoint_lines(subject);
        Ok(run)
    }

    fn trace_lane(&self, subject: &Subject, program: &Program, lane: usize) -> Trace {
        let mut recorder = Recorder::new(subject, program.entry);
        recorder.lane = lane;
        let outcome = self
            .invocation
            .run(program, &mut self.shader_memory(program), &mut recorder);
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

    /// How many numbers the storage buffers hold.
    pub(crate) fn buffer_size(&self) -> usize {
        self.buffers
            .iter()
            .map(|(_, components)| components.len())
            .sum()
    }

    pub(crate) fn neighbour(&self, subject: &Subject, program: &Program, lane: usize) -> &Trace {
        self.neighbours[lane].get_or_init(|| self.trace_lane(subject, program, lane))
    }

    /// All that the shader's program has before the run.
    pub(crate) fn shader_memory(&self, program: &Program) -> Memory {
        let mut memory = self.memory(program);
        for (global, components) in &self.buffers {
            if let Some(contents) = memory.contents(program, *global) {
                contents.clone_from(components);
            }
        }
        memory
    }

    /// The uniforms and the textures, for the shader's program or for a watch's.
    pub(crate) fn memory(&self, program: &Program) -> Memory {
        let mut memory = Memory::new(program);
        for slot in &program.slots {
            if matches!(
                slot.class,
                StorageClass::Uniform | StorageClass::PushConstant | StorageClass::UniformConstant
            ) && let Some(numbers) = self.invocation.values.get(&slot.name)
            {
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

/// Of the entry point called `name`, or else of the first.
pub fn program_of<'a>(
    module: &'a Module,
    name: Option<&str>,
    settings: Settings,
) -> Result<Program<'a>, String> {
    let mut entries = module.entry_points.iter();
    let entry = entries.find(|entry| name.is_none_or(|name| module.names[entry.name] == *name));
    let entry = entry.ok_or("there is no entry point to run")?;
    Program::new(module, entry, settings).map_err(|error| error.message)
}
