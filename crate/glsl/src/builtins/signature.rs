//! Expands a row's signature, such as `T(T, T, S)`, into overloads.
//!
//! | Word | Type |
//! |---|---|
//! | `T` | each type of the row's family in turn |
//! | `S` | the scalar that `T` is made of, or that its texels are |
//! | `B` `I` `U` `F` `D` `L` `UL` | the shape of `T` in bool, int, uint, float, double, int64_t, uint64_t |
//! | `H` `I16` `U16`, `signed` | the same in float16_t, int16_t, uint16_t; `T` with a sign |
//! | `C` `R` `T'` | a column, a row and the transpose of the matrix `T` |
//! | `S3`, `S4` | a vector of `S` |
//! | a type's name | that type |
//! | others | what suits the image `T`: see [`image_word`] |
//!
//! A parameter may start with `out`, `const` or `place` (it must be a variable), and one that ends
//! with `?` may be left out. One that ends with `??` may be given only in a fragment shader.

use super::{Family, FunctionRow};
use crate::profile::Profile;
use crate::type_names::{built_in_type, image_named, type_exists};
use shaderscope_ir::{Kinds, Role, Scalar, Shape};
use shaderscope_tree::intrinsic::{Overload, Parameter, Use};
use shaderscope_tree::types::{Dimension, Image, Length, Opaque, Type, Types};
use smallvec::SmallVec;

impl FunctionRow {
    /// The row's overloads whose types all exist in `profile`.
    pub fn expand(&self, profile: &Profile, types: &mut Types, mut add: impl FnMut(Overload)) {
        let (result, parameters) = self
            .signature
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or_default();
        'family: for generic in members(self.family)
            .into_iter()
            .filter(|&ty| type_exists(ty, profile))
        {
            let Some((result, _)) = word(result, generic, profile, types) else {
                continue;
            };
            let mut overload = Overload {
                name: self.name,
                intrinsic: self.intrinsic,
                result,
                parameters: SmallVec::new(),
            };
            for text in parameters.split(", ").filter(|text| !text.is_empty()) {
                if text.ends_with('?') {
                    add(Overload {
                        parameters: overload.parameters.clone(),
                        ..overload
                    });
                }
                let (prefix, name) = text
                    .trim_end_matches('?')
                    .split_once(' ')
                    .unwrap_or(("", text.trim_end_matches('?')));
                let is_allowed = !text.ends_with("??") || profile.kind.is_fragment();
                let (ty, usage) = match word(name, generic, profile, types) {
                    Some(parameter) if is_allowed => parameter,
                    _ => continue 'family,
                };
                let usage = match prefix {
                    "out" => Use::Out,
                    "place" => Use::Place,
                    _ => usage,
                };
                overload.parameters.push(Parameter {
                    ty,
                    usage,
                    is_constant: prefix == "const",
                });
            }
            add(overload);
        }
    }
}

/// The types that `T` stands for.
fn members(family: Family) -> SmallVec<[Type; 32]> {
    // Floats come first, as those are the overloads that a message should show.
    let scalars = |kinds: Kinds| {
        let others = Scalar::ALL
            .into_iter()
            .filter(|&scalar| scalar != Scalar::Float);
        std::iter::once(Scalar::Float)
            .chain(others)
            .filter(move |&scalar| kinds.contains(scalar))
    };
    let shapes = |kinds, sizes: &[(u8, u8)]| {
        let of = |scalar| {
            sizes.iter().map(move |&(columns, rows)| {
                Type::Shaped(Shape {
                    scalar,
                    columns,
                    rows,
                })
            })
        };
        scalars(kinds).flat_map(of).collect()
    };
    let images = |endings: &str, kinds, make: fn(Image) -> Opaque| {
        let of = |image: Image| {
            scalars(if image.is_shadow {
                Kinds::FLOAT32
            } else {
                kinds
            })
            .map(move |texel| Image { texel, ..image })
        };
        endings
            .split(' ')
            .filter_map(image_named)
            .flat_map(of)
            .map(|image| Type::Opaque(make(image)))
            .collect()
    };
    const TEXELS: Kinds = Kinds::FLOAT32.or(Kinds::INTEGER32);
    match family {
        Family::One => SmallVec::from_slice(&[Type::Void]),
        Family::Scalars(kinds) => shapes(kinds, &[(1, 1)]),
        Family::Lanes(kinds) => shapes(kinds, &[(1, 1), (1, 2), (1, 3), (1, 4)]),
        Family::Vectors(kinds) => shapes(kinds, &[(1, 2), (1, 3), (1, 4)]),
        Family::Squares => shapes(Kinds::FLOAT, &[(2, 2), (3, 3), (4, 4)]),
        Family::Matrices => shapes(
            Kinds::FLOAT,
            &[
                (2, 2),
                (3, 3),
                (4, 4),
                (2, 3),
                (2, 4),
                (3, 2),
                (3, 4),
                (4, 2),
                (4, 3),
            ],
        ),
        Family::Samplers(endings) => images(endings, TEXELS, Opaque::Combined),
        Family::Textures(endings) => images(endings, TEXELS, Opaque::Texture),
        Family::FloatSamplers(endings) => images(endings, Kinds::FLOAT32, Opaque::Combined),
        Family::Images(endings, kinds) => images(endings, kinds, Opaque::Storage),
        Family::SubpassInputs { is_multisampled } => {
            let input = |texel| {
                Opaque::Storage(Image {
                    texel,
                    is_multisampled,
                    ..Image::plain(Dimension::Subpass)
                })
            };
            scalars(TEXELS)
                .map(|texel| Type::Opaque(input(texel)))
                .collect()
        }
    }
}

