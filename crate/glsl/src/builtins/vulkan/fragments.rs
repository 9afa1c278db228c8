//! What the later extensions give a fragment shader.

use crate::builtins::Family::{One, Samplers};
use crate::builtins::Source::{Input, Output};
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::INTERLOCK;
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::Op;
use shaderscope_ir::spirv::{self, BuiltIn};
use shaderscope_tree::intrinsic::ImageAccess::Sample;
use shaderscope_tree::intrinsic::Intrinsic::{Image, Instruction, Plain};

const DEMOTION: Feature = only_with(&[Extension::Demote]);
const DENSITY: Feature = only_with(&[Extension::InvocationDensity]);
pub const SHADOW_LEVELS: Feature = only_with(&[Extension::ShadowLod]);

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[
    v("gl_FragStencilRefARB", "int", Output(BuiltIn::FragStencilRefEXT), only_with(&[Extension::StencilExport])),
    v("gl_FragSizeEXT", "ivec2", Input(BuiltIn::FragSizeEXT), DENSITY),
    v("gl_FragInvocationCountEXT", "int", Input(BuiltIn::FragInvocationCountEXT), DENSITY),
], functions: &[
    f("demote", "void()", One, Plain(Op::Demote), DEMOTION),
    f("helperInvocationEXT", "bool()", One, Instruction(spirv::Op::IsHelperInvocationEXT), DEMOTION),
    f("terminateInvocation", "void()", One, Plain(Op::Terminate), only_with(&[Extension::Terminate])),
    f("beginInvocationInterlockARB", "void()", One, Instruction(spirv::Op::BeginInvocationInterlockEXT), INTERLOCK),
    f("endInvocationInterlockARB", "void()", One, Instruction(spirv::Op::EndInvocationInterlockEXT), INTERLOCK),
    f("texture", "texel(T, P, bias)", Samplers("2DArrayShadow"), Image(Sample), SHADOW_LEVELS),
    f("texture", "texel(T, coordinate, reference, bias)", Samplers("CubeArrayShadow"), Image(Sample), SHADOW_LEVELS),
    f("textureOffset", "texel(T, P, const offset, bias?)", Samplers("2DArrayShadow"), Image(Sample), SHADOW_LEVELS),
]};
