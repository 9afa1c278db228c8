#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 8) in;
layout(buffer_reference, buffer_reference_align = 8) coherent buffer Node { uint key; uint64_t weight; };
layout(binding = 0) buffer Data { queuefamilycoherent uint flag; volatile uint seen; float sum; uint64_t most; Node nodes; };
layout(binding = 1, r32f) coherent uniform image2D heat;
layout(binding = 2, r64ui) uniform u64image2D depths;
shared uint total;

void main() {
    total = seen + flag;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    atomicStore(flag, total, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
    atomicCompSwap(flag, 1u, 2u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire, 0, 0);
    atomicMax(sum, atomicAdd(sum, imageAtomicAdd(heat, ivec2(0), 1.0)));
    imageStore(heat, ivec2(1), imageLoad(heat, ivec2(2)));
    Node node = nodes + atomicLoad(flag, gl_ScopeDevice, 0, 0);
    node += 2;
    atomicMax(most, imageAtomicMin(depths, ivec2(0), node[1].weight) + uint64_t(node - nodes));
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelease);
}
