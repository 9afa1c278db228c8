// wgsl: subgroupExclusiveAdd(1u)
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint counts[64]; f16vec2 halves[64]; };

void main() {
    uint own = gl_LocalInvocationIndex;
    uvec4 votes = subgroupBallot(counts[own] > 3);
    bool is_odd = subgroupXor(subgroupInverseBallot(votes)) && subgroupAllEqual(halves[own]);
    counts[own] = subgroupRotate(subgroupBallotExclusiveBitCount(votes), 1) + uint(is_odd);
    if (subgroupElect()) halves[own] *= float16_t(dotPacked4x8EXT(counts[0], -3));
}
