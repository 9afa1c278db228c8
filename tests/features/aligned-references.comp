// Each access has the alignment of the reference, less what its offset takes away.
// has: Aligned 32
// has: Aligned 16
// has: Aligned 8
// lacks: Aligned 4
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_memory_scope_semantics : require
layout(buffer_reference, buffer_reference_align = 32) buffer Body { vec4 place; vec4 speed; vec2 trail[]; };
layout(push_constant) uniform Inputs { Body body; };
layout(binding = 0) writeonly buffer Flags { uint done; };

void advance(restrict Body moved) {
    moved.place += moved.speed;
    moved.trail[gl_LocalInvocationIndex] = vec2(1);
}

void main() {
    advance(body);
    atomicStore(done, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
