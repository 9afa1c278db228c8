#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_ray_query : require
layout(buffer_reference) buffer List { float items[]; };
layout(binding = 0) buffer Data { uint flag; float numbers[16]; List list; };
shared rayQueryEXT queries; //~ error: only a local or a plain global
#define Matrix(rows, use) coopmat<float, gl_ScopeSubgroup, rows, 8, use>

void main() {
    float16_t small; //~ error: `float16_t` is not available
    uint8_t byte = 1; //~ error: expected `uint8_t`, found `int`
    flag = subgroupAdd(flag); //~ error: `subgroupAdd` is not available
    flag = subgroupClusteredAdd(flag, 3); //~ error: a power of two
    flag = atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease); //~ error: cannot release
    atomicStore(flag, 1, 9, 0, 0); //~ error: expected a scope
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelaxed); //~ error: must acquire or release
    list = list + 1; //~ error: has no fixed size
    flag = list.items.length(); //~ error: does not know its length
    rayQueryEXT query, other;
    query = other; //~ error: assigning `rayQueryEXT` is not allowed
    Matrix(8, gl_MatrixUseA) a;
    Matrix(4, gl_MatrixUseB) b;
    Matrix(8, gl_MatrixUseAccumulator) c;
    c = coopMatMulAdd(a, b, c); //~ error: `coopMatMulAdd` cannot be called
    c = c + a; //~ error: cannot add
    float own[64];
    coopMatLoad(a, own, 0, 8, 0); //~ error: needs a `buffer` or `shared` array
    demote; //~ error: no function named `demote`
}
