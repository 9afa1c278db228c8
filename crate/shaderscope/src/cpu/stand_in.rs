//! The texture that a shader reads where it is given none: a chequerboard, redder along x and greener along y.

use shaderscope_interp::Texture;
use shaderscope_ir::spirv::Dim;
use shaderscope_ir::{ImageType, Scalar};

pub const SIDE: u32 = 64;
const SQUARE: u32 = 8;

/// `None` is for a sampler alone, which reads no texture of its own.
pub fn texture(image: Option<ImageType>) -> Texture {
    let size = match image {
        None => [1; 3],
        Some(image) if image.axes() == 1 => [SIDE, 1, 1],
        Some(ImageType {
            dimension: Dim::Dim3D,
            ..
        }) => [SIDE; 3],
        Some(ImageType {
            dimension: Dim::DimCube,
            ..
        }) => [SIDE, SIDE, 6],
        Some(_) => [SIDE, SIDE, 1],
    };
    let holds_floats = image.is_none_or(|image| image.texel == Scalar::Float);
    Texture::new(size, |[x, y, z]| {
        let shade = if (x / SQUARE + y / SQUARE + z / SQUARE).is_multiple_of(2) {
            63
        } else {
            0
        };
        let bytes = [3 * x + shade, 3 * y + shade, 128 + z + shade, 255];
        if holds_floats {
            bytes.map(|byte| (byte as f32 / 255.0).to_bits())
        } else {
            bytes
        }
    })
}
