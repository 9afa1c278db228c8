#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_NV_shader_invocation_reorder : enable //~ warning: Shaderscope lacks the extension

void main() {
    hitObjectNV hit; //~ error: belongs to `GL_NV_shader_invocation_reorder`
    reorderThreadNV(hit);
}
