//! The extensions that add only a name or two.

use super::fragments::SHADOW_LEVELS;
use crate::builtins::Family::{Images, Lanes, One, Samplers};
use crate::builtins::Source::{Derived, Input};
use crate::builtins::common::FLOAT;
use crate::builtins::images::MULTISAMPLED;
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::COMPUTE_DERIVATIVES;
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::spirv::{self, BuiltIn, Scope};
use shaderscope_ir::{Builder, Kinds, Op, Operand, Type, Value, Values};
use shaderscope_tree::formula::reinterpret;
use shaderscope_tree::intrinsic::ImageAccess::{Query, Sample};
use shaderscope_tree::intrinsic::Intrinsic::{self, Action, Image, Instruction, Plain};

const CLOCK: Feature = only_with(&[Extension::Clock]);
const REAL_TIME: Feature = only_with(&[Extension::RealtimeClock]);
const HINTS: Feature = only_with(&[Extension::ExpectAssume]);
const SAMPLE_COUNTS: Feature = only_with(&[Extension::ImageSamples]);

const SUBGROUP_CLOCK: Intrinsic = Action(clock::<{ Scope::Subgroup as u32 }>);
const DEVICE_CLOCK: Intrinsic = Action(clock::<{ Scope::Device as u32 }>);

fn clock<const SCOPE: u32>(builder: &mut Builder, _: &[Value], result: Type) -> Values {
    let scope = builder.module.uint(SCOPE);
    builder
        .opaque(
            spirv::Op::ReadClockKHR,
            result,
            &[scope],
            vec![Operand::Next],
        )
        .into_iter()
        .collect()
}

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[
    v("gl_DeviceIndex", "int", Input(BuiltIn::DeviceIndex), only_with(&[Extension::DeviceGroup])),
], functions: &[
    f("clockARB", "uint64_t()", One, SUBGROUP_CLOCK, CLOCK),
    f("clock2x32ARB", "uvec2()", One, SUBGROUP_CLOCK, CLOCK),
    f("clockRealtimeEXT", "uint64_t()", One, DEVICE_CLOCK, REAL_TIME),
    f("clockRealtime2x32EXT", "uvec2()", One, DEVICE_CLOCK, REAL_TIME),
    f("assumeEXT", "void(bool)", One, Instruction(spirv::Op::AssumeTrueKHR), HINTS),
    f("expectEXT", "T(T, T)", Lanes(Kinds::INTEGER.or(Kinds::BOOL)), Instruction(spirv::Op::ExpectKHR), HINTS),
    f("textureSamples", "int(T)", Samplers(MULTISAMPLED), Image(Query(Op::ImageSamples)), SAMPLE_COUNTS),
    f("imageSamples", "int(T)", Images(MULTISAMPLED, FLOAT.or(Kinds::INTEGER32)), Image(Query(Op::ImageSamples)), SAMPLE_COUNTS),
    f("textureLod", "texel(T, P, lod)", Samplers("2DArrayShadow CubeShadow"), Image(Sample), SHADOW_LEVELS),
    f("textureLod", "texel(T, coordinate, reference, lod)", Samplers("CubeArrayShadow"), Image(Sample), SHADOW_LEVELS),
    f("textureLodOffset", "texel(T, P, lod, const offset)", Samplers("2DArrayShadow"), Image(Sample), SHADOW_LEVELS),
]};

#[rustfmt::skip]
pub static VERTEX: Layer = Layer { variables: &[
    v("gl_InstanceIDARB", "int", Derived("gl_InstanceID", reinterpret), only_with(&[Extension::DrawInstanced])),
], functions: &[]};

/// For the stages that have workgroups.
#[rustfmt::skip]
pub static DERIVATIVES: Layer = Layer { variables: &[], functions: &[
    f("dFdx", "T(T)", Lanes(FLOAT), Plain(Op::Dx), COMPUTE_DERIVATIVES),
    f("dFdy", "T(T)", Lanes(FLOAT), Plain(Op::Dy), COMPUTE_DERIVATIVES),
    f("fwidth", "T(T)", Lanes(FLOAT), Plain(Op::Fwidth), COMPUTE_DERIVATIVES),
    f("dFdxFine", "T(T)", Lanes(FLOAT), Plain(Op::DxFine), COMPUTE_DERIVATIVES),
    f("dFdyFine", "T(T)", Lanes(FLOAT), Plain(Op::DyFine), COMPUTE_DERIVATIVES),
    f("fwidthFine", "T(T)", Lanes(FLOAT), Plain(Op::FwidthFine), COMPUTE_DERIVATIVES),
    f("dFdxCoarse", "T(T)", Lanes(FLOAT), Plain(Op::DxCoarse), COMPUTE_DERIVATIVES),
    f("dFdyCoarse", "T(T)", Lanes(FLOAT), Plain(Op::DyCoarse), COMPUTE_DERIVATIVES),
    f("fwidthCoarse", "T(T)", Lanes(FLOAT), Plain(Op::FwidthCoarse), COMPUTE_DERIVATIVES),
]};
