#version 450
// Implicit conversions, ranked overloads, lists in braces, and pasted tokens.
#define NAME(a, b) a##b
layout(location = 0) out vec4 color;
int which(float x) { return 1; }
int which(uint x, float y) { return 2; }
int which(float x, float y) { return 3; }
void three(out int x) { x = 3; }
void main() {
    float NAME(gr, id)[][2] = { { 1, 2 }, { 3, 4u }, };
    float converted;
    three(converted);
    bool ok = which(1) == 1 && which(1u, 1) == 2 && grid.length() == 2 && grid[1][1] == 4 && converted == 3
        && -1 + 0u == 0xFFFFFFFFu && 1 / 2 * 2.0 == 0.0 && converted.xx == ivec2(3);
    color = vec4(!ok, ok, 0, 1);
}
