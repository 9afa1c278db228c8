//! `GL_KHR_shader_subgroup`, and the older extensions that it replaced.

use crate::builtins::Family::{Lanes, One};
use crate::builtins::Source::{Derived, Input};
use crate::builtins::common::ALL_MEMORY;
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::{QUAD_CONTROL, SUBGROUPS};
use crate::profile::{Extension, Feature, NEVER, only_with, since};
use shaderscope_ir::spirv::{self, BuiltIn, GroupOperation, MemorySemantics as Memory, Scope};
use shaderscope_ir::{Builder, Kinds, Op, Type, Value, Values};
use shaderscope_tree::formula::reinterpret;
use shaderscope_tree::intrinsic::Intrinsic::{self, Action, Barrier, Instruction, Subgroup};
use shaderscope_tree::intrinsic::SubgroupDetail::{self, Direction, Operation};

const ANY: Kinds = Kinds::ANY;
const NUMBER: Kinds = Kinds::NUMBER;
const LOGICAL: Kinds = Kinds::INTEGER.or(Kinds::BOOL);

const VOTES: Feature = only_with(&[Extension::SubgroupVote]);
const BALLOTS: Feature = only_with(&[Extension::SubgroupBallot]);
const SHUFFLES: Feature = only_with(&[Extension::SubgroupShuffle]);
const RELATIVE_SHUFFLES: Feature = only_with(&[Extension::SubgroupShuffleRelative]);
const ROTATIONS: Feature = only_with(&[Extension::SubgroupRotate]);
const ARITHMETIC: Feature = only_with(&[Extension::SubgroupArithmetic]);
const CLUSTERS: Feature = only_with(&[Extension::SubgroupClustered]);
const QUADS: Feature = only_with(&[Extension::SubgroupQuad]);
const OLD_BALLOTS: Feature = only_with(&[Extension::OldBallot]);
const OLD_VOTES: Feature = only_with(&[Extension::OldVote]);
const CORE_VOTES: Feature = since(NEVER, 460);

const fn plain(op: Op) -> Intrinsic {
    Subgroup(op, SubgroupDetail::None)
}

const fn inclusive(op: Op) -> Intrinsic {
    Subgroup(op, Operation(GroupOperation::InclusiveScan))
}

const fn exclusive(op: Op) -> Intrinsic {
    Subgroup(op, Operation(GroupOperation::ExclusiveScan))
}

/// The first 64 bits of a ballot.
fn low_half(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let words = builder.swizzle(arguments[0], &[0, 1]);
    [builder.bitcast(words, result)].into()
}

