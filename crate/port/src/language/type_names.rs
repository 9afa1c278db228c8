//! How each language writes the types that are built into it.

use super::Language::{self, Glsl, Hlsl, Msl, Sksl, Wgsl};
use shaderscope_ir::spirv::ImageFormat;
use shaderscope_ir::{Scalar, Shape};
use shaderscope_tree::types::{Child, Dimension, Image, Opaque, Texels};

/// Each format of a storage image, in WGSL and in GLSL.
const FORMATS: [(ImageFormat, &str, &str); 16] = [
    (ImageFormat::Rgba8, "rgba8unorm", "rgba8"),
    (ImageFormat::Rgba8Snorm, "rgba8snorm", "rgba8_snorm"),
    (ImageFormat::Rgba8ui, "rgba8uint", "rgba8ui"),
    (ImageFormat::Rgba8i, "rgba8sint", "rgba8i"),
    (ImageFormat::Rgba16ui, "rgba16uint", "rgba16ui"),
    (ImageFormat::Rgba16i, "rgba16sint", "rgba16i"),
    (ImageFormat::Rgba16f, "rgba16float", "rgba16f"),
    (ImageFormat::R32ui, "r32uint", "r32ui"),
    (ImageFormat::R32i, "r32sint", "r32i"),
    (ImageFormat::R32f, "r32float", "r32f"),
    (ImageFormat::Rg32ui, "rg32uint", "rg32ui"),
    (ImageFormat::Rg32i, "rg32sint", "rg32i"),
    (ImageFormat::Rg32f, "rg32float", "rg32f"),
    (ImageFormat::Rgba32ui, "rgba32uint", "rgba32ui"),
    (ImageFormat::Rgba32i, "rgba32sint", "rgba32i"),
    (ImageFormat::Rgba32f, "rgba32float", "rgba32f"),
];

impl Language {
    fn scalar_name(self, scalar: Scalar) -> &'static str {
        let (in_wgsl, elsewhere) = match scalar {
            Scalar::Bool => ("bool", "bool"),
            Scalar::Int => ("i32", "int"),
            Scalar::Uint => ("u32", "uint"),
            Scalar::Half => ("f16", "half"),
            _ => ("f32", "float"),
        };
        if self == Wgsl { in_wgsl } else { elsewhere }
    }

    /// In HLSL the columns of a matrix become its rows, so that `m[i]` and constructors stay as
    /// they are, and only `mul` has to take its factors the other way round.
    pub(crate) fn shape_name(self, shape: Shape) -> String {
        let Shape {
            scalar,
            columns,
            rows,
        } = shape;
        let name = self.scalar_name(scalar);
        let size = match (columns, rows) {
            (1, 1) => return name.into(),
            (1, lanes) => lanes.to_string(),
            _ => format!("{columns}x{rows}"),
        };
        let form = if shape.is_matrix() { "mat" } else { "vec" };
        match (self, scalar) {
            (Glsl, _) => shape.to_string(),
            (Wgsl, Scalar::Bool) => format!("vec{size}<bool>"),
            (Wgsl, Scalar::Half) => format!("{form}{size}h"),
            (Wgsl, _) => format!("{form}{size}{}", &name[..1]),
            _ => format!("{name}{size}"),
        }
    }

    pub(crate) fn format_name(self, format: ImageFormat) -> Option<&'static str> {
        let &(_, in_wgsl, in_glsl) = FORMATS.iter().find(|row| row.0 == format)?;
        Some(if self == Wgsl { in_wgsl } else { in_glsl })
    }

    /// `None` for a resource that the language lacks.
    pub(crate) fn opaque_name(self, opaque: Opaque) -> Option<String> {
        let name = match (opaque, self) {
            (Opaque::Combined(image) | Opaque::Texture(image), _) => {
                return self.image_name(image, None);
            }
            (Opaque::Formatted(image, texels), _) => return self.image_name(image, Some(texels)),
            (Opaque::Sampler { is_shadow: true }, Wgsl) => "sampler_comparison",
            (Opaque::Sampler { is_shadow: true }, Hlsl) => "SamplerComparisonState",
            (Opaque::Sampler { .. }, Hlsl) => "SamplerState",
            (Opaque::Sampler { .. }, _) => "sampler",
            (Opaque::External, Wgsl) => "texture_external",
            (Opaque::Child(Child::Shader), Sksl) => "shader",
            (Opaque::Child(Child::ColorFilter), Sksl) => "colorFilter",
            (Opaque::Child(Child::Blender), Sksl) => "blender",
            _ => return None,
        };
        Some(name.into())
    }

    /// A storage image has `texels`.
    fn image_name(self, image: Image, texels: Option<Texels>) -> Option<String> {
        let dimension = match image.dimension {
            Dimension::Line if self != Glsl => "1D",
            Dimension::Flat => "2D",
            Dimension::Volume => "3D",
            Dimension::Cube => "Cube",
            _ => return None,
        };
        let only_if = |holds: bool, text: &'static str| if holds { text } else { "" };
        let form = format!(
            "{dimension}{}{}",
            only_if(image.is_multisampled, "MS"),
            only_if(image.is_arrayed, "Array")
        );
        let lower = dimension.to_lowercase();
        let array = only_if(image.is_arrayed, "_array");
        let texel = self.scalar_name(image.texel);
        let access = texels.map(|texels| match (texels.can_read, texels.can_write) {
            (true, true) => "read_write",
            (true, false) => "read",
            _ => "write",
        });
        Some(match (self, texels) {
            (Wgsl, Some(texels)) => {
                let format = match texels.is_bgra {
                    true => "bgra8unorm",
                    false => self.format_name(texels.format)?,
                };
                format!("texture_storage_{lower}{array}<{format}, {}>", access?)
            }
            (Wgsl, None) => {
                let samples = only_if(image.is_multisampled, "multisampled_");
                match image.is_shadow {
                    true => format!("texture_depth_{samples}{lower}{array}"),
                    false => format!("texture_{samples}{lower}{array}<{texel}>"),
                }
            }
            (Hlsl, Some(_)) => format!("RWTexture{form}<{texel}4>"),
            (Hlsl, None) if image.is_shadow => format!("Texture{form}<float>"),
            (Hlsl, None) if image.texel == Scalar::Float && !image.is_multisampled => {
                format!("Texture{form}")
            }
            (Hlsl, None) => format!("Texture{form}<{texel}4>"),
            (Glsl, _) => {
                let prefix = if image.texel.is_float() {
                    ""
                } else {
                    &texel[..1]
                };
                match texels {
                    Some(texels) => {
                        self.format_name(texels.format)?;
                        format!("{prefix}image{form}")
                    }
                    None => format!(
                        "{prefix}sampler{form}{}",
                        only_if(image.is_shadow, "Shadow")
                    ),
                }
            }
            (Msl, _) => {
                let kind = if image.is_shadow { "depth" } else { "texture" };
                let samples = only_if(image.is_multisampled, "_ms");
                let access = access.map_or(String::new(), |access| format!(", access::{access}"));
                format!("{kind}{lower}{samples}{array}<{texel}{access}>")
            }
            (Sksl, None) if image == Image::plain(Dimension::Flat) => "shader".into(),
            (Sksl, _) => return None,
        })
    }
}
