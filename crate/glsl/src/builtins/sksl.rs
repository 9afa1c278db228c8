//! SkSL's built-ins: a layer that every kind of program has, and one for each kind.

use super::Family::{Lanes, One, Samplers};
use super::Source::{Color, Constant, Input, InputVertices, Output, Private, Uniform};
use super::common::FLOAT;
use super::{EMPTY, Layer, function as f, variable as v};
use crate::ProgramKind;
use crate::profile::feature::{ALWAYS, HIDDEN, MODERN, SKSL_PROGRAMS};
use shaderscope_ir::Op;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_tree::formula;
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::intrinsic::Intrinsic::{Evaluate, Formula, Image, Plain};

pub fn layers(kind: ProgramKind) -> [&'static Layer; 3] {
    match kind {
        ProgramKind::Vertex => [&VERTEX, &VERTEX_OUTPUTS, &EMPTY],
        ProgramKind::Geometry => [&GEOMETRY, &VERTEX_OUTPUTS, &EMPTY],
        ProgramKind::FragmentProcessor => [&PROCESSOR, &FRAGMENT, &EMPTY],
        _ if kind.is_runtime_effect() => [&PLAYGROUND, &FRAGMENT, &EMPTY],
        _ if kind.is_fragment() => [&FRAGMENT, &EMPTY, &EMPTY],
        _ => [&EMPTY; 3],
    }
}

/// What `sk_Caps` knows of, and each value on the GPUs that we compile for.
pub const CAPABILITIES: [(&str, bool); 16] = [
    ("atan2ImplementedAsAtanYOverX", false),
    ("canUseAnyFunctionInShader", true),
    ("dropsTileOnZeroDivide", false),
    ("externalTextureSupport", false),
    ("fbFetchNeedsCustomOutput", false),
    ("fbFetchSupport", false),
    ("flatInterpolationSupport", true),
    ("floatIs32Bits", true),
    ("imageLoadStoreSupport", false),
    ("integerSupport", true),
    ("mustDeclareFragmentShaderOutput", true),
    ("mustDoOpBetweenFloorAndAbs", false),
    ("mustEnableAdvBlendEqs", false),
    ("mustEnableSpecificAdvBlendEqs", false),
    ("noperspectiveInterpolationSupport", true),
    ("sampleVariablesSupport", false),
];

/// The name under which the methods of children are declared. No source can spell it.
pub const EVAL: &str = ".eval";

#[rustfmt::skip]
pub static COMMON: Layer = Layer { variables: &[], functions: &[
    f("saturate", "T(T)", Lanes(FLOAT), Formula(formula::saturate), ALWAYS),
    f("unpremul", "vec4(vec4)", One, Formula(formula::unpremultiply), ALWAYS),
    f("toLinearSrgb", "vec3(vec3)", One, Formula(formula::decode_srgb), ALWAYS),
    f("fromLinearSrgb", "vec3(vec3)", One, Formula(formula::encode_srgb), ALWAYS),
    f(EVAL, "vec4(shader, vec2)", One, Evaluate, ALWAYS),
    f(EVAL, "vec4(colorFilter, vec4)", One, Evaluate, ALWAYS),
    f(EVAL, "vec4(blender, vec4, vec4)", One, Evaluate, ALWAYS),
    f("texture", "S4(T, P, bias??)", Samplers("1D 2D"), Image(ImageAccess::Sample), SKSL_PROGRAMS),
    f("texture", "S4(T, projective, bias??)", Samplers("1D 2D"), Image(ImageAccess::Sample), SKSL_PROGRAMS),
    f("texture", "S4(T, P)", Samplers("2DRect"), Image(ImageAccess::Sample), SKSL_PROGRAMS),
    f("texture", "S4(T, projective)", Samplers("2DRect"), Image(ImageAccess::Sample), SKSL_PROGRAMS),
    f("texelFetch", "S4(T, position, level)", Samplers("1D 2D"), Image(ImageAccess::Fetch), SKSL_PROGRAMS),
    f("textureSize", "size(T)", Samplers("2DRect"), Image(ImageAccess::Size), SKSL_PROGRAMS),
]};

