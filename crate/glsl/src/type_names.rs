//! The names of built-in types. They are regular enough to be taken apart rather than listed.

use crate::profile::feature::{
    ALWAYS, ATOMIC_COUNTERS, BUFFER_SAMPLERS, CUBE_ARRAY_SAMPLERS, DESKTOP, DOUBLES, IMAGES, INT64,
    MODERN, MULTISAMPLE_ARRAY_SAMPLERS, MULTISAMPLE_SAMPLERS, NON_SQUARE_MATRICES,
    RECTANGLE_SAMPLERS, SHADOW_SAMPLERS, SKSL, SKSL_PROGRAMS, VOLUME_SAMPLERS, VULKAN,
};
use crate::profile::vulkan::{
    FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, LONG_IMAGES, RAY_QUERIES, RAYS,
};
use crate::profile::{Feature, NEVER, Profile, since, sksl_rule};
use shaderscope_ir::{IS_COMPLETE, Scalar, Shape};
use shaderscope_tree::Tree;
use shaderscope_tree::types::{Child, Dimension, Image, Opaque, Type};

/// GLSL's name for each scalar, and its prefix for `vec` and `mat`.
const GLSL_SCALARS: [(&str, &str, Scalar); 7] = [
    ("float", "", Scalar::Float),
    ("int", "i", Scalar::Int),
    ("bool", "b", Scalar::Bool),
    ("uint", "u", Scalar::Uint),
    ("double", "d", Scalar::Double),
    ("int64_t", "i64", Scalar::Int64),
    ("uint64_t", "u64", Scalar::Uint64),
];

/// As [`GLSL_SCALARS`], for the names that say their width, with what each needs.
const SIZED_SCALARS: [(&str, &str, Scalar, Feature); 9] = [
    ("float16_t", "f16", Scalar::Half, FLOAT16),
    ("float32_t", "f32", Scalar::Float, FLOAT32),
    ("float64_t", "f64", Scalar::Double, FLOAT64),
    ("int8_t", "i8", Scalar::Int8, INT8),
    ("uint8_t", "u8", Scalar::Uint8, INT8),
    ("int16_t", "i16", Scalar::Int16, INT16),
    ("uint16_t", "u16", Scalar::Uint16, INT16),
    ("int32_t", "i32", Scalar::Int, INT32),
    ("uint32_t", "u32", Scalar::Uint, INT32),
];

const RAY_TYPES: [(&str, Type, Feature); 2] = [
    (
        "accelerationStructureEXT",
        Type::Opaque(Opaque::AccelerationStructure),
        RAYS,
    ),
    ("rayQueryEXT", Type::RayQuery, RAY_QUERIES),
];

/// `half` and `short` compute in 32 bits, so they are other names for `float` and `int`.
const SKSL_SCALARS: [(&str, Scalar, Feature); 8] = [
    ("float", Scalar::Float, ALWAYS),
    ("int", Scalar::Int, ALWAYS),
    ("bool", Scalar::Bool, ALWAYS),
    ("uint", Scalar::Uint, MODERN),
    ("double", Scalar::Double, DOUBLES),
    ("half", Scalar::Float, ALWAYS),
    ("short", Scalar::Int, ALWAYS),
    ("ushort", Scalar::Uint, MODERN),
];

/// `2DRect` must be tried before `2D`, which is a prefix of it.
const DIMENSIONS: [(&str, Dimension); 6] = [
    ("1D", Dimension::Line),
    ("2DRect", Dimension::Rectangle),
    ("2D", Dimension::Flat),
    ("3D", Dimension::Volume),
    ("Cube", Dimension::Cube),
    ("Buffer", Dimension::Buffer),
];

