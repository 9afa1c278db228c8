#version 450
// Draws the bins that Compute B filled over the picture that it counted.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

layout(binding = 0) readonly buffer Histogram { uint red[256], green[256], blue[256]; };
layout(binding = 1) uniform sampler2D picture;

void main() {
    ivec2 size = textureSize(picture, 0);
    uint bin = uint(255.0 * uv.x + 0.5);
    vec3 share = vec3(red[bin], green[bin], blue[bin]) / float(size.x * size.y);
    vec3 bars = step(1.0 - uv.y, 30.0 * share);
    color = vec4(0.4 * texture(picture, uv).rgb + 0.6 * bars, 1.0);
}
