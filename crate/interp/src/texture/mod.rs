//! Textures, and the samplers that say how to filter them.

mod cube;
mod lookup;

pub(crate) use lookup::Lookup;

/// The bits of four floats, or four integers, whichever the shader takes the image to hold.
pub type Texel = [u32; 4];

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

    /// `None` outside the image.
    pub fn index(&self, position: [i32; 3]) -> Option<usize> {
        let ([x, y, z], [width, height, depth]) = (
            position.map(|at| at as u32 as usize),
            self.size.map(|length| length as usize),
        );
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }

    /// Each texel is the mean of those that it covers.
    fn halved(&self, axes: usize) -> Self {
        let factors = [0, 1, 2].map(|axis| {
            if axis < axes && self.size[axis] > 1 {
                2
            } else {
                1
            }
        });
        Self::new(
            [0, 1, 2].map(|axis| self.size[axis] / factors[axis]),
            |position| {
                let corner = |corner: u32| {
                    [0, 1, 2].map(|axis| {
                        (position[axis] * factors[axis] + (corner >> axis & 1) % factors[axis])
                            as i32
                    })
                };
                let covered = (0..8)
                    .filter_map(|index| self.index(corner(index)))
                    .map(|index| self.texels[index].map(f32::from_bits));
                covered
                    .fold([0.0; 4], |sum, texel| {
                        [0, 1, 2, 3].map(|lane| sum[lane] + texel[lane] / 8.0)
                    })
                    .map(f32::to_bits)
            },
        )
    }
}

impl Texture {
    /// The third length is a volume's depth, or else the count of layers; a cube has six, in GL's order of faces.
    /// Row 0 is where the coordinate's y is 0.
    pub fn new(size: [u32; 3], texel: impl FnMut([u32; 3]) -> Texel) -> Self {
        Self {
            levels: vec![Level::new(size, texel)],
        }
    }

    /// Adds the mip levels of a float texture, halving its first `axes` lengths: two, or three for a volume.
    pub fn with_mips(mut self, axes: usize) -> Self {
        while let Some(last) = self
            .levels
            .last()
            .filter(|last| last.size.iter().take(axes).any(|&length| length > 1))
        {
            self.levels.push(last.halved(axes));
        }
        self
    }

    /// Of the largest level, row after row.
    pub fn texels(&self) -> &[Texel] {
        &self.levels[0].texels
    }
}