const SINGLE_NAMES: [(&str, Opaque, Feature); 7] = [
    (
        "sampler",
        Opaque::Sampler { is_shadow: false },
        VULKAN.sksl(NEVER),
    ),
    (
        "samplerShadow",
        Opaque::Sampler { is_shadow: true },
        VULKAN.sksl(NEVER),
    ),
    ("atomic_uint", Opaque::AtomicCounter, ATOMIC_COUNTERS),
    ("shader", Opaque::Child(Child::Shader), SKSL),
    ("colorFilter", Opaque::Child(Child::ColorFilter), SKSL),
    ("blender", Opaque::Child(Child::Blender), SKSL),
    (
        "fragmentProcessor",
        Opaque::Child(Child::Processor),
        SKSL_PROGRAMS,
    ),
];

/// The type that `name` stands for in some version of the profile's dialect, and what it needs.
pub fn built_in_type(name: &str, profile: &Profile) -> Option<(Type, Feature)> {
    if name == "void" {
        return Some((Type::Void, ALWAYS));
    }
    // The enums that every fragment processor knows.
    if matches!(name, "GrClipEdgeType" | "PMConversion") && profile.follows(sksl_rule::HOST_ENUMS) {
        return Some((Type::INT, ALWAYS));
    }
    let in_sksl = if profile.follows(sksl_rule::OWN_TYPE_NAMES) {
        sksl_shape(name)
    } else {
        None
    };
    if let Some((shape, feature)) = in_sksl.or_else(|| glsl_shape(name)) {
        // GLSL got the name `mat2x2` only with the matrices that are not square.
        let is_plain = shape.rows == shape.columns
            && (profile.follows(sksl_rule::OWN_TYPE_NAMES) || !name.contains('x'));
        let feature = if shape.is_matrix() && !is_plain && profile.has(feature) {
            NON_SQUARE_MATRICES
        } else {
            feature
        };
        return Some((Type::Shaped(shape), feature));
    }
    if profile.has_later_extensions()
        && let Some(found) = later_type(name, profile)
    {
        return Some(found);
    }
    let single = SINGLE_NAMES
        .iter()
        .find(|row| row.0 == name)
        .map(|&(_, opaque, feature)| (opaque, feature));
    let (opaque, feature) = single.or_else(|| image_type(name, profile))?;
    Some((Type::Opaque(opaque), feature))
}

fn size(digit: u8) -> Option<u8> {
    match digit {
        b'2'..=b'4' => Some(digit - b'0'),
        _ => None,
    }
}

/// The shape that `name` spells, given a scalar's own name and its prefix for `vec` and `mat`.
fn shape_named(name: &str, scalar_name: &str, prefix: &str, scalar: Scalar) -> Option<Shape> {
    let (columns, rows) = match *name.strip_prefix(prefix).unwrap_or_default().as_bytes() {
        _ if name == scalar_name => (1, 1),
        [b'v', b'e', b'c', lanes] => (1, size(lanes)?),
        [b'm', b'a', b't', both] if scalar.is_float() => (size(both)?, size(both)?),
        [b'm', b'a', b't', columns, b'x', rows] if scalar.is_float() => {
            (size(columns)?, size(rows)?)
        }
        _ => return None,
    };
    Some(Shape {
        scalar,
        columns,
        rows,
    })
}

fn glsl_shape(name: &str) -> Option<(Shape, Feature)> {
    GLSL_SCALARS
        .iter()
        .find_map(|&(scalar_name, prefix, scalar)| {
            Some((
                shape_named(name, scalar_name, prefix, scalar)?,
                scalar_feature(scalar),
            ))
        })
}

/// A type of one of Vulkan's later extensions.
fn later_type(name: &str, profile: &Profile) -> Option<(Type, Feature)> {
    for (scalar_name, prefix, scalar, feature) in SIZED_SCALARS {
        if let Some(shape) = shape_named(name, scalar_name, prefix, scalar) {
            return Some((Type::Shaped(shape), feature));
        }
    }
    for (prefix, texel) in [("i64image", Scalar::Int64), ("u64image", Scalar::Uint64)] {
        if let Some(image) = name.strip_prefix(prefix).and_then(image_named)
            && !image.is_shadow
        {
            let opaque = Opaque::Storage(Image { texel, ..image });
            return Some((Type::Opaque(opaque), opaque_feature(opaque, profile)));
        }
    }
    let &(_, ty, feature) = RAY_TYPES.iter().find(|row| row.0 == name)?;
    Some((ty, feature))
}

