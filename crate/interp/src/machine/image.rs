//! Gathers each lane's operands for an image operation, and hands them to the texture.

use super::Machine;
use crate::Memory;
use crate::lanes::{Mask, Rows, first_lanes, has_lane, lanes_in};
use crate::program::step::ImageStep;
use crate::texture::{Lookup, Texel, Texture};
use shaderscope_ir::spirv::Dim;
use shaderscope_ir::{Bits, Op, Role};

const LOW_HALF: Bits = u32::MAX as Bits;

/// The whole quads that any of these lanes is in.
fn quads_of(mask: Mask) -> Mask {
    const FIRST_OF_EACH_QUAD: Mask = 0x1111_1111_1111_1111;
    let any_in_quad = (mask | mask >> 1 | mask >> 2 | mask >> 3) & FIRST_OF_EACH_QUAD;
    // The product copies each quad's first bit to its other three.
    any_in_quad * 0xf
}

impl ImageStep<'_> {
    /// The optional operand that has this role. Those operands come last.
    fn role(&self, role: Role) -> Option<Rows> {
        let position = self.roles.iter().position(|&other| other == role)?;
        Some(self.operands[self.operands.len() - self.roles.len() + position])
    }
}

impl Machine<'_> {
    /// Makes or converts a handle, which names an image in its low half and a sampler in its high
    /// half.
    pub(super) fn handle(&mut self, op: Op, operands: &[Rows], out: Rows) {
        for lane in 0..self.registers.width {
            let first = self.registers.get(operands[0].first, lane);
            let components = match op {
                Op::Combine => [
                    first & LOW_HALF | self.registers.get(operands[1].first, lane) & !LOW_HALF,
                    0,
                ],
                Op::ToHandle => [first & LOW_HALF, first >> 32],
                Op::FromHandle => [
                    first | self.registers.get(operands[0].first + 1, lane) << 32,
                    0,
                ],
                _ => [first, 0],
            };
            self.registers.set_lane(out, lane, components);
        }
    }

    /// The first `N` components of an operand, padded with zeros.
    fn words<const N: usize>(&self, rows: Option<Rows>, lane: usize) -> [u32; N] {
        let rows = rows.unwrap_or_default();
        std::array::from_fn(|index| {
            if index < rows.count {
                self.registers.get(rows.first + index, lane) as u32
            } else {
                0
            }
        })
    }

    fn floats<const N: usize>(&self, rows: Option<Rows>, lane: usize) -> [f32; N] {
        self.words(rows, lane).map(f32::from_bits)
    }

    fn integers<const N: usize>(&self, rows: Option<Rows>, lane: usize) -> [i32; N] {
        self.words(rows, lane).map(u32::cast_signed)
    }

    /// A lookup is slow, so it is made only for quads that have an active lane. An image that is
    /// not bound reads as zero.
    pub(super) fn image(&mut self, memory: &mut Memory, step: &ImageStep) {
        let lanes = if step.op == Op::ImageWrite {
            self.active & !self.helpers
        } else {
            first_lanes(self.registers.width)
        };
        for lane in lanes_in(lanes) {
            let handle = self.registers.get(step.operands[0].first, lane);
            let components = match step.op {
                Op::ImageWrite => self
                    .write_texel(memory, step, handle, lane)
                    .map(|()| [0; 4]),
                Op::TexelPointer => {
                    Some([self.texel_pointer(memory, step, handle, lane).unwrap_or(0); 4])
                }
                _ if !has_lane(quads_of(self.active), lane) => None,
                _ => self
                    .read_image(memory, step, handle, lane)
                    .map(|texel| texel.map(Bits::from)),
            };
            self.registers
                .set_lane(step.out, lane, components.unwrap_or_default());
        }
    }

    /// The column, the row, and the slice, face or layer, that an integer coordinate names.
    fn texel_position(&self, step: &ImageStep, lane: usize) -> [i32; 3] {
        let coordinate = self.integers::<3>(Some(step.operands[1]), lane);
        let offset = self.integers::<3>(step.role(Role::Offset), lane);
        let [x, y, z] = [0, 1, 2].map(|axis| coordinate[axis].wrapping_add(offset[axis]));
        match (step.image.axes(), step.image.arrayed) {
            (1, arrayed) => [x, 0, if arrayed { y } else { 0 }],
            (2, false) => [x, y, 0],
            _ => [x, y, z],
        }
    }

    /// `None` where the image is not bound, or has no such texel.
    fn write_texel(
        &self,
        memory: &mut Memory,
        step: &ImageStep,
        handle: Bits,
        lane: usize,
    ) -> Option<()> {
        let level = &mut memory.texture_mut(handle)?.levels[0];
        let index = level.index(self.texel_position(step, lane))?;
        level.texels[index] = self.words(Some(step.operands[2]), lane);
        Some(())
    }

    /// The address of a texel, for an atomic operation. `pointer` points to the image's handle.
    fn texel_pointer(
        &self,
        memory: &Memory,
        step: &ImageStep,
        pointer: Bits,
        lane: usize,
    ) -> Option<Bits> {
        let handle = *memory.at(pointer).first()?;
        let level = &memory.texture(handle)?.levels[0];
        let texel = level.index(self.texel_position(step, lane))?;
        Some(handle << 32 | texel as Bits)
    }

    fn read_image(
        &self,
        memory: &Memory,
        step: &ImageStep,
        handle: Bits,
        lane: usize,
    ) -> Option<Texel> {
        let texture = memory.texture(handle)?;
        let level =
            |rows: Option<Rows>| texture.levels.get(self.words::<1>(rows, lane)[0] as usize);
        Some(match step.op {
            Op::ImageLevels => [texture.levels.len() as u32; 4],
            Op::ImageSamples => [1; 4],
            Op::ImageSize => {
                let [width, height, depth] = level(step.operands.get(1).copied())?.size;
                let layers = if step.image.dimension == Dim::DimCube {
                    depth / 6
                } else {
                    depth
                };
                if step.image.axes() == 1 {
                    [width, layers, 0, 0]
                } else {
                    [width, height, layers, 0]
                }
            }
            Op::Fetch | Op::ImageRead => {
                let level = level(step.role(Role::Lod))?;
                level.texels[level.index(self.texel_position(step, lane))?]
            }
            _ => self.sample(memory, texture, step, handle, lane),
        })
    }

    /// The operations that go through a sampler: sampling, gathering and asking for the level of
    /// detail.
    fn sample(
        &self,
        memory: &Memory,
        texture: &Texture,
        step: &ImageStep,
        handle: Bits,
        lane: usize,
    ) -> Texel {
        let float = |role: Role| step.role(role).map(|rows| self.float(rows.first, lane));
        let lookup = Lookup {
            texture,
            image: step.image,
            sampler: memory.sampler(handle),
            coordinate: self.floats(Some(step.operands[1]), lane),
            offset: self.integers(step.role(Role::Offset), lane),
            reference: float(Role::Reference),
        };
        let detail = || {
            let detail = float(Role::Lod)
                .unwrap_or_else(|| lookup.level_of_detail(self.gradients(step, lane)));
            (detail + float(Role::Bias).unwrap_or(0.0))
                .max(float(Role::MinLod).unwrap_or(f32::NEG_INFINITY))
        };
        let component = self.words::<1>(step.role(Role::Component), lane)[0].min(3) as usize;
        match (step.op, step.role(Role::Offsets)) {
            (Op::QueryLod, _) => [lookup.level(detail()), detail(), 0.0, 0.0].map(f32::to_bits),
            (Op::Gather, None) => lookup.gather(component),
            (Op::Gather, offsets) => {
                let offsets = self.integers::<8>(offsets, lane);
                [0, 2, 4, 6].map(|at| {
                    Lookup {
                        offset: [offsets[at], offsets[at + 1], 0],
                        ..lookup
                    }
                    .gather(component)[3]
                })
            }
            _ => lookup.sample(if lookup.has_mips() { detail() } else { 0.0 }),
        }
    }

    /// How the coordinate changes from pixel to pixel in x and in y.
    fn gradients(&self, step: &ImageStep, lane: usize) -> [[f32; 3]; 2] {
        if step.role(Role::GradientX).is_some() {
            return [Role::GradientX, Role::GradientY]
                .map(|role| self.floats(step.role(role), lane));
        }
        let coordinate = |lane| self.floats::<3>(Some(step.operands[1]), lane);
        let axes = [0, 1, 2].map(|axis| self.differences(lane & !3, |lane| coordinate(lane)[axis]));
        [0, 1].map(|direction| axes.map(|differences| differences[direction]))
    }
}
