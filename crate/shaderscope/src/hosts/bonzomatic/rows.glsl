// WebGL2 has no textures of one dimension, so each is a flat one with a single row.
#define sampler1D sampler2D
vec4 texture(sampler2D row, float place) { return textureLod(row, vec2(place, 0.5), 0.0); }
vec4 texture(sampler2D row, float place, float bias) { return texture(row, place); }
vec4 textureLod(sampler2D row, float place, float level) { return texture(row, place); }
vec4 texture1D(sampler2D row, float place) { return texture(row, place); }
vec4 texelFetch(sampler2D row, int index, int level) { return texelFetch(row, ivec2(index, 0), 0); }
