#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint SIDE = 16;
layout(binding = 0) coherent buffer Data { uint words[]; };
shared vec4 tile[64];
#define Sum coopmat<int, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>

Sum halved(Sum whole) { return whole / Sum(2); }

void main() {
    coopmat<int8_t, gl_ScopeSubgroup, SIDE, 32, gl_MatrixUseA> left;
    coopmat<uint8_t, gl_ScopeSubgroup, 32, SIDE, gl_MatrixUseB> right;
    coopMatLoad(left, words, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, words, 128, 8, gl_CooperativeMatrixLayoutColumnMajor);
    Sum sums[2] = { Sum(0), Sum(1) };
    sums[words[0]] += coopMatMulAdd(left, right, sums[1], gl_MatrixOperandsSaturatingAccumulation) * 3;
    for (int index = 0; index < sums[0].length(); index++) sums[0][index] -= halved(-sums[1])[index];
    coopMatStore(coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>(sums[0]), tile, 0, 4, 0);
    barrier();
    words[1] = uint(tile[3].x);
}