fn old_ballot(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let ballot = builder.op(Op::SubgroupBallot, arguments);
    low_half(builder, &[ballot], result)
}

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[
    v("gl_SubgroupSize", "uint", Input(BuiltIn::SubgroupSize), SUBGROUPS),
    v("gl_SubgroupInvocationID", "uint", Input(BuiltIn::SubgroupLocalInvocationId), SUBGROUPS),
    v("gl_SubgroupEqMask", "uvec4", Input(BuiltIn::SubgroupEqMask), BALLOTS),
    v("gl_SubgroupGeMask", "uvec4", Input(BuiltIn::SubgroupGeMask), BALLOTS),
    v("gl_SubgroupGtMask", "uvec4", Input(BuiltIn::SubgroupGtMask), BALLOTS),
    v("gl_SubgroupLeMask", "uvec4", Input(BuiltIn::SubgroupLeMask), BALLOTS),
    v("gl_SubgroupLtMask", "uvec4", Input(BuiltIn::SubgroupLtMask), BALLOTS),
    v("gl_SubGroupSizeARB", "uint", Derived("gl_SubgroupSize", reinterpret), OLD_BALLOTS),
    v("gl_SubGroupInvocationARB", "uint", Derived("gl_SubgroupInvocationID", reinterpret), OLD_BALLOTS),
    v("gl_SubGroupEqMaskARB", "uint64_t", Derived("gl_SubgroupEqMask", low_half), OLD_BALLOTS),
    v("gl_SubGroupGeMaskARB", "uint64_t", Derived("gl_SubgroupGeMask", low_half), OLD_BALLOTS),
    v("gl_SubGroupGtMaskARB", "uint64_t", Derived("gl_SubgroupGtMask", low_half), OLD_BALLOTS),
    v("gl_SubGroupLeMaskARB", "uint64_t", Derived("gl_SubgroupLeMask", low_half), OLD_BALLOTS),
    v("gl_SubGroupLtMaskARB", "uint64_t", Derived("gl_SubgroupLtMask", low_half), OLD_BALLOTS),
], functions: &[
    f("subgroupBarrier", "void()", One, Barrier(Some(Scope::Subgroup), Scope::Subgroup, ALL_MEMORY), SUBGROUPS),
    f("subgroupMemoryBarrier", "void()", One, Barrier(None, Scope::Subgroup, ALL_MEMORY), SUBGROUPS),
    f("subgroupMemoryBarrierBuffer", "void()", One, Barrier(None, Scope::Subgroup, Memory::UNIFORM_MEMORY), SUBGROUPS),
    f("subgroupMemoryBarrierImage", "void()", One, Barrier(None, Scope::Subgroup, Memory::IMAGE_MEMORY), SUBGROUPS),
    f("subgroupElect", "bool()", One, plain(Op::SubgroupElect), SUBGROUPS),

    f("subgroupAll", "bool(bool)", One, plain(Op::SubgroupAll), VOTES),
    f("subgroupAny", "bool(bool)", One, plain(Op::SubgroupAny), VOTES),
    f("subgroupAllEqual", "bool(T)", Lanes(ANY), plain(Op::SubgroupAllEqual), VOTES),
    f("anyInvocation", "bool(bool)", One, plain(Op::SubgroupAny), CORE_VOTES),
    f("allInvocations", "bool(bool)", One, plain(Op::SubgroupAll), CORE_VOTES),
    f("allInvocationsEqual", "bool(bool)", One, plain(Op::SubgroupAllEqual), CORE_VOTES),
    f("anyInvocationARB", "bool(bool)", One, plain(Op::SubgroupAny), OLD_VOTES),
    f("allInvocationsARB", "bool(bool)", One, plain(Op::SubgroupAll), OLD_VOTES),
    f("allInvocationsEqualARB", "bool(bool)", One, plain(Op::SubgroupAllEqual), OLD_VOTES),

    f("subgroupBroadcast", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupBroadcast), BALLOTS),
    f("subgroupBroadcastFirst", "T(T)", Lanes(ANY), plain(Op::SubgroupBroadcastFirst), BALLOTS),
    f("subgroupBallot", "uvec4(bool)", One, plain(Op::SubgroupBallot), BALLOTS),
    f("subgroupInverseBallot", "bool(uvec4)", One, plain(Op::BallotOwnBit), BALLOTS),
    f("subgroupBallotBitExtract", "bool(uvec4, uint)", One, plain(Op::BallotBit), BALLOTS),
    f("subgroupBallotBitCount", "uint(uvec4)", One, plain(Op::BallotCount), BALLOTS),
    f("subgroupBallotInclusiveBitCount", "uint(uvec4)", One, inclusive(Op::BallotCount), BALLOTS),
    f("subgroupBallotExclusiveBitCount", "uint(uvec4)", One, exclusive(Op::BallotCount), BALLOTS),
    f("subgroupBallotFindLSB", "uint(uvec4)", One, plain(Op::BallotLowest), BALLOTS),
    f("subgroupBallotFindMSB", "uint(uvec4)", One, plain(Op::BallotHighest), BALLOTS),
    f("ballotARB", "uint64_t(bool)", One, Action(old_ballot), OLD_BALLOTS),
    f("readInvocationARB", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupBroadcast), OLD_BALLOTS),
    f("readFirstInvocationARB", "T(T)", Lanes(ANY), plain(Op::SubgroupBroadcastFirst), OLD_BALLOTS),

    f("subgroupShuffle", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupShuffle), SHUFFLES),
    f("subgroupShuffleXor", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupShuffleXor), SHUFFLES),
    f("subgroupShuffleUp", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupShuffleUp), RELATIVE_SHUFFLES),
    f("subgroupShuffleDown", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupShuffleDown), RELATIVE_SHUFFLES),
    f("subgroupRotate", "T(T, uint)", Lanes(ANY), plain(Op::SubgroupRotate), ROTATIONS),
    f("subgroupClusteredRotate", "T(T, uint, const uint)", Lanes(ANY), plain(Op::SubgroupRotate), ROTATIONS),

    f("subgroupAdd", "T(T)", Lanes(NUMBER), plain(Op::SubgroupAdd), ARITHMETIC),
    f("subgroupInclusiveAdd", "T(T)", Lanes(NUMBER), inclusive(Op::SubgroupAdd), ARITHMETIC),
    f("subgroupExclusiveAdd", "T(T)", Lanes(NUMBER), exclusive(Op::SubgroupAdd), ARITHMETIC),
    f("subgroupClusteredAdd", "T(T, const uint)", Lanes(NUMBER), plain(Op::SubgroupAdd), CLUSTERS),
    f("subgroupMul", "T(T)", Lanes(NUMBER), plain(Op::SubgroupMul), ARITHMETIC),
    f("subgroupInclusiveMul", "T(T)", Lanes(NUMBER), inclusive(Op::SubgroupMul), ARITHMETIC),
    f("subgroupExclusiveMul", "T(T)", Lanes(NUMBER), exclusive(Op::SubgroupMul), ARITHMETIC),
    f("subgroupClusteredMul", "T(T, const uint)", Lanes(NUMBER), plain(Op::SubgroupMul), CLUSTERS),
    f("subgroupMin", "T(T)", Lanes(NUMBER), plain(Op::SubgroupMin), ARITHMETIC),
    f("subgroupInclusiveMin", "T(T)", Lanes(NUMBER), inclusive(Op::SubgroupMin), ARITHMETIC),
    f("subgroupExclusiveMin", "T(T)", Lanes(NUMBER), exclusive(Op::SubgroupMin), ARITHMETIC),
    f("subgroupClusteredMin", "T(T, const uint)", Lanes(NUMBER), plain(Op::SubgroupMin), CLUSTERS),
    f("subgroupMax", "T(T)", Lanes(NUMBER), plain(Op::SubgroupMax), ARITHMETIC),
    f("subgroupInclusiveMax", "T(T)", Lanes(NUMBER), inclusive(Op::SubgroupMax), ARITHMETIC),
    f("subgroupExclusiveMax", "T(T)", Lanes(NUMBER), exclusive(Op::SubgroupMax), ARITHMETIC),
    f("subgroupClusteredMax", "T(T, const uint)", Lanes(NUMBER), plain(Op::SubgroupMax), CLUSTERS),
    f("subgroupAnd", "T(T)", Lanes(LOGICAL), plain(Op::SubgroupAnd), ARITHMETIC),
    f("subgroupInclusiveAnd", "T(T)", Lanes(LOGICAL), inclusive(Op::SubgroupAnd), ARITHMETIC),
    f("subgroupExclusiveAnd", "T(T)", Lanes(LOGICAL), exclusive(Op::SubgroupAnd), ARITHMETIC),
    f("subgroupClusteredAnd", "T(T, const uint)", Lanes(LOGICAL), plain(Op::SubgroupAnd), CLUSTERS),
    f("subgroupOr", "T(T)", Lanes(LOGICAL), plain(Op::SubgroupOr), ARITHMETIC),
    f("subgroupInclusiveOr", "T(T)", Lanes(LOGICAL), inclusive(Op::SubgroupOr), ARITHMETIC),
    f("subgroupExclusiveOr", "T(T)", Lanes(LOGICAL), exclusive(Op::SubgroupOr), ARITHMETIC),
    f("subgroupClusteredOr", "T(T, const uint)", Lanes(LOGICAL), plain(Op::SubgroupOr), CLUSTERS),
    f("subgroupXor", "T(T)", Lanes(LOGICAL), plain(Op::SubgroupXor), ARITHMETIC),
    f("subgroupInclusiveXor", "T(T)", Lanes(LOGICAL), inclusive(Op::SubgroupXor), ARITHMETIC),
    f("subgroupExclusiveXor", "T(T)", Lanes(LOGICAL), exclusive(Op::SubgroupXor), ARITHMETIC),
    f("subgroupClusteredXor", "T(T, const uint)", Lanes(LOGICAL), plain(Op::SubgroupXor), CLUSTERS),

    f("subgroupQuadBroadcast", "T(T, uint)", Lanes(ANY), plain(Op::QuadBroadcast), QUADS),
    f("subgroupQuadSwapHorizontal", "T(T)", Lanes(ANY), Subgroup(Op::QuadSwap, Direction(0)), QUADS),
    f("subgroupQuadSwapVertical", "T(T)", Lanes(ANY), Subgroup(Op::QuadSwap, Direction(1)), QUADS),
    f("subgroupQuadSwapDiagonal", "T(T)", Lanes(ANY), Subgroup(Op::QuadSwap, Direction(2)), QUADS),
    f("subgroupQuadAll", "bool(bool)", One, Instruction(spirv::Op::GroupNonUniformQuadAllKHR), QUAD_CONTROL),
    f("subgroupQuadAny", "bool(bool)", One, Instruction(spirv::Op::GroupNonUniformQuadAnyKHR), QUAD_CONTROL),
]};

#[rustfmt::skip]
pub static IN_WORKGROUPS: Layer = Layer { variables: &[
    v("gl_NumSubgroups", "uint", Input(BuiltIn::NumSubgroups), SUBGROUPS),
    v("gl_SubgroupID", "uint", Input(BuiltIn::SubgroupId), SUBGROUPS),
], functions: &[
    f("subgroupMemoryBarrierShared", "void()", One, Barrier(None, Scope::Subgroup, Memory::WORKGROUP_MEMORY), SUBGROUPS),
]};
