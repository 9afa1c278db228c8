//! WGSL's types, in the terms of the typed tree: their names, and the classes that its rules speak of.

use crate::words::{ACCESS_MODES, address_space_name};
use shaderscope_ir::spirv::ImageFormat;
use shaderscope_ir::{Scalar, Shape};
use shaderscope_tree::types::{Dimension, Image, Length, Opaque, Texels, Type, Types};
use shaderscope_tree::{ExpressionKind, Storage, Tree};

/// The type of `1`. WGSL has no 64-bit numbers of its own, so those stand for the abstract ones,
/// which have the same range and exist only at compile time.
pub const ABSTRACT_INT: Scalar = Scalar::Int64;
/// The type of `1.0`.
pub const ABSTRACT_FLOAT: Scalar = Scalar::Double;

/// Each scalar's name, and the letter that ends the short names of its vectors.
const SCALARS: [(&str, &str, Scalar); 7] = [
    ("bool", "", Scalar::Bool),
    ("i32", "i", Scalar::Int),
    ("u32", "u", Scalar::Uint),
    ("f32", "f", Scalar::Float),
    ("f16", "h", Scalar::Half),
    ("abstract-int", "", ABSTRACT_INT),
    ("abstract-float", "", ABSTRACT_FLOAT),
];

pub const FORMATS: [(&str, ImageFormat); 40] = [
    ("rgba8unorm", ImageFormat::Rgba8),
    ("rgba8snorm", ImageFormat::Rgba8Snorm),
    ("rgba8uint", ImageFormat::Rgba8ui),
    ("rgba8sint", ImageFormat::Rgba8i),
    ("rgba16unorm", ImageFormat::Rgba16),
    ("rgba16snorm", ImageFormat::Rgba16Snorm),
    ("rgba16uint", ImageFormat::Rgba16ui),
    ("rgba16sint", ImageFormat::Rgba16i),
    ("rgba16float", ImageFormat::Rgba16f),
    ("rgba32uint", ImageFormat::Rgba32ui),
    ("rgba32sint", ImageFormat::Rgba32i),
    ("rgba32float", ImageFormat::Rgba32f),
    ("rg8unorm", ImageFormat::Rg8),
    ("rg8snorm", ImageFormat::Rg8Snorm),
    ("rg8uint", ImageFormat::Rg8ui),
    ("rg8sint", ImageFormat::Rg8i),
    ("rg16unorm", ImageFormat::Rg16),
    ("rg16snorm", ImageFormat::Rg16Snorm),
    ("rg16uint", ImageFormat::Rg16ui),
    ("rg16sint", ImageFormat::Rg16i),
    ("rg16float", ImageFormat::Rg16f),
    ("rg32uint", ImageFormat::Rg32ui),
    ("rg32sint", ImageFormat::Rg32i),
    ("rg32float", ImageFormat::Rg32f),
    ("r8unorm", ImageFormat::R8),
    ("r8snorm", ImageFormat::R8Snorm),
    ("r8uint", ImageFormat::R8ui),
    ("r8sint", ImageFormat::R8i),
    ("r16unorm", ImageFormat::R16),
    ("r16snorm", ImageFormat::R16Snorm),
    ("r16uint", ImageFormat::R16ui),
    ("r16sint", ImageFormat::R16i),
    ("r16float", ImageFormat::R16f),
    ("r32uint", ImageFormat::R32ui),
    ("r32sint", ImageFormat::R32i),
    ("r32float", ImageFormat::R32f),
    ("rgb10a2unorm", ImageFormat::Rgb10A2),
    ("rgb10a2uint", ImageFormat::Rgb10a2ui),
    ("rg11b10ufloat", ImageFormat::R11fG11fB10f),
    (BGRA, ImageFormat::Rgba8),
];
pub const BGRA: &str = "bgra8unorm";

/// The kind of number that a texel of the named format is read as.
pub fn texel_of(format: &str) -> Scalar {
    if format.ends_with("uint") {
        Scalar::Uint
    } else if format.ends_with("sint") {
        Scalar::Int
    } else {
        Scalar::Float
    }
}

/// What the name of a built-in type stands for. All but the first need a template list.
#[derive(Clone, Copy, PartialEq)]
pub enum Predeclared {
    Complete(Type),
    /// A vector or a matrix, with its columns and its rows.
    Shaped(u8, u8),
    Array,
    Atomic,
    Pointer,
    Texture(Image),
    StorageTexture(Image),
}

const fn image(dimension: Dimension, is_arrayed: bool, is_multisampled: bool) -> Image {
    Image {
        is_arrayed,
        is_multisampled,
        ..Image::plain(dimension)
    }
}

const fn depth(image: Image) -> Predeclared {
    let image = Image {
        is_shadow: true,
        ..image
    };
    Predeclared::Complete(Type::Opaque(Opaque::Texture(image)))
}

