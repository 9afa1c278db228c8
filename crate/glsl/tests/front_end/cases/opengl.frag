#version 430
#extension GL_ARB_sparse_texture2 : enable
struct Layer { sampler2D picture; float weight; };
uniform Layer layers[2];
uniform sampler2DRect screen;
uniform sampler2DArrayShadow shadows;
uniform sampler2DShadow spot;
uniform isampler2DMS samples;
layout(binding = 0) uniform atomic_uint drawn;
subroutine vec4 Tint(vec4 color, out float used);
subroutine(Tint) vec4 warm(vec4 color, out float used) { used = 1.0; return color.rrba; }
subroutine(Tint) vec4 cool(vec4 color, out float used) { used = 2.0; return color.bgba; }
subroutine uniform Tint tint;
layout(pixel_center_integer) in vec4 gl_FragCoord;
layout(depth_greater) out float gl_FragDepth;
in Surface { vec2 uv; flat int id; } surface;
in vec3 normal;
out vec4 color;
float grown[];
vec4 weigh(Layer layer) { return layer.weight * texture(layer.picture, surface.uv); }
void main() {
    double used;
    grown[2] = interpolateAtOffset(normal, vec2(0.25)).x;
    color = tint(weigh(layers[1]) + texture(screen, gl_FragCoord.xy), used);
    color += textureGather(shadows, normal, 0.5) + textureProj(spot, color) + texelFetch(samples, ivec2(0), surface.id);
    sparseTextureOffsetARB(layers[0].picture, surface.uv, ivec2(1), color);
    gl_FragDepth = grown[2] + float(used) + atomicCounterIncrement(drawn) + gl_DepthRange.far;
}
