#version 450
#extension GL_ARB_sparse_texture2 : require
// An offset that is not constant needs a capability of its own.
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 offset;
layout(location = 0) out vec4 color;

void main() {
    if (!sparseTexelsResidentARB(sparseTextureGatherOffsetARB(picture, uv, offset, color))) color = vec4(0);
}
