//! HLSL's own words: keywords, modifiers, the names of types, and what other languages call things.

use crate::types::{Class, Form, Kind, Numeric};
use shaderscope_ir::spirv::ExecutionMode;
use shaderscope_tree::UnaryOperator;
use shaderscope_tree::types::{Dimension, Image};

/// The words that cannot be names.
pub const KEYWORDS: &[&str] = &[
    "break",
    "case",
    "cbuffer",
    "class",
    "const",
    "continue",
    "default",
    "discard",
    "do",
    "else",
    "enum",
    "extern",
    "false",
    "for",
    "groupshared",
    "if",
    "in",
    "inline",
    "inout",
    "interface",
    "namespace",
    "operator",
    "out",
    "return",
    "sizeof",
    "static",
    "struct",
    "switch",
    "tbuffer",
    "template",
    "this",
    "true",
    "typedef",
    "typename",
    "uniform",
    "using",
    "while",
];

const MODIFIERS: [&str; 31] = [
    "const",
    "static",
    "uniform",
    "extern",
    "groupshared",
    "shared",
    "volatile",
    "precise",
    "inline",
    "export",
    "in",
    "out",
    "inout",
    "row_major",
    "column_major",
    "unsigned",
    "signed",
    "unorm",
    "snorm",
    "globallycoherent",
    "linear",
    "centroid",
    "nointerpolation",
    "noperspective",
    "sample",
    "center",
    "point",
    "line",
    "triangle",
    "lineadj",
    "triangleadj",
];

/// The words before a type, as a set.
#[derive(Clone, Copy, Default)]
pub struct Modifiers(u32);

impl Modifiers {
    /// The set of just this word, if it is a modifier.
    pub fn named(word: &str) -> Option<Self> {
        Some(Self(
            1 << MODIFIERS.iter().position(|&known| known == word)?,
        ))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, word: &str) -> bool {
        self.0 != 0 && Self::named(word).is_some_and(|one| self.0 & one.0 != 0)
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        MODIFIERS.into_iter().filter(move |word| self.has(word))
    }

    /// The first of `words` that is in the set.
    pub fn find(self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.has(word))
    }
}

pub fn unary_symbol(operator: UnaryOperator) -> &'static str {
    match operator {
        UnaryOperator::Plus => "+",
        UnaryOperator::Negate => "-",
        UnaryOperator::Not => "!",
        UnaryOperator::Complement => "~",
    }
}

/// The scalars by name. `half` and the `min` types change with `--native-16bit`.
pub const SCALARS: [(&str, Kind); 22] = [
    ("float", Kind::Float),
    ("int", Kind::Int),
    ("uint", Kind::Uint),
    ("bool", Kind::Bool),
    ("half", Kind::Half),
    ("double", Kind::Double),
    ("min16float", Kind::Min16Float),
    ("min16int", Kind::Min16Int),
    ("min16uint", Kind::Min16Uint),
    ("int64_t", Kind::Int64),
    ("uint64_t", Kind::Uint64),
    ("float16_t", Kind::Float16),
    ("int16_t", Kind::Int16),
    ("uint16_t", Kind::Uint16),
    ("dword", Kind::Uint),
    ("fixed", Kind::Half),
    ("min10float", Kind::Min10Float),
    ("min12int", Kind::Min12Int),
    ("int32_t", Kind::Int),
    ("uint32_t", Kind::Uint),
    ("float32_t", Kind::Float),
    ("float64_t", Kind::Double),
];

