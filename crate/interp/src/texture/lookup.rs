//! Filters a texture at one coordinate, by the formulas of the Vulkan specification's "Image
//! Operations".
//!
//! Within one mip level the filter is nearest or bilinear. Blending the results of two levels makes
//! it trilinear.

use super::{Filter, Level, Sampler, Texel, Texture, Wrap, cube};
use shaderscope_ir::ImageType;
use shaderscope_ir::spirv::Dim;

/// What one invocation asks of one texture.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub texture: &'a Texture,
    pub image: ImageType,
    pub sampler: Sampler,
    /// A number for each axis, and then the layer.
    pub coordinate: [f32; 4],
    /// Added to the position, in texels.
    pub offset: [i32; 3],
    /// With this, a texel counts as 1 where the reference is at most its depth, and else as 0.
    pub reference: Option<f32>,
}

/// Brings a texel's position along one axis into `0..length`.
fn wrapped(wrap: Wrap, at: i32, length: u32) -> i32 {
    let length = length as i32;
    match wrap {
        _ if (0..length).contains(&at) => at,
        Wrap::Repeat => at.rem_euclid(length),
        Wrap::Clamp => at.clamp(0, length - 1),
        Wrap::Mirror => at
            .rem_euclid(2 * length)
            .min((-1 - at).rem_euclid(2 * length)),
    }
}

/// Linear interpolation, from `first` at weight 0 to `second` at weight 1.
fn blend(first: Texel, second: Texel, weight: f32) -> Texel {
    let [first, second] = [first, second].map(|texel| texel.map(f32::from_bits));
    [0, 1, 2, 3].map(|lane| (first[lane] + (second[lane] - first[lane]) * weight).to_bits())
}

