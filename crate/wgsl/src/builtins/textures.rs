//! The signatures of the texture functions.
//!
//! The specification lists over a hundred, but they follow a pattern. Each function has one list of
//! parameters, and a texture's type says which of those it takes and with how many lanes: only an
//! array has an `array_index`, and a cube has no `offset`.

use crate::types::{NAMED, Predeclared, opaque_name, shape_name};
use shaderscope_ir::spirv::ImageFormat;
use shaderscope_ir::{Op, Role, Scalar};
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::{Dimension, Image, Opaque, Texels, Type};

pub struct Form {
    /// Whether the function takes this texture.
    takes: fn(Texture) -> bool,
    parameters: &'static [Slot],
    result: Gives,
    access: ImageAccess,
}

/// A texture's type, with the questions that decide a signature.
#[derive(Clone, Copy)]
pub struct Texture {
    opaque: Opaque,
    image: Image,
}

/// A parameter that some textures take.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Component,
    Texture,
    Sampler,
    ComparisonSampler,
    Coordinates,
    TexelCoordinates,
    Layer,
    /// The mip level or the sample to load from.
    LevelOrSample,
    OptionalLevel,
    SampledLevel,
    Bias,
    Gradients,
    Reference,
    Offset,
    Value,
}

#[derive(Clone, Copy)]
enum Gives {
    Nothing,
    Count,
    Size,
    /// Four components, or one for a depth.
    Texel,
    Four,
}

/// What an argument must be.
#[derive(Clone, Copy)]
pub enum Wanted {
    Type(Type),
    /// `i32` or `u32`, in this many lanes.
    Integers(u8),
}

pub struct Parameter {
    pub name: &'static str,
    pub wanted: Wanted,
    pub usage: Use,
    /// Only the last parameter can be.
    pub is_optional: bool,
    /// If the argument must be constant, the least and the most that it can be.
    pub range: Option<(i32, i32)>,
}

pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub access: ImageAccess,
}

impl Texture {
    pub fn of(ty: Type) -> Option<Self> {
        let Type::Opaque(opaque) = ty else {
            return None;
        };
        let image = opaque.image()?;
        Some(Self { opaque, image })
    }

    fn texels(self) -> Option<Texels> {
        match self.opaque {
            Opaque::Formatted(_, texels) => Some(texels),
            _ => None,
        }
    }

    fn has_levels(self) -> bool {
        matches!(self.opaque, Opaque::Texture(_)) && !self.image.is_multisampled
    }

    fn can_filter(self) -> bool {
        self.has_levels() && self.image.texel == Scalar::Float
    }

    fn has_colours_to_filter(self) -> bool {
        self.can_filter() && !self.image.is_shadow && self.image.dimension != Dimension::Line
    }

    fn can_compare(self) -> bool {
        self.has_levels() && self.image.is_shadow
    }

    fn can_load(self) -> bool {
        self.image.dimension != Dimension::Cube
            && self.texels().is_none_or(|texels| texels.can_read)
    }

    fn can_gather(self) -> bool {
        self.has_levels() && matches!(self.image.dimension, Dimension::Flat | Dimension::Cube)
    }

