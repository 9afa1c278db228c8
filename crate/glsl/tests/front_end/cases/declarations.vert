#version 450
in bool flag; //~ error: cannot hold a `bool`
flat in int index; //~ error: cannot be `flat`
layout(locaton = 0) out vec4 color; //~ error: no layout named
layout(binding = 1) out vec4 other; //~ error: does not apply
layout(location = 4, component = 2) out vec3 late; //~ error: does not fit
sampler2D loose; //~ error: must be a `uniform`
uniform image2D unformatted; //~ error: needs a format
buffer Open { float first[]; float last[]; }; //~ error: only the last member
layout(std140) uniform Placed { layout(offset = 4) vec4 a; }; //~ error: multiple of 16
readonly buffer Fixed { float fixedValue; };
writeonly buffer Hidden { float hiddenValue; };
void either(float x, int y) {}
void either(int x, float y) {}
void main() {
    fixedValue = 1.0; //~ error: it is `readonly`
    gl_PointSize = hiddenValue; //~ error: cannot be read
    hiddenValue *= 2.0; //~ warning: also reads it
    either(1, 1); //~ error: several overloads
    gl_Position = gl_ModelViewProjectionMatrix[0]; //~ error: fixed-function
    discard; //~ error: cannot `discard`
}