impl Lookup<'_> {
    fn direction(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.coordinate[axis])
    }

    /// For a cube map, the face that the coordinate points at.
    fn face(&self) -> Option<usize> {
        if self.image.dimension == Dim::DimCube {
            Some(cube::face_of(self.direction()))
        } else {
            None
        }
    }

    /// The axes that filtering blends along.
    fn axes(&self) -> usize {
        if self.image.dimension == Dim::DimCube {
            2
        } else {
            self.image.axes().into()
        }
    }

    /// Where a coordinate near this lookup's own falls, in texels.
    fn in_texels(&self, level: &Level, mut coordinate: [f32; 3]) -> [f32; 3] {
        if let Some(face) = self.face() {
            [coordinate[0], coordinate[1]] = cube::project(face, coordinate);
        }
        [0, 1, 2].map(|axis| match self.image.dimension {
            _ if axis >= self.axes() => 0.0,
            Dim::DimRect => coordinate[axis],
            _ => coordinate[axis] * level.size[axis] as f32,
        })
    }

    /// The logarithm of how many texels a pixel spans, along its longer side.
    pub fn level_of_detail(&self, gradients: [[f32; 3]; 2]) -> f32 {
        let level = &self.texture.levels[0];
        let origin = if self.face().is_some() {
            self.direction()
        } else {
            [0.0; 3]
        };
        let [x, y] = gradients.map(|gradient| {
            let from = self.in_texels(level, origin);
            let to = self.in_texels(level, [0, 1, 2].map(|axis| origin[axis] + gradient[axis]));
            (0..3)
                .map(|axis| (to[axis] - from[axis]) * (to[axis] - from[axis]))
                .sum::<f32>()
        });
        0.5 * libm::log2f(x.max(y))
    }

    pub fn has_mips(&self) -> bool {
        self.sampler.filter == Filter::Mipmap && self.texture.levels.len() > 1
    }

    /// The level of detail, kept among the levels that there are.
    pub fn level(&self, detail: f32) -> f32 {
        if self.has_mips() && detail > 0.0 {
            detail.min(self.texture.levels.len() as f32 - 1.0)
        } else {
            0.0
        }
    }

    pub fn sample(&self, detail: f32) -> Texel {
        let level = self.level(detail);
        let finer = level as usize;
        let weight = level.fract();
        let texel = self.filtered(&self.texture.levels[finer]);
        if weight > 0.0 && self.image.texel.is_float() {
            let coarser = self.filtered(&self.texture.levels[finer + 1]);
            blend(texel, coarser, weight)
        } else {
            texel
        }
    }

    /// One component of the four texels around the coordinate, anticlockwise from the one at the
    /// lower x and higher y.
    pub fn gather(&self, component: usize) -> Texel {
        let level = &self.texture.levels[0];
        let ([x, y, z], _) = self.corner(level, 0.5);
        [[0, 1], [1, 1], [1, 0], [0, 0]].map(|[right, up]| {
            self.texel(level, [x.wrapping_add(right), y.wrapping_add(up), z])[component]
        })
    }

    /// Moves the coordinate back by `shift` texels, and gives the texel that it is then in and how
    /// far into that it is. With a shift of 0.5, those are the first texel and the weights of a
    /// linear filter.
    fn corner(&self, level: &Level, shift: f32) -> ([i32; 3], [f32; 3]) {
        let position = self
            .in_texels(level, self.direction())
            .map(|at| if at.is_finite() { at - shift } else { 0.0 });
        let whole = position.map(f32::floor);
        let texel = [0, 1, 2].map(|axis| (whole[axis] as i32).saturating_add(self.offset[axis]));
        (texel, [0, 1, 2].map(|axis| position[axis] - whole[axis]))
    }

    fn filtered(&self, level: &Level) -> Texel {
        if self.sampler.filter == Filter::Nearest || !self.image.texel.is_float() {
            return self.texel(level, self.corner(level, 0.0).0);
        }
        let (corner, weights) = self.corner(level, 0.5);
        self.blended(level, corner, &weights[..self.axes()])
    }

    /// Interpolates along one axis for each weight, the last axis outermost: two weights make it
    /// bilinear.
    fn blended(&self, level: &Level, corner: [i32; 3], weights: &[f32]) -> Texel {
        let Some((&weight, other_weights)) = weights.split_last() else {
            return self.texel(level, corner);
        };
        let mut beyond = corner;
        beyond[other_weights.len()] = corner[other_weights.len()].saturating_add(1);
        blend(
            self.blended(level, corner, other_weights),
            self.blended(level, beyond, other_weights),
            weight,
        )
    }

    fn layer(&self, layers: u32) -> i32 {
        let layer = if self.image.arrayed {
            self.coordinate[usize::from(self.image.axes())]
        } else {
            0.0
        };
        (layer.round_ties_even() as i32).clamp(0, layers.max(1) as i32 - 1)
    }

    /// One texel, after wrapping, and after the depth comparison if there is one.
    fn texel(&self, level: &Level, [x, y, z]: [i32; 3]) -> Texel {
        let [width, height, depth] = level.size;
        let wrap = |at, length| wrapped(self.sampler.wrap, at, length);
        let position = match (self.face(), self.axes()) {
            (Some(face), _) => {
                let is_inside = level.index([x, y, 0]).is_some();
                let (face, [x, y]) = if is_inside {
                    (face, [x, y])
                } else {
                    cube::across_edge(face, [x, y], width)
                };
                [x, y, 6 * self.layer(depth / 6) + face as i32]
            }
            (_, 1) => [wrap(x, width), 0, self.layer(depth)],
            (_, 2) => [wrap(x, width), wrap(y, height), self.layer(depth)],
            _ => [wrap(x, width), wrap(y, height), wrap(z, depth)],
        };
        let texel = level
            .index(position)
            .map_or([0; 4], |index| level.texels[index]);
        match self.reference {
            Some(reference) => {
                let passes = reference <= f32::from_bits(texel[0]);
                [f32::from(passes).to_bits(); 4]
            }
            None => texel,
        }
    }
}