/// The type that a word of a signature means where `T` is `generic`, if the language has that type.
fn word(text: &str, generic: Type, profile: &Profile, types: &mut Types) -> Option<(Type, Use)> {
    let derived = match generic {
        _ if text == "T" => Some((generic, Use::Value)),
        _ if text == "vec3[3]" => Some((
            types.array(Type::vector(Scalar::Float, 3), Length::Fixed(3)),
            Use::Value,
        )),
        Type::Shaped(shape) => {
            shape_word(text, shape).map(|shape| (Type::Shaped(shape), Use::Value))
        }
        Type::Opaque(Opaque::Combined(image) | Opaque::Texture(image) | Opaque::Storage(image)) => {
            image_word(text, image, types)
        }
        _ => None,
    };
    let named = || {
        if text == "string" {
            Some(Type::Text)
        } else {
            Some(built_in_type(text, profile)?.0)
        }
    };
    derived
        .or_else(|| Some((named()?, Use::Value)))
        .filter(|&(ty, _)| type_exists(ty, profile))
}

fn shape_word(text: &str, shape: Shape) -> Option<Shape> {
    let of = |scalar| Shape { scalar, ..shape };
    let lanes = |rows| Shape {
        columns: 1,
        rows,
        ..shape
    };
    Some(match text {
        "S" => lanes(1),
        "S3" => lanes(3),
        "C" => lanes(shape.rows),
        "R" => lanes(shape.columns),
        "T'" => Shape {
            columns: shape.rows,
            rows: shape.columns,
            ..shape
        },
        "B" => of(Scalar::Bool),
        "I" => of(Scalar::Int),
        "U" => of(Scalar::Uint),
        "F" => of(Scalar::Float),
        "D" => of(Scalar::Double),
        "L" => of(Scalar::Int64),
        "UL" => of(Scalar::Uint64),
        "H" => of(Scalar::Half),
        "I16" => of(Scalar::Int16),
        "U16" => of(Scalar::Uint16),
        "signed" => of(Scalar::integer(shape.scalar.width(), true)),
        _ => return None,
    })
}

/// The type and the use of a parameter or result that depends on the image.
fn image_word(text: &str, image: Image, types: &mut Types) -> Option<(Type, Use)> {
    let floats = |lanes| Type::vector(Scalar::Float, lanes);
    let ints = |lanes| Type::vector(Scalar::Int, lanes);
    let axes = image.axes();
    let lanes = image.coordinate_lanes();
    let is_cube = image.dimension == Dimension::Cube;
    Some(match text {
        "S" => (Type::vector(image.texel, 1), Use::Value),
        "S4" => (Type::vector(image.texel, 4), Use::Value),
        "texel" => (
            Type::vector(image.texel, if image.is_shadow { 1 } else { 4 }),
            Use::Value,
        ),
        "size" => (ints(lanes - u8::from(is_cube)), Use::Value),
        "axes" => (floats(axes), Use::Value),
        "P" if image.is_shadow => (floats((lanes + 1).clamp(3, 4)), Use::ShadowCoordinate),
        "P" | "coordinate" => (floats(lanes), Use::Value),
        "position" => (ints(if is_cube { 3 } else { lanes }), Use::Value),
        "projective" => (
            floats(if image.is_shadow { 4 } else { axes + 1 }),
            Use::Projective,
        ),
        "projective4" => (floats(4), Use::Projective),
        "reference" => (Type::FLOAT, Use::Role(Role::Reference)),
        "bias" => (Type::FLOAT, Use::Role(Role::Bias)),
        "lod" => (Type::FLOAT, Use::Role(Role::Lod)),
        "level" => (Type::INT, Use::Role(Role::Lod)),
        "clamp" => (Type::FLOAT, Use::Role(Role::MinLod)),
        "dx" => (floats(axes), Use::Role(Role::GradientX)),
        "dy" => (floats(axes), Use::Role(Role::GradientY)),
        "offset" => (ints(axes), Use::Role(Role::Offset)),
        "offsets" => (
            types.array(ints(2), Length::Fixed(4)),
            Use::Role(Role::Offsets),
        ),
        "sample" => (Type::INT, Use::Role(Role::Sample)),
        "component" => (Type::INT, Use::Role(Role::Component)),
        _ => return None,
    })
}
