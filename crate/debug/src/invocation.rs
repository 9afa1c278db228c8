//! Runs one pixel, vertex or compute invocation, with what the GPU was given for it.

use super::Trace;
use super::recorder::{Recorder, Subject};
use serde::Deserialize;
use shaderscope_interp::{
    self as interp, Failure, Filter, Machine, Memory, Pause, Program, Sampler, Slot, Wrap,
};
use shaderscope_ir::spirv::{BuiltIn, Dim, ExecutionModel, StorageClass};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Invocation {
    /// Of the picture, or of the grid of compute invocations.
    pub size: [u32; 2],
    /// A pixel as the shader counts it, a place in the grid, or a vertex's index and then 0.
    pub at: [u32; 2],
    /// Uniforms, buffers and a vertex's attributes, by the names that reflection gives.
    pub values: BTreeMap<String, Vec<f64>>,
    /// Four numbers for each pixel of the 2×2 quad, row by row, for each of a fragment shader's inputs.
    pub varyings: BTreeMap<String, Vec<f64>>,
    pub textures: Vec<TextureInput>,
}

/// Its texels come apart from it, after those of the texture before.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TextureInput {
    /// A texture's or a sampler's.
    pub name: String,
    /// The width, the height and the layers.
    pub size: [u32; 3],
    /// `nearest`, `linear` or `mipmap`.
    pub filter: String,
    /// `clamp` or `repeat`.
    pub wrap: String,
}

impl TextureInput {
    fn bind(&self, texels: &[f32], program: &Program, memory: &mut Memory) {
        let Some(slot) = program.slot(&self.name) else {
            return;
        };
        let mut texels = texels.as_chunks::<4>().0.iter();
        let mut texture = interp::Texture::new(self.size, |_| {
            texels.next().map_or([0; 4], |it| it.map(f32::to_bits))
        });
        let filter = match &*self.filter {
            "nearest" => Filter::Nearest,
            "mipmap" => Filter::Mipmap,
            _ => Filter::Linear,
        };
        let is_volume = program
            .module
            .types
            .as_image(slot.element)
            .is_some_and(|image| image.dimension == Dim::Dim3D);
        if filter == Filter::Mipmap {
            texture = texture.with_mips(if is_volume { 3 } else { 2 });
        }
        let wrap = if self.wrap == "repeat" {
            Wrap::Repeat
        } else {
            Wrap::Clamp
        };
        memory.bind(slot, Arc::new(texture), Sampler { filter, wrap });
    }
}

impl Invocation {
    /// A shader that fails part of the way still gives its trace, which says why.
    pub fn trace(&self, subject: &Subject, texels: &[f32]) -> Result<Trace, String> {
        let entry = subject
            .module
            .entry_points
            .first()
            .ok_or("there is no entry point to run")?;
        let program = Program::new(subject.module, entry, Default::default())
            .map_err(|error| error.message)?;
        let mut memory = self.memory(&program, texels);
        let mut recorder = Recorder::new(subject, entry.function);
        let outcome = match entry.stage {
            ExecutionModel::Fragment => self.shade(&program, &mut memory, &mut recorder),
            ExecutionModel::GLCompute => self.compute(&program, &mut memory, &mut recorder),
            _ => self.run_vertex(&program, &mut memory, &mut recorder),
        };
        let failure = outcome
            .err()
            .map(|error| match subject.sources.line(error.span) {
                Some(line) => format!("line {line}: {}", error.message),
                None => error.message,
            });
        Ok(Trace {
            failure,
            ..recorder.trace
        })
    }

    fn memory(&self, program: &Program, mut texels: &[f32]) -> Memory {
        let mut memory = Memory::new(program);
        for slot in &program.slots {
            if let Some(numbers) = self.values.get(&slot.name) {
                memory.set(slot, numbers.iter().copied());
            }
        }
        for texture in &self.textures {
            let count = texture
                .size
                .iter()
                .fold(4usize, |count, &side| count.saturating_mul(side as usize));
            let Some((own, rest)) = texels.split_at_checked(count) else {
                break;
            };
            texture.bind(own, program, &mut memory);
            texels = rest;
        }
        memory
    }

    /// The pixel's neighbours run beside it, so that it has derivatives.
    fn shade(
        &self,
        program: &Program,
        memory: &mut Memory,
        recorder: &mut Recorder,
    ) -> Result<(), Failure> {
        let [x, y] = self.at;
        let mut machine = Machine::new(program, 4);
        machine.start(memory, 4);
        for (slot, lane) in inputs(program).flat_map(|slot| (0..4).map(move |lane| (slot, lane))) {
            let position = [
                f64::from((x & !1) + lane % 2) + 0.5,
                f64::from((y & !1) + lane / 2) + 0.5,
                0.0,
                1.0,
            ];
            let numbers = match slot.built_in {
                Some(BuiltIn::FragCoord) => &position,
                Some(BuiltIn::FrontFacing | BuiltIn::SampleMask) => &[1.0][..],
                _ => self
                    .varyings
                    .get(&slot.name)
                    .and_then(|quad| quad.get(4 * lane as usize..))
                    .unwrap_or_default(),
            };
            set_input(&mut machine, slot, lane as usize, numbers);
        }
        recorder.lane = (y % 2 * 2 + x % 2) as usize;
        while machine.run(memory, recorder)? == Pause::Barrier {}

        let outputs = program
            .slots
            .iter()
            .filter(|slot| slot.class == StorageClass::Output && slot.built_in.is_none());
        if let Some(slot) = outputs
            .min_by_key(|slot| slot.location)
            .filter(|_| machine.has_output(recorder.lane))
        {
            let mut color = [0.0, 0.0, 0.0, 1.0];
            let components = slot.scalars.iter().zip(machine.output(slot, recorder.lane));
            for (part, (scalar, bits)) in color.iter_mut().zip(components) {
                *part = scalar.decode(bits) as f32;
            }
            recorder.trace.color = Some(color);
        }
        Ok(())
    }

    /// Only the invocation's own workgroup runs.
    fn compute(
        &self,
        program: &Program,
        memory: &mut Memory,
        recorder: &mut Recorder,
    ) -> Result<(), Failure> {
        let [x, y] = self.at;
        let [across, down, _] = program.workgroup_size.map(|side| side.max(1));
        let groups = [
            self.size[0].div_ceil(across),
            self.size[1].div_ceil(down),
            1,
        ];
        let group = u64::from(y / down) * u64::from(groups[0]) + u64::from(x / across);
        recorder.lane = (y % down * across + x % across) as usize;
        interp::dispatch_some(program, memory, groups, group..group + 1, recorder)
    }

    fn run_vertex(
        &self,
        program: &Program,
        memory: &mut Memory,
        recorder: &mut Recorder,
    ) -> Result<(), Failure> {
        let mut machine = Machine::new(program, 1);
        machine.start(memory, 1);
        for slot in inputs(program).filter(|slot| slot.built_in == Some(BuiltIn::VertexIndex)) {
            set_input(&mut machine, slot, 0, &[self.at[0].into()]);
        }
        while machine.run(memory, recorder)? == Pause::Barrier {}
        Ok(())
    }
}

fn inputs<'p>(program: &'p Program) -> impl Iterator<Item = &'p Slot> {
    program
        .slots
        .iter()
        .filter(|slot| slot.class == StorageClass::Input)
}

fn set_input(machine: &mut Machine, slot: &Slot, lane: usize, numbers: &[f64]) {
    machine.set_input(
        slot,
        lane,
        slot.scalars
            .iter()
            .zip(numbers)
            .map(|(scalar, &number)| scalar.encode(number)),
    );
}
