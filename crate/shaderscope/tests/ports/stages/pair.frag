#version 300 es
precision highp float;
flat in int number;
in vec2 uv;
out vec4 color;

void main() {
    color = vec4(1.0 - uv.x, uv.y, float(number) * 0.5, 1.0);
}