fn scalar_feature(scalar: Scalar) -> Feature {
    match scalar {
        Scalar::Uint => MODERN,
        Scalar::Double => DOUBLES,
        Scalar::Int64 | Scalar::Uint64 => INT64,
        Scalar::Half => FLOAT16,
        Scalar::Int16 | Scalar::Uint16 => INT16,
        Scalar::Int8 | Scalar::Uint8 => INT8,
        _ => ALWAYS,
    }
}

fn sksl_shape(name: &str) -> Option<(Shape, Feature)> {
    SKSL_SCALARS
        .iter()
        .find_map(|&(scalar_name, scalar, feature)| {
            let (columns, rows) = match *name.strip_prefix(scalar_name)?.as_bytes() {
                [] => (1, 1),
                [lanes] => (1, size(lanes)?),
                [columns, b'x', rows] if scalar.is_float() => (size(columns)?, size(rows)?),
                _ => return None,
            };
            Some((
                Shape {
                    scalar,
                    columns,
                    rows,
                },
                feature,
            ))
        })
}

/// The float image that the end of a type's name describes: `2DArrayShadow`.
pub fn image_named(suffix: &str) -> Option<Image> {
    use Dimension::{Buffer, Cube, Flat, Line, Volume};
    let (mut rest, dimension) = DIMENSIONS
        .iter()
        .find_map(|&(text, each)| Some((suffix.strip_prefix(text)?, each)))?;
    let mut eat = |word: &str| match rest.strip_prefix(word) {
        Some(after) => {
            rest = after;
            true
        }
        None => false,
    };
    let is_multisampled = eat("MS");
    let is_arrayed = eat("Array");
    let is_shadow = eat("Shadow");
    let exists = rest.is_empty()
        && (!is_multisampled || (dimension == Flat && !is_shadow))
        && (!is_arrayed || matches!(dimension, Line | Flat | Cube))
        && (!is_shadow || !matches!(dimension, Volume | Buffer));
    if !exists {
        return None;
    }
    Some(Image {
        texel: Scalar::Float,
        dimension,
        is_multisampled,
        is_arrayed,
        is_shadow,
    })
}

fn image_type(name: &str, profile: &Profile) -> Option<(Opaque, Feature)> {
    [("", Scalar::Float), ("i", Scalar::Int), ("u", Scalar::Uint)]
        .into_iter()
        .find_map(|(prefix, texel)| {
            let rest = name.strip_prefix(prefix)?;
            let image = |family: &str| {
                Some(Image {
                    texel,
                    ..image_named(rest.strip_prefix(family)?)?
                })
            };
            let opaque = if let Some(samples @ ("" | "MS")) = rest.strip_prefix("subpassInput") {
                Opaque::Storage(Image {
                    texel,
                    is_multisampled: samples == "MS",
                    ..Image::plain(Dimension::Subpass)
                })
            } else if let Some(image) =
                image("sampler").filter(|image| !image.is_shadow || texel == Scalar::Float)
            {
                Opaque::Combined(image)
            } else if let Some(image) = image("texture").filter(|image| !image.is_shadow) {
                Opaque::Texture(image)
            } else {
                Opaque::Storage(image("image").filter(|image| !image.is_shadow)?)
            };
            Some((opaque, opaque_feature(opaque, profile)))
        })
}

