//! Textures, and the samplers that say how to filter them.

mod cube;
mod lookup;

pub(crate) use lookup::Lookup;

/// The bits of four floats, or four integers, whichever the shader takes the image to hold.
pub type Texel = [u32; 4];

/// An image of up to three dimensions, with its mip levels.
#[derive(Clone, Debug)]
pub struct Texture {
    /// At least one, the largest first.
    pub(crate) levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub size: [u32; 3],
    pub texels: Vec<Texel>,
}

/// How a [`Texture`] is read between its texels, and beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sampler {
    pub filter: Filter,
    pub wrap: Wrap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
    /// Linear within each of the two nearest mip levels, and between them.
    Mipmap,
}

/// What a coordinate outside the texture reads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Level {
    fn new(size: [u32; 3], texel: impl FnMut([u32; 3]) -> Texel) -> Self {
        let [width, height, depth] = size.map(|length| length.max(1));
        let positions = (0..depth)
            .flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        Self {
            size: [width, height, depth],
            texels: positions.map(texel).collect(),
        }
    }

    /// Where a position is in `texels`; `None` outside the image.
    pub fn index(&self, position: [i32; 3]) -> Option<usize> {
        let [x, y, z] = position.map(|at| at as u32 as usize);
        let [width, height, depth] = self.size.map(|length| length as usize);
        if x < width && y < height && z < depth {
            Some((z * height + y) * width + x)
        } else {
            None
        }
    }

    /// The next mip level, by a box filter: each texel is the mean of those that it covers.
    fn halved(&self, axes: usize) -> Self {
        let factors = [0, 1, 2].map(|axis| {
            if axis < axes && self.size[axis] > 1 {
                2
            } else {
                1
            }
        });
        let size = [0, 1, 2].map(|axis| self.size[axis] / factors[axis]);
        Self::new(size, |position| {
            // The eight corners of a box. Along an axis that is not halved, they coincide in pairs.
            let mut mean = [0.0f32; 4];
            for corner in 0..8u32 {
                let covered = [0, 1, 2].map(|axis| {
                    let step = (corner >> axis & 1) % factors[axis];
                    (position[axis] * factors[axis] + step) as i32
                });
                if let Some(index) = self.index(covered) {
                    for (sum, bits) in mean.iter_mut().zip(self.texels[index]) {
                        *sum += f32::from_bits(bits) / 8.0;
                    }
                }
            }
            mean.map(f32::to_bits)
        })
    }
}

impl Texture {
    /// The third length is a volume's depth, or else the count of layers; a cube has six, in GL's
    /// order of faces. Row 0 is where the coordinate's y is 0.
    pub fn new(size: [u32; 3], texel: impl FnMut([u32; 3]) -> Texel) -> Self {
        Self {
            levels: vec![Level::new(size, texel)],
        }
    }

    /// Adds the mip levels of a float texture, halving its first `axes` lengths: two, or three for
    /// a volume.
    pub fn with_mips(mut self, axes: usize) -> Self {
        while let Some(last) = self.levels.last()
            && last.size.iter().take(axes).any(|&length| length > 1)
        {
            self.levels.push(last.halved(axes));
        }
        self
    }

    /// The texels of the largest level, row after row.
    pub fn texels(&self) -> &[Texel] {
        &self.levels[0].texels
    }
}
