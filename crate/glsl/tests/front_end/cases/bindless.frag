#version 450
#extension GL_ARB_bindless_texture : require
uniform sampler2D bound;
uniform Material { sampler2D albedo; uvec2 handle; };
out vec4 color;
vec4 look(sampler2D picture) { return texture(picture, vec2(0.5)); }
void main() {
    sampler2D chosen = gl_FrontFacing ? albedo : sampler2D(handle);
    color = look(chosen) + look(bound) + vec4(uvec2(chosen), 0, 0);
}