/// The first feature that this type needs and the profile lacks, or else one that it has.
fn opaque_feature(opaque: Opaque, profile: &Profile) -> Feature {
    let (image, family) = match opaque {
        Opaque::Combined(image) => (image, ALWAYS.sksl(310)),
        Opaque::Storage(image) if image.texel.width() == 64 => (image, LONG_IMAGES),
        Opaque::Storage(image) if image.dimension != Dimension::Subpass => (image, IMAGES),
        Opaque::Texture(image) | Opaque::Storage(image) => (image, VULKAN),
        _ => return ALWAYS,
    };
    let shape = match image.dimension {
        _ if image.is_multisampled && image.is_arrayed => MULTISAMPLE_ARRAY_SAMPLERS,
        _ if image.is_multisampled => MULTISAMPLE_SAMPLERS,
        Dimension::Line => DESKTOP.sksl(310),
        Dimension::Volume => VOLUME_SAMPLERS,
        Dimension::Rectangle if image.texel != Scalar::Float => since(NEVER, 140),
        Dimension::Rectangle => RECTANGLE_SAMPLERS,
        Dimension::Buffer => BUFFER_SAMPLERS,
        Dimension::Cube if image.is_arrayed => CUBE_ARRAY_SAMPLERS,
        _ if image.is_shadow => SHADOW_SAMPLERS,
        _ => ALWAYS,
    };
    let is_modern =
        image.texel != Scalar::Float || image.is_arrayed || (image.is_shadow && image.axes() == 3);
    let needs = [family, shape, if is_modern { MODERN } else { ALWAYS }];
    needs
        .into_iter()
        .find(|&feature| !profile.has(feature))
        .unwrap_or(ALWAYS)
}

/// Whether the profile has this built-in type.
pub fn type_exists(ty: Type, profile: &Profile) -> bool {
    match ty {
        Type::Shaped(shape) => {
            profile.has(scalar_feature(shape.scalar))
                && (!shape.is_matrix()
                    || shape.rows == shape.columns
                    || profile.has(NON_SQUARE_MATRICES))
        }
        Type::Opaque(opaque) => profile.has(opaque_feature(opaque, profile)),
        _ => true,
    }
}

/// The names of the profile's built-in types, for suggestions and completion.
pub fn built_in_type_names(profile: &Profile) -> Vec<String> {
    let sizes = [
        "", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4",
    ];
    let glsl_stems = GLSL_SCALARS.iter().flat_map(|row| {
        [
            row.0.into(),
            format!("{}vec", row.1),
            format!("{}mat", row.1),
        ]
    });
    let stems = glsl_stems.chain(SKSL_SCALARS.iter().map(|row| row.0.to_string()));
    let mut names: Vec<String> = stems
        .flat_map(|stem| sizes.map(|size| format!("{stem}{size}")))
        .collect();
    names.extend(
        SINGLE_NAMES
            .iter()
            .map(|row| row.0)
            .chain(["void", "subpassInput"])
            .map(String::from),
    );
    if profile.has_later_extensions() {
        for (scalar, prefix, ..) in SIZED_SCALARS {
            names.push(scalar.into());
            for size in sizes {
                names.extend(["vec", "mat"].map(|stem| format!("{prefix}{stem}{size}")));
            }
        }
        names.extend(RAY_TYPES.map(|row| row.0.into()));
    }
    for family in ["sampler", "texture", "image"] {
        for prefix in ["", "i", "u", "i64", "u64"] {
            for (dimension, _) in DIMENSIONS {
                let endings = ["", "MS", "Array", "MSArray", "Shadow", "ArrayShadow"];
                names.extend(endings.map(|ending| format!("{prefix}{family}{dimension}{ending}")));
            }
        }
    }
    // Most of those candidates are not types.
    names.retain(|name| {
        built_in_type(name, profile).is_some_and(|(_, feature)| profile.has(feature))
    });
    names
}