/// What shaders.skia.org declares for its users.
#[rustfmt::skip]
static PLAYGROUND: Layer = Layer { functions: &[], variables: &[
    v("iResolution", "vec3", Uniform, ALWAYS),
    v("iTime", "float", Uniform, ALWAYS),
    v("iMouse", "vec4", Uniform, ALWAYS),
    v("iImageResolution", "vec3", Uniform, ALWAYS),
    v("iImage1", "shader", Uniform, ALWAYS),
]};

#[rustfmt::skip]
static FRAGMENT: Layer = Layer { variables: &[
    v("sk_FragCoord", "vec4", Input(BuiltIn::FragCoord), SKSL_PROGRAMS),
    v("sk_Clockwise", "bool", Input(BuiltIn::FrontFacing), SKSL_PROGRAMS),
    v("sk_ClipDistance", "float[1]", Input(BuiltIn::ClipDistance), SKSL_PROGRAMS),
    v("sk_Width", "float", Uniform, SKSL_PROGRAMS),
    v("sk_Height", "float", Uniform, SKSL_PROGRAMS),
    v("sk_FragColor", "vec4", Color, SKSL_PROGRAMS),
    // The pictures that a colour filter or a blender is shown on.
    v("sourceImage", "shader", Uniform, HIDDEN),
    v("destinationImage", "shader", Uniform, HIDDEN),
], functions: &[
    f("dFdx", "T(T)", Lanes(FLOAT), Plain(Op::Dx), MODERN),
    f("dFdy", "T(T)", Lanes(FLOAT), Plain(Op::Dy), MODERN),
    f("fwidth", "T(T)", Lanes(FLOAT), Plain(Op::Fwidth), MODERN),
]};

#[rustfmt::skip]
static PROCESSOR: Layer = Layer { variables: &[
    v("sk_InColor", "vec4", Private, ALWAYS),
    v("sk_OutColor", "vec4", Private, ALWAYS),
    v("sk_TransformedCoords2D", "vec2[4]", Private, ALWAYS),
    v("targetSize", "vec2", Uniform, HIDDEN),
    v("GrClipEdgeType::kFillBW", "int", Constant(&[0]), ALWAYS),
    v("GrClipEdgeType::kFillAA", "int", Constant(&[1]), ALWAYS),
    v("GrClipEdgeType::kInverseFillBW", "int", Constant(&[2]), ALWAYS),
    v("GrClipEdgeType::kInverseFillAA", "int", Constant(&[3]), ALWAYS),
    v("GrClipEdgeType::kHairlineAA", "int", Constant(&[4]), ALWAYS),
    v("PMConversion::kToPremul", "int", Constant(&[0]), ALWAYS),
    v("PMConversion::kToUnpremul", "int", Constant(&[1]), ALWAYS),
], functions: &[
    // The checker adds the pixel's position.
    f("process", "vec4(fragmentProcessor, vec2, vec4?)", One, Evaluate, ALWAYS),
]};

#[rustfmt::skip]
static VERTEX: Layer = Layer { functions: &[], variables: &[
    v("sk_VertexID", "int", Input(BuiltIn::VertexIndex), ALWAYS),
    v("sk_InstanceID", "int", Input(BuiltIn::InstanceIndex), ALWAYS),
]};

#[rustfmt::skip]
pub static VERTEX_OUTPUTS: Layer = Layer { functions: &[], variables: &[
    v("sk_Position", "vec4", Output(BuiltIn::Position), ALWAYS),
    v("sk_PointSize", "float", Output(BuiltIn::PointSize), ALWAYS),
    v("sk_ClipDistance", "float[1]", Output(BuiltIn::ClipDistance), ALWAYS),
]};

#[rustfmt::skip]
static GEOMETRY: Layer = Layer { variables: &[
    v("sk_in", "", InputVertices, ALWAYS),
    v("sk_InvocationID", "int", Input(BuiltIn::InvocationId), ALWAYS),
], functions: &[
    f("EmitVertex", "void()", One, Plain(Op::EmitVertex), ALWAYS),
    f("EndPrimitive", "void()", One, Plain(Op::EndPrimitive), ALWAYS),
    f("EmitStreamVertex", "void(const int)", One, Plain(Op::EmitStreamVertex), ALWAYS),
    f("EndStreamPrimitive", "void(const int)", One, Plain(Op::EndStreamPrimitive), ALWAYS),
]};