    /// Adds the parameters that a slot stands for, which may be none.
    fn fill(self, slot: Slot, parameters: &mut Vec<Parameter>) {
        let image = self.image;
        let floats = |lanes| Wanted::Type(Type::vector(Scalar::Float, lanes));
        let sampler = |is_shadow| Wanted::Type(Type::Opaque(Opaque::Sampler { is_shadow }));
        let integer = Wanted::Integers(1);
        let mut add = |name, wanted, usage| {
            parameters.push(Parameter {
                name,
                wanted,
                usage,
                is_optional: matches!(slot, Slot::Offset | Slot::OptionalLevel),
                range: match slot {
                    Slot::Component => Some((0, 3)),
                    Slot::Offset => Some((-8, 7)),
                    _ => None,
                },
            });
        };
        match slot {
            Slot::Component if !image.is_shadow => {
                add("component", integer, Use::Role(Role::Component))
            }
            Slot::Texture => add("t", Wanted::Type(Type::Opaque(self.opaque)), Use::Value),
            Slot::Sampler => add("s", sampler(false), Use::Sampler),
            Slot::ComparisonSampler => add("s", sampler(true), Use::Sampler),
            Slot::Coordinates => add("coords", floats(image.axes()), Use::Value),
            Slot::TexelCoordinates => add("coords", Wanted::Integers(image.axes()), Use::Value),
            Slot::Layer if image.is_arrayed => add("array_index", integer, Use::Layer),
            Slot::LevelOrSample if image.is_multisampled => {
                add("sample_index", integer, Use::Role(Role::Sample))
            }
            Slot::LevelOrSample | Slot::OptionalLevel if self.has_levels() => {
                add("level", integer, Use::Role(Role::Lod))
            }
            Slot::SampledLevel if image.is_shadow => add("level", integer, Use::Role(Role::Lod)),
            Slot::SampledLevel => add("level", floats(1), Use::Role(Role::Lod)),
            Slot::Bias => add("bias", floats(1), Use::Role(Role::Bias)),
            Slot::Gradients => {
                add("ddx", floats(image.axes()), Use::Role(Role::GradientX));
                add("ddy", floats(image.axes()), Use::Role(Role::GradientY));
            }
            Slot::Reference => add("depth_ref", floats(1), Use::Role(Role::Reference)),
            Slot::Offset if matches!(image.dimension, Dimension::Flat | Dimension::Volume) => {
                let offset = Wanted::Type(Type::vector(Scalar::Int, image.axes()));
                add("offset", offset, Use::Role(Role::Offset))
            }
            Slot::Value => add(
                "value",
                Wanted::Type(Type::vector(image.texel, 4)),
                Use::Value,
            ),
            _ => {}
        }
    }
}

impl Form {
    /// The signature for one type of texture, if the function takes that.
    pub fn signature(&self, texture: Texture) -> Option<Signature> {
        if !(self.takes)(texture) {
            return None;
        }
        let mut parameters = Vec::new();
        for &slot in self.parameters {
            texture.fill(slot, &mut parameters);
        }
        let image = texture.image;
        let result = match self.result {
            Gives::Nothing => Type::Void,
            Gives::Count => Type::UINT,
            Gives::Size if image.dimension == Dimension::Cube => Type::vector(Scalar::Uint, 2),
            Gives::Size => Type::vector(Scalar::Uint, image.axes()),
            Gives::Texel if image.is_shadow => Type::FLOAT,
            Gives::Texel | Gives::Four => Type::vector(image.texel, 4),
        };
        let access = match self.access {
            ImageAccess::Fetch if texture.texels().is_some() => ImageAccess::Read,
            access => access,
        };
        Some(Signature {
            parameters,
            result,
            access,
        })
    }

    /// The signature for each kind of texture, with floats as its texels.
    pub fn overloads(&self, name: &str) -> Vec<String> {
        let texels = Texels {
            format: ImageFormat::R32f,
            is_bgra: false,
            can_read: true,
            can_write: true,
        };
        let mut overloads = Vec::new();
        for (_, meaning) in NAMED {
            let ty = match meaning {
                Predeclared::Complete(ty) => ty,
                Predeclared::Texture(image) => Type::Opaque(Opaque::Texture(image)),
                Predeclared::StorageTexture(image) => {
                    Type::Opaque(Opaque::Formatted(image, texels))
                }
                _ => continue,
            };
            if let Some(signature) = Texture::of(ty).and_then(|texture| self.signature(texture)) {
                overloads.push(signature.text(name));
            }
        }
        // The 2D texture is the one that most calls are about.
        if let Some(flat) = overloads.iter().position(|text| text.contains("_2d<")) {
            overloads[..=flat].rotate_right(1);
        }
        overloads
    }
}

impl Signature {
    /// An optional parameter has a `?` after its name.
    pub fn text(&self, name: &str) -> String {
        let spell = |ty: Type| match ty {
            Type::Opaque(opaque) => opaque_name(opaque),
            _ => ty.shape().map(shape_name).unwrap_or_default(),
        };
        let mut parameters = Vec::new();
        for parameter in &self.parameters {
            let ty = match parameter.wanted {
                Wanted::Type(ty) => spell(ty),
                Wanted::Integers(lanes) => [Scalar::Int, Scalar::Uint]
                    .map(|kind| spell(Type::vector(kind, lanes)))
                    .join(" or "),
            };
            let mark = if parameter.is_optional { "?" } else { "" };
            parameters.push(format!("{}{mark}: {ty}", parameter.name));
        }
        let head = format!("{name}({})", parameters.join(", "));
        match self.result {
            Type::Void => head,
            result => format!("{head} -> {}", spell(result)),
        }
    }
}

