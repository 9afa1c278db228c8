// wgsl: textureNumLayers(
#version 300 es
precision highp float;
uniform highp sampler2DArray frames;
out vec4 color;
int count(highp sampler2DArray picture) { return textureSize(picture, 0).z; }
void main() { color = texelFetch(frames, ivec3(gl_FragCoord.x, 0, count(frames) - 1), 0); }
