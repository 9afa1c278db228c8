#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uvec4 mask; vec2 pair; bvec2 flags; int whole; uint64_t old; };

void main() [[maximally_reconverges]] {
    mask = subgroupBallot(subgroupAllEqual(pair)) & gl_SubgroupLtMask;
    whole = int(subgroupBallotFindLSB(mask) + subgroupBallotFindMSB(mask) + gl_NumSubgroups + gl_SubgroupID);
    pair = subgroupInclusiveMin(pair) + subgroupClusteredMul(pair, 4) + subgroupShuffleUp(pair, 1);
    flags = subgroupExclusiveXor(subgroupQuadSwapDiagonal(flags));
    whole = subgroupClusteredRotate(subgroupMax(whole), 1, 4) + subgroupQuadBroadcast(whole, 2);
    old = ballotARB(flags.x) & gl_SubGroupEqMaskARB + readInvocationARB(gl_SubGroupSizeARB, 0);
    subgroupMemoryBarrierShared();
    subgroupBarrier();
}
