#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_debug_printf : require
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 1) const int SIZE = 4;
const int DOUBLED = SIZE * 2;
struct Item { bool live; mat2 turn; float weights[2]; };
layout(set = 1, binding = 0) buffer Items { uint total; Item items[]; };
layout(set = 1, binding = 1, row_major) uniform Settings { Item fallback; bvec2 flags; } settings[2];
layout(buffer_reference) buffer Node { Node next; vec4 value; };
layout(push_constant) uniform Push { Node head; };
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3, rgba8) uniform image2D first;
layout(binding = 4, rgba16f) uniform image2D second;
layout(binding = 5) uniform texture2D textures[];
layout(binding = 6) uniform sampler smoothly;
shared float scratch[DOUBLED + gl_WorkGroupSize.x];
ivec2 measure(image2D picture) { return imageSize(picture); }
void main() {
    uint at = gl_GlobalInvocationID.x;
    items[at] = settings[1].flags.y ? settings[0].fallback : items[items.length() - 1];
    atomicCompSwap(total, 0u, at);
    imageAtomicAdd(counts, measure(first) + measure(second), 1u);
    scratch[at] = texture(sampler2D(textures[nonuniformEXT(at)], smoothly), vec2(0)).x;
    barrier();
    head.next.value.zx = vec2(scratch[0], scratch.length());
    debugPrintfEXT("%u\n", at);
}