/// The type that a name such as `float`, `int3` or `half4x4` stands for.
pub fn numeric(name: &str) -> Option<Numeric> {
    for (scalar, kind) in SCALARS {
        let form = match name.strip_prefix(scalar).map(str::as_bytes) {
            Some([]) => Form::Scalar,
            Some(&[lanes @ b'1'..=b'4']) => Form::Vector(lanes - b'0'),
            Some(&[rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4']) => {
                Form::Matrix(rows - b'0', columns - b'0')
            }
            _ => continue,
        };
        return Some(Numeric { kind, form });
    }
    None
}

const fn texture(dimension: Dimension, is_arrayed: bool, is_multisampled: bool) -> Class {
    Class::Texture(Image {
        is_arrayed,
        is_multisampled,
        ..Image::plain(dimension)
    })
}

/// The objects by name. Those that can be written have `RW` before it.
pub const OBJECTS: [(&str, Class); 31] = [
    ("Texture1D", texture(Dimension::Line, false, false)),
    ("Texture1DArray", texture(Dimension::Line, true, false)),
    ("Texture2D", texture(Dimension::Flat, false, false)),
    ("Texture2DArray", texture(Dimension::Flat, true, false)),
    ("Texture2DMS", texture(Dimension::Flat, false, true)),
    ("Texture2DMSArray", texture(Dimension::Flat, true, true)),
    ("Texture3D", texture(Dimension::Volume, false, false)),
    ("TextureCube", texture(Dimension::Cube, false, false)),
    ("TextureCubeArray", texture(Dimension::Cube, true, false)),
    ("Buffer", texture(Dimension::Buffer, false, false)),
    ("SubpassInput", texture(Dimension::Subpass, false, false)),
    ("SubpassInputMS", texture(Dimension::Subpass, false, true)),
    ("SamplerState", Class::Sampler),
    ("SamplerComparisonState", Class::ComparisonSampler),
    ("sampler", Class::Sampler),
    ("sampler1D", Class::Combined(Dimension::Line)),
    ("sampler2D", Class::Combined(Dimension::Flat)),
    ("sampler3D", Class::Combined(Dimension::Volume)),
    ("samplerCUBE", Class::Combined(Dimension::Cube)),
    ("StructuredBuffer", Class::Structured),
    ("AppendStructuredBuffer", Class::Append),
    ("ConsumeStructuredBuffer", Class::Consume),
    ("ByteAddressBuffer", Class::Bytes),
    ("ConstantBuffer", Class::Constant),
    ("TextureBuffer", Class::TextureBuffer),
    ("InputPatch", Class::InputPatch),
    ("OutputPatch", Class::OutputPatch),
    ("PointStream", Class::Stream(ExecutionMode::OutputPoints)),
    ("LineStream", Class::Stream(ExecutionMode::OutputLineStrip)),
    (
        "TriangleStream",
        Class::Stream(ExecutionMode::OutputTriangleStrip),
    ),
    ("sampler2D_float", Class::Combined(Dimension::Flat)),
];

/// The class of object that a name stands for, and whether it can be written.
pub fn object(name: &str) -> Option<(Class, bool)> {
    let plain = name.strip_prefix("RW").unwrap_or(name);
    let &(_, class) = OBJECTS.iter().find(|&&(known, _)| known == plain)?;
    if plain == name {
        return Some((class, matches!(class, Class::Append | Class::Consume)));
    }
    let can_be_written = match class {
        Class::Texture(image) => !matches!(image.dimension, Dimension::Cube | Dimension::Subpass),
        _ => matches!(class, Class::Structured | Class::Bytes),
    };
    if can_be_written {
        Some((class, true))
    } else {
        None
    }
}

/// The feature that a type or a function of HLSL belongs to, if Shaderscope lacks it.
pub fn lacking_feature(name: &str) -> Option<&'static str> {
    const FEATURES: [(&str, &[&str]); 7] = [
        (
            "ray tracing",
            &[
                "RaytracingAccelerationStructure",
                "RayDesc",
                "RayQuery",
                "BuiltInTriangleIntersectionAttributes",
                "TraceRay",
                "ReportHit",
                "CallShader",
                "DispatchRays",
                "RAY_FLAG",
                "RAYQUERY_FLAG",
                "COMMITTED_",
                "CANDIDATE_",
                "WorldRay",
                "ObjectRay",
                "RayTCurrent",
                "RayTMin",
                "IgnoreHit",
                "AcceptHitAndEndSearch",
            ],
        ),
        ("mesh shaders", &["SetMeshOutputCounts", "DispatchMesh"]),
        (
            "work graphs",
            &[
                "DispatchNodeInputRecord",
                "RWDispatchNodeInputRecord",
                "GroupNodeInputRecords",
                "RWGroupNodeInputRecords",
                "ThreadNodeInputRecord",
                "RWThreadNodeInputRecord",
                "NodeOutput",
                "EmptyNode",
                "ThreadNodeOutputRecords",
                "GroupNodeOutputRecords",
            ],
        ),
        ("rasterizer-ordered views", &["RasterizerOrdered"]),
        (
            "sampler feedback",
            &["FeedbackTexture2D", "SAMPLER_FEEDBACK_"],
        ),
        (
            "packed 8-bit types",
            &[
                "int8_t4_packed",
                "uint8_t4_packed",
                "pack_u8",
                "pack_s8",
                "pack_clamp_",
                "unpack_u8",
                "unpack_s8",
            ],
        ),
        (
            "this intrinsic",
            &[
                "GetAttributeAtVertex",
                "GetRenderTargetSample",
                "WaveMatch",
                "WaveMultiPrefix",
                "IsHelperLane",
                "abort",
                "Process2DQuadTessFactors",
                "ProcessIsolineTessFactors",
                "ProcessQuadTessFactors",
                "ProcessTriTessFactors",
                "InterlockedCompareStoreFloatBitwise",
                "InterlockedCompareExchangeFloatBitwise",
            ],
        ),
    ];
    let has_name = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    Some(FEATURES.iter().find(|(_, starts)| has_name(starts))?.0)
}

