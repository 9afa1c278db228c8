// WebGL2 has no textures of one dimension, so each is a flat one with a single row.
struct TextureOfOneRow { sampler2D row; };
#define sampler1D TextureOfOneRow
vec4 texture(TextureOfOneRow line, float place) { return textureLod(line.row, vec2(place, 0.5), 0.0); }
vec4 texture(TextureOfOneRow line, float place, float bias) { return texture(line, place); }
vec4 textureLod(TextureOfOneRow line, float place, float level) { return texture(line, place); }
vec4 texture1D(TextureOfOneRow line, float place) { return texture(line, place); }
vec4 texelFetch(TextureOfOneRow line, int index, int level) { return texelFetch(line.row, ivec2(index, 0), 0); }
int textureSize(TextureOfOneRow line, int level) { return textureSize(line.row, 0).x; }
