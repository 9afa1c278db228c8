#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Leaf;
layout(buffer_reference) buffer Branch { Leaf leaf; };
layout(buffer_reference, std430) buffer Leaf { Branch parent; uint value; };
layout(push_constant) uniform Push { Branch root; };
void main() { root.leaf.parent.leaf.value = 1; }