/// Whether a built-in type of this name takes arguments in angle brackets.
pub fn is_template(name: &str) -> bool {
    let is_lacking = || name.starts_with(char::is_uppercase) && lacking_feature(name).is_some();
    matches!(name, "vector" | "matrix") || object(name).is_some() || is_lacking()
}

pub fn is_type(name: &str) -> bool {
    matches!(name, "void" | "vector" | "matrix")
        || numeric(name).is_some()
        || object(name).is_some()
}

/// The types of effects, whose declarations are read and passed over.
pub const EFFECT_TYPES: &[&str] = &[
    "BlendState",
    "DepthStencilState",
    "RasterizerState",
    "DepthStencilView",
    "RenderTargetView",
    "VertexShader",
    "PixelShader",
    "GeometryShader",
    "HullShader",
    "DomainShader",
    "ComputeShader",
    "vertexshader",
    "pixelshader",
    "texture",
    "Texture",
    "texture1D",
    "texture2D",
    "texture3D",
    "textureCUBE",
    "GlobalRootSignature",
    "LocalRootSignature",
];

/// What HLSL calls something that GLSL has.
pub fn from_glsl(name: &str) -> Option<String> {
    for (prefix, scalar) in [
        ("vec", "float"),
        ("ivec", "int"),
        ("uvec", "uint"),
        ("bvec", "bool"),
    ] {
        if let Some(lanes @ ("2" | "3" | "4")) = name.strip_prefix(prefix) {
            return Some(format!("{scalar}{lanes}"));
        }
    }
    let own = match name {
        "mat2" => "float2x2",
        "mat3" => "float3x3",
        "mat4" => "float4x4",
        "mix" => "lerp",
        "fract" => "frac",
        "inversesqrt" => "rsqrt",
        "dFdx" => "ddx",
        "dFdy" => "ddy",
        "floatBitsToInt" => "asint",
        "floatBitsToUint" => "asuint",
        "intBitsToFloat" | "uintBitsToFloat" => "asfloat",
        "bitCount" => "countbits",
        "barrier" => "GroupMemoryBarrierWithGroupSync",
        _ => return None,
    };
    Some(own.into())
}