impl Profile {
    /// A type as this dialect writes it.
    pub fn type_name(&self, tree: &Tree, ty: Type) -> String {
        match ty {
            Type::Error | Type::Pointer(_) | Type::Atomic(_) => "{unknown}".into(),
            Type::Void => "void".into(),
            Type::Text => "string".into(),
            Type::Shaped(shape) if self.follows(sksl_rule::OWN_TYPE_NAMES) => sksl_name(shape),
            Type::Shaped(shape) => shape.to_string(),
            Type::Struct(id) | Type::Reference(id) => match tree.types[id].name {
                Some(name) => tree.names[name].into(),
                None => "struct".into(),
            },
            Type::Subroutine(function) => tree.names[tree[function].name].into(),
            Type::RayQuery
            | Type::Cooperative(_)
            | Type::Opaque(Opaque::AccelerationStructure | Opaque::Tensor { .. }) => {
                if IS_COMPLETE {
                    later_name(tree, ty)
                } else {
                    String::new()
                }
            }
            Type::Opaque(opaque) => opaque_name(opaque),
            Type::Array(_) => {
                let mut element = ty;
                let mut brackets = String::new();
                while let Some(array) = tree.types.as_array(element) {
                    match array.length.known() {
                        Some(length) => brackets += &format!("[{length}]"),
                        None => brackets += "[]",
                    }
                    element = array.element;
                }
                self.type_name(tree, element) + &brackets
            }
        }
    }
}

fn later_name(tree: &Tree, ty: Type) -> String {
    let shape = |scalar| Shape {
        scalar,
        columns: 1,
        rows: 1,
    };
    if let Some(matrix) = tree.types.as_cooperative(ty) {
        let [scope, rows, columns, usage] =
            [matrix.scope, matrix.rows, matrix.columns, matrix.usage]
                .map(|number| number.known().unwrap_or(0));
        let scope = if scope == 2 { "Workgroup" } else { "Subgroup" };
        let usage = ["A", "B", "Accumulator"][usage.min(2) as usize];
        let element = shape(matrix.element);
        return format!(
            "coopmat<{element}, gl_Scope{scope}, {rows}, {columns}, gl_MatrixUse{usage}>"
        );
    }
    if let Type::Opaque(Opaque::Tensor { element, rank }) = ty {
        return format!("tensorARM<{}, {rank}>", shape(element));
    }
    RAY_TYPES
        .iter()
        .find(|row| row.1 == ty)
        .map_or("", |row| row.0)
        .into()
}

fn sksl_name(shape: Shape) -> String {
    let scalar = Shape {
        columns: 1,
        rows: 1,
        ..shape
    };
    match (shape.columns, shape.rows) {
        (1, 1) => scalar.to_string(),
        (1, lanes) => format!("{scalar}{lanes}"),
        (columns, rows) => format!("{scalar}{columns}x{rows}"),
    }
}

fn opaque_name(opaque: Opaque) -> String {
    let (family, image) = match opaque {
        Opaque::Combined(image) => ("sampler", image),
        Opaque::Texture(image) => ("texture", image),
        Opaque::Storage(image) if image.dimension == Dimension::Subpass => ("subpassInput", image),
        Opaque::Storage(image) => ("image", image),
        _ => {
            return SINGLE_NAMES
                .iter()
                .find(|row| row.1 == opaque)
                .map_or("", |row| row.0)
                .into();
        }
    };
    let prefix = GLSL_SCALARS
        .iter()
        .find(|row| row.2 == image.texel)
        .map_or("", |row| row.1);
    let dimension = DIMENSIONS
        .iter()
        .find(|row| row.1 == image.dimension)
        .map_or("", |row| row.0);
    let endings = [
        (image.is_multisampled, "MS"),
        (image.is_arrayed, "Array"),
        (image.is_shadow, "Shadow"),
    ];
    let endings = endings.map(|(applies, ending)| if applies { ending } else { "" });
    [prefix, family, dimension].concat() + &endings.concat()
}
