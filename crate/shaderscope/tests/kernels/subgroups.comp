// Leaves: 16 9 170 3 2 7 13 4294967295 1 5 7 0 11 2 13 1
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint results[]; };

void main() {
    uint lane = gl_SubgroupInvocationID;
    uint cluster = subgroupClusteredAdd(lane, 2);
    uint turned = subgroupClusteredRotate(lane, 3, 4);
    uint mixed = subgroupShuffleXor(lane, 1) + subgroupShuffleDown(lane, 2) - subgroupShuffleUp(lane, 1);
    uint least = subgroupExclusiveMin(lane);
    uint all = subgroupAdd(lane);
    if (lane == 0) results[7] = least;
    if (lane == 6) results[6] = cluster;
    if (lane == 6) results[9] = turned;
    if (lane == 4) results[12] = mixed + 3;
    if (lane % 2 == 0) return;

    // Only the odd lanes are left, so this is not the sum above.
    results[0] = subgroupAdd(lane);
    results[11] = all - 28;
    uint before = subgroupExclusiveAdd(lane);
    uvec4 votes = subgroupBallot(true);
    results[2] = votes.x;
    results[5] = subgroupBallotFindMSB(votes);
    results[8] = uint(subgroupAllEqual(lane % 2) && !subgroupAllEqual(lane) && subgroupAll(lane > 0));
    results[10] = subgroupOr(lane);
    if (subgroupElect()) results[15] = lane;
    if (lane == 7) results[1] = before;
    if (lane == 5) {
        results[3] = subgroupBallotInclusiveBitCount(votes);
        results[4] = subgroupBallotExclusiveBitCount(votes);
        results[13] = bitCount(votes.x & gl_SubgroupLtMask.x);
        results[14] = subgroupMax(13u) * gl_NumSubgroups + gl_SubgroupID;
    }
}
