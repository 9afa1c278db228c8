//! Runs one pixel, vertex or compute invocation, with what the GPU was given for it.

use super::subject::varyings_of;
use serde::Deserialize;
use shaderscope_interp::{
    self as interp, Failure, Filter, Machine, Memory, Observer, Pause, Program, Sampler, Slot,
    Texture, Wrap,
};
use shaderscope_ir::spirv::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use shaderscope_ir::{Decorations, Value};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Invocation {
    /// The name of the entry point. Without one it is the first.
    pub entry: Option<String>,
    /// The invocations of a dispatch along each axis.
    pub size: [u32; 3],
    /// A pixel as the shader counts it, a place in the dispatch's first layer, or a vertex's index and its instance.
    pub at: [u32; 2],
    /// Uniforms, by the names that reflection gives.
    pub values: BTreeMap<String, Vec<f64>>,
    /// What each storage buffer holds on the GPU, by the name of its binding.
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, Uint32Array>"))]
    pub buffers: BTreeMap<String, Vec<u32>>,
    /// Four numbers for each of a vertex's attributes. For each of a fragment shader's inputs, four for each pixel of
    /// the 2×2 quad, row by row.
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
    pub(crate) fn texture(&self, texels: &[f32], is_volume: bool) -> Texture {
        let mut texels = texels.as_chunks::<4>().0.iter();
        let texture = Texture::new(self.size, |_| {
            texels.next().map_or([0; 4], |it| it.map(f32::to_bits))
        });
        if self.sampler().filter == Filter::Mipmap {
            texture.with_mips(if is_volume { 3 } else { 2 })
        } else {
            texture
        }
    }

    pub(crate) fn sampler(&self) -> Sampler {
        let filter = match &*self.filter {
            "nearest" => Filter::Nearest,
            "mipmap" => Filter::Mipmap,
            _ => Filter::Linear,
        };
        let wrap = if self.wrap == "repeat" {
            Wrap::Repeat
        } else {
            Wrap::Clamp
        };
        Sampler { filter, wrap }
    }
}

/// The lanes of a machine that runs one invocation. A pixel's neighbours run beside it, so that it has derivatives.
pub(crate) const QUAD: usize = 4;

impl Invocation {
    /// Which of the quad's lanes it is. In other stages, it is the only one.
    pub(crate) fn lane(&self, stage: ExecutionModel) -> usize {
        let [x, y] = self.at;
        if stage == ExecutionModel::Fragment {
            (y % 2 * 2 + x % 2) as usize
        } else {
            0
        }
    }

    /// The lane of an observer that is to watch it in [`run`](Self::run).
    pub(crate) fn observed_lane(&self, program: &Program) -> usize {
        match program.entry.stage {
            ExecutionModel::GLCompute => self.in_grid(program.workgroup_size).index as usize,
            stage => self.lane(stage),
        }
    }

    /// Runs it until it ends, or the observer has seen enough, and gives a pixel's colour. Of a compute shader, only
    /// the invocation's own workgroup runs.
    pub(crate) fn run(
        &self,
        program: &Program,
        memory: &mut Memory,
        observer: &mut impl Observer,
    ) -> Result<Option<[f32; 4]>, Failure> {
        let stage = program.entry.stage;
        if stage == ExecutionModel::GLCompute {
            let InGrid { groups, group, .. } = self.in_grid(program.workgroup_size);
            interp::dispatch_some(program, memory, groups, group..group + 1, observer)?;
            return Ok(None);
        }
        let mut machine = Machine::new(program, QUAD);
        self.start(&mut machine, program, program, memory);
        while machine.run(memory, observer)? == Pause::Barrier {}
        if stage == ExecutionModel::Fragment && machine.has_output(self.lane(stage)) {
            return Ok(color(program, &machine, self.lane(stage)));
        }
        Ok(None)
    }

    /// Starts a machine of `program` with the inputs that this invocation has in `shader`. A watch is another program.
    pub(crate) fn start(
        &self,
        machine: &mut Machine,
        program: &Program,
        shader: &Program,
        memory: &Memory,
    ) {
        match shader.entry.stage {
            ExecutionModel::Fragment => {
                machine.start(memory, QUAD);
                for lane in 0..QUAD {
                    self.set_pixel_inputs(machine, program, lane);
                }
            }
            ExecutionModel::GLCompute => {
                machine.start(memory, 1);
                let InGrid {
                    groups,
                    group,
                    index,
                } = self.in_grid(shader.workgroup_size);
                interp::set_built_ins(program, machine, 0, groups, group, index);
            }
            _ => {
                machine.start(memory, 1);
                self.set_vertex_inputs(machine, program);
            }
        }
    }

    fn set_vertex_inputs(&self, machine: &mut Machine, program: &Program) {
        let [vertex, instance] = self.at.map(|index| [f64::from(index)]);
        for slot in inputs(program) {
            let numbers = match slot.built_in {
                Some(BuiltIn::VertexIndex) => &vertex,
                Some(BuiltIn::InstanceIndex) => &instance,
                _ => self.varyings.get(&slot.name).map_or(&[][..], Vec::as_slice),
            };
            set_input(machine, slot, 0, numbers);
        }
    }

    fn set_pixel_inputs(&self, machine: &mut Machine, program: &Program, lane: usize) {
        let [x, y] = self.at;
        let position = [
            f64::from((x & !1) + lane as u32 % 2) + 0.5,
            f64::from((y & !1) + lane as u32 / 2) + 0.5,
            0.0,
            1.0,
        ];
        for slot in inputs(program) {
            let numbers = match slot.built_in {
                Some(BuiltIn::FragCoord) => &position,
                Some(BuiltIn::FrontFacing | BuiltIn::SampleMask) => &[1.0][..],
                _ => self
                    .varyings
                    .get(&slot.name)
                    .and_then(|quad| quad.get(4 * lane..))
                    .unwrap_or_default(),
            };
            set_input(machine, slot, lane, numbers);
        }
    }

    fn in_grid(&self, workgroup_size: [u32; 3]) -> InGrid {
        let [x, y] = self.at;
        let sides = workgroup_size.map(|side| side.max(1));
        let [across, down, _] = sides;
        let groups = [0, 1, 2].map(|axis| self.size[axis].div_ceil(sides[axis]).max(1));
        InGrid {
            groups,
            group: u64::from(y / down) * u64::from(groups[0]) + u64::from(x / across),
            index: u64::from(y % down) * u64::from(across) + u64::from(x % across),
        }
    }
}

/// A compute invocation's place in its dispatch.
struct InGrid {
    /// How many workgroups there are along each axis.
    groups: [u32; 3],
    /// The index of its workgroup, and its own index in that.
    group: u64,
    index: u64,
}

/// What the lane has in the entry point's output with the lowest location.
fn color(program: &Program, machine: &Machine, lane: usize) -> Option<[f32; 4]> {
    let module = program.module;
    let location = |global: Value| module.decorations(global).number(Decoration::Location);
    let output = varyings_of(module, program.entry, StorageClass::Output)
        .filter(|&global| module.decorations(global).built_in().is_none())
        .min_by_key(|&global| location(global))?;
    let scalars = interp::scalars_of(&module.types, module.types.pointee(module.ty(output))?);
    let mut color = [0.0, 0.0, 0.0, 1.0];
    for (part, (scalar, bits)) in color
        .iter_mut()
        .zip(scalars.iter().zip(machine.pointee(output, lane)?))
    {
        *part = scalar.decode(bits) as f32;
    }
    Some(color)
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