const fn sampler(is_shadow: bool) -> Predeclared {
    Predeclared::Complete(Type::Opaque(Opaque::Sampler { is_shadow }))
}

const LINE: Image = image(Dimension::Line, false, false);
const FLAT: Image = image(Dimension::Flat, false, false);
const FLAT_ARRAY: Image = image(Dimension::Flat, true, false);
const MULTISAMPLED: Image = image(Dimension::Flat, false, true);
const VOLUME: Image = image(Dimension::Volume, false, false);
const CUBE: Image = image(Dimension::Cube, false, false);
const CUBE_ARRAY: Image = image(Dimension::Cube, true, false);

/// The built-in types other than scalars, vectors and matrices.
pub const NAMED: [(&str, Predeclared); 22] = [
    ("array", Predeclared::Array),
    ("atomic", Predeclared::Atomic),
    ("ptr", Predeclared::Pointer),
    ("sampler", sampler(false)),
    ("sampler_comparison", sampler(true)),
    ("texture_1d", Predeclared::Texture(LINE)),
    ("texture_2d", Predeclared::Texture(FLAT)),
    ("texture_2d_array", Predeclared::Texture(FLAT_ARRAY)),
    ("texture_3d", Predeclared::Texture(VOLUME)),
    ("texture_cube", Predeclared::Texture(CUBE)),
    ("texture_cube_array", Predeclared::Texture(CUBE_ARRAY)),
    (
        "texture_multisampled_2d",
        Predeclared::Texture(MULTISAMPLED),
    ),
    ("texture_depth_2d", depth(FLAT)),
    ("texture_depth_2d_array", depth(FLAT_ARRAY)),
    ("texture_depth_cube", depth(CUBE)),
    ("texture_depth_cube_array", depth(CUBE_ARRAY)),
    ("texture_depth_multisampled_2d", depth(MULTISAMPLED)),
    (
        "texture_external",
        Predeclared::Complete(Type::Opaque(Opaque::External)),
    ),
    ("texture_storage_1d", Predeclared::StorageTexture(LINE)),
    ("texture_storage_2d", Predeclared::StorageTexture(FLAT)),
    (
        "texture_storage_2d_array",
        Predeclared::StorageTexture(FLAT_ARRAY),
    ),
    ("texture_storage_3d", Predeclared::StorageTexture(VOLUME)),
];

pub fn predeclared(name: &str) -> Option<Predeclared> {
    let side = |digit: u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
    let (columns, rows, suffix) = match *name.as_bytes() {
        [b'v', b'e', b'c', rows, ..] => (1, side(rows)?, &name[4..]),
        [b'm', b'a', b't', columns, b'x', rows, ..] => (side(columns)?, side(rows)?, &name[6..]),
        _ => {
            if let Some(&(.., scalar)) = SCALARS.iter().find(|&&(own, ..)| own == name) {
                return Some(Predeclared::Complete(Type::vector(scalar, 1)));
            }
            return NAMED
                .iter()
                .find(|&&(own, _)| own == name)
                .map(|&(_, meaning)| meaning);
        }
    };
    if suffix.is_empty() {
        return Some(Predeclared::Shaped(columns, rows));
    }
    let &(.., scalar) = SCALARS.iter().find(|&&(_, letter, _)| letter == suffix)?;
    if columns > 1 && !scalar.is_float() {
        return None;
    }
    Some(Predeclared::Complete(Type::Shaped(Shape {
        scalar,
        rows,
        columns,
    })))
}

/// The name of every built-in type.
pub fn predeclared_names() -> Vec<String> {
    let mut names: Vec<String> = NAMED.iter().map(|&(name, _)| name.into()).collect();
    names.extend(SCALARS[..5].iter().map(|&(name, ..)| name.into()));
    for rows in 2..=4 {
        for suffix in ["", "i", "u", "f", "h"] {
            names.push(format!("vec{rows}{suffix}"));
            for columns in 2..=4 {
                names.push(format!("mat{columns}x{rows}{suffix}"));
            }
        }
    }
    names.retain(|name| predeclared(name).is_some());
    names
}

fn spelling(scalar: Scalar) -> (&'static str, &'static str) {
    let found = SCALARS.iter().find(|&&(.., own)| own == scalar);
    found.map_or(("?", ""), |&(name, letter, _)| (name, letter))
}

pub fn scalar_name(scalar: Scalar) -> &'static str {
    spelling(scalar).0
}

pub fn shape_name(shape: Shape) -> String {
    let (name, letter) = spelling(shape.scalar);
    let head = match (shape.columns, shape.rows) {
        (1, 1) => return name.into(),
        (1, rows) => format!("vec{rows}"),
        (columns, rows) => format!("mat{columns}x{rows}"),
    };
    if letter.is_empty() {
        format!("{head}<{name}>")
    } else {
        head + letter
    }
}

