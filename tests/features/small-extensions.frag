#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_mesh_shader : require
#extension GL_EXT_device_group : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_texture_shadow_lod : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_post_depth_coverage : require
#extension GL_ARB_shader_clock : require
#extension GL_ARB_shader_stencil_export : require
layout(post_depth_coverage, sample_interlock_unordered) in;
layout(full_quads) in;
layout(location = 0) in f16vec2 place;
layout(location = 1) perprimitiveEXT in vec3 tint;
layout(location = 0) out vec4 color;
layout(binding = 0) coherent uniform image2D earlier;
layout(binding = 1) uniform samplerCubeShadow shadows;

void main() {
    beginInvocationInterlockARB();
    color = imageLoad(earlier, gl_FragSizeEXT) * textureLod(shadows, vec4(tint, 0.5), 1.0);
    endInvocationInterlockARB();
    assumeEXT(gl_DeviceIndex < 4);
    if (vec2(place).x < 0.0) demote;
    if (expectEXT(subgroupQuadAll(helperInvocationEXT()), false)) terminateInvocation;
    gl_FragStencilRefARB = int(clock2x32ARB().x);
}