const fn form(
    takes: fn(Texture) -> bool,
    parameters: &'static [Slot],
    result: Gives,
    access: ImageAccess,
) -> Form {
    Form {
        takes,
        parameters,
        result,
        access,
    }
}

#[rustfmt::skip]
mod forms {
    use super::Slot::{
        Bias, ComparisonSampler, Component, Coordinates, Gradients, Layer, LevelOrSample, Offset,
        OptionalLevel, Reference, SampledLevel, Sampler, TexelCoordinates, Texture as T, Value,
    };
    use super::{Dimension, Form, Gives, Image, ImageAccess, Op, Opaque, Texture, form};

    pub static DIMENSIONS: Form = form(|_| true, &[T, OptionalLevel], Gives::Size, ImageAccess::Size);
    pub static LAYERS: Form = form(|texture| texture.image.is_arrayed,
        &[T], Gives::Count, ImageAccess::Layers);
    pub static LEVELS: Form = form(Texture::has_levels,
        &[T], Gives::Count, ImageAccess::Query(Op::ImageLevels));
    pub static SAMPLES: Form = form(|texture| texture.image.is_multisampled,
        &[T], Gives::Count, ImageAccess::Query(Op::ImageSamples));
    pub static LOAD: Form = form(Texture::can_load,
        &[T, TexelCoordinates, Layer, LevelOrSample], Gives::Texel, ImageAccess::Fetch);
    pub static STORE: Form = form(|texture| texture.texels().is_some_and(|texels| texels.can_write),
        &[T, TexelCoordinates, Layer, Value], Gives::Nothing, ImageAccess::Write);
    pub static SAMPLE: Form = form(Texture::can_filter,
        &[T, Sampler, Coordinates, Layer, Offset], Gives::Texel, ImageAccess::Sample);
    pub static SAMPLE_BIAS: Form = form(Texture::has_colours_to_filter,
        &[T, Sampler, Coordinates, Layer, Bias, Offset], Gives::Texel, ImageAccess::Sample);
    pub static SAMPLE_LEVEL: Form = form(Texture::can_filter,
        &[T, Sampler, Coordinates, Layer, SampledLevel, Offset], Gives::Texel, ImageAccess::Sample);
    pub static SAMPLE_GRAD: Form = form(Texture::has_colours_to_filter,
        &[T, Sampler, Coordinates, Layer, Gradients, Offset], Gives::Texel, ImageAccess::Sample);
    pub static SAMPLE_INSIDE: Form = form(
        |texture| [Opaque::External, Opaque::Texture(Image::plain(Dimension::Flat))].contains(&texture.opaque),
        &[T, Sampler, Coordinates], Gives::Texel, ImageAccess::SampleInside);
    pub static COMPARE: Form = form(Texture::can_compare,
        &[T, ComparisonSampler, Coordinates, Layer, Reference, Offset], Gives::Texel, ImageAccess::Sample);
    pub static COMPARE_LEVEL: Form = form(Texture::can_compare,
        &[T, ComparisonSampler, Coordinates, Layer, Reference, Offset], Gives::Texel,
        ImageAccess::SampleFirstLevel);
    pub static GATHER: Form = form(Texture::can_gather,
        &[Component, T, Sampler, Coordinates, Layer, Offset], Gives::Four, ImageAccess::Gather);
    pub static GATHER_COMPARE: Form = form(Texture::can_compare,
        &[T, ComparisonSampler, Coordinates, Layer, Reference, Offset], Gives::Four, ImageAccess::Gather);
}
pub use forms::{
    COMPARE, COMPARE_LEVEL, DIMENSIONS, GATHER, GATHER_COMPARE, LAYERS, LEVELS, LOAD, SAMPLE,
    SAMPLE_BIAS, SAMPLE_GRAD, SAMPLE_INSIDE, SAMPLE_LEVEL, SAMPLES, STORE,
};