fn name_of(meaning: Predeclared) -> &'static str {
    let found = NAMED.iter().find(|&&(_, own)| own == meaning);
    found.map_or("?", |&(name, _)| name)
}

pub fn opaque_name(opaque: Opaque) -> String {
    let of_floats = |image| Image {
        texel: Scalar::Float,
        ..image
    };
    match opaque {
        Opaque::Texture(image) if !image.is_shadow => {
            let head = name_of(Predeclared::Texture(of_floats(image)));
            format!("{head}<{}>", scalar_name(image.texel))
        }
        Opaque::Formatted(image, texels) => {
            let head = name_of(Predeclared::StorageTexture(of_floats(image)));
            let access = access_name(texels.can_read, texels.can_write);
            format!("{head}<{}, {access}>", format_name(texels))
        }
        _ => name_of(Predeclared::Complete(Type::Opaque(opaque))).into(),
    }
}

fn format_name(texels: Texels) -> &'static str {
    if texels.is_bgra {
        return BGRA;
    }
    let found = FORMATS.iter().find(|&&(_, format)| format == texels.format);
    found.map_or("?", |&(name, _)| name)
}

pub fn access_name(can_read: bool, can_write: bool) -> &'static str {
    let found = ACCESS_MODES
        .iter()
        .find(|&&(_, mode)| mode == (can_read, can_write));
    found.map_or("?", |&(name, _)| name)
}

/// A type as WGSL writes it.
pub fn type_name(tree: &Tree, ty: Type) -> String {
    if let Some(array) = tree.types.as_array(ty) {
        let element = type_name(tree, array.element);
        return match array.length {
            Length::Fixed(length) => format!("array<{element}, {length}>"),
            Length::Unsized => format!("array<{element}>"),
            Length::Specialized(length, _) => match tree[length].kind {
                ExpressionKind::Variable(id) => {
                    format!("array<{element}, {}>", &tree.names[tree[id].name])
                }
                _ => format!("array<{element}, …>"),
            },
        };
    }
    if let Some(pointer) = tree.types.as_pointer(ty) {
        let space = address_space_name(pointer.storage);
        let pointee = type_name(tree, pointer.pointee);
        if pointer.storage != Storage::Buffer {
            return format!("ptr<{space}, {pointee}>");
        }
        return format!(
            "ptr<{space}, {pointee}, {}>",
            access_name(true, pointer.can_write)
        );
    }
    match ty {
        Type::Shaped(shape) => shape_name(shape),
        Type::Atomic(scalar) => format!("atomic<{}>", scalar_name(scalar)),
        Type::Opaque(opaque) => opaque_name(opaque),
        Type::Struct(id) => tree.types[id]
            .name
            .map_or("?", |name| &tree.names[name])
            .into(),
        Type::Void => "nothing".into(),
        _ => "?".into(),
    }
}

pub fn is_abstract(scalar: Scalar) -> bool {
    scalar == ABSTRACT_INT || scalar == ABSTRACT_FLOAT
}

/// What an abstract number becomes where nothing asks for another type.
pub fn concrete(scalar: Scalar) -> Scalar {
    match scalar {
        ABSTRACT_INT => Scalar::Int,
        ABSTRACT_FLOAT => Scalar::Float,
        _ => scalar,
    }
}

/// Whether a number becomes another kind without being asked.
pub fn converts(from: Scalar, to: Scalar) -> bool {
    from == to
        || (from == ABSTRACT_INT && to != Scalar::Bool)
        || (from == ABSTRACT_FLOAT && to.is_float())
}

/// The kind that both convert to.
pub fn common_scalar(first: Scalar, second: Scalar) -> Option<Scalar> {
    if converts(first, second) {
        Some(second)
    } else if converts(second, first) {
        Some(first)
    } else {
        None
    }
}

/// Whether it is data, as opposed to a pointer, a texture or a sampler.
pub fn is_plain(ty: Type) -> bool {
    matches!(
        ty,
        Type::Shaped(_) | Type::Atomic(_) | Type::Array(_) | Type::Struct(_) | Type::Error
    )
}

/// Whether its values can be made, copied and passed.
pub fn is_constructible(types: &Types, ty: Type) -> bool {
    let contents = types.contents(ty);
    is_plain(ty) && !contents.has_atomic && !contents.has_open_length
}

/// Whether it is an array whose length the bound buffer decides, or a struct that ends in one.
pub fn has_runtime_size(types: &Types, ty: Type) -> bool {
    match ty {
        Type::Struct(_) => types.contents(ty).has_open_length,
        _ => types.is_unsized(ty),
    }
}
