#version 450
// Empties the bins. Tabs share a buffer by its name, and this one runs first.
layout(local_size_x = 64) in;

layout(binding = 0) buffer Histogram { uint red[256], green[256], blue[256]; };

void main() {
    uint bin = gl_GlobalInvocationID.x;
    red[bin] = green[bin] = blue[bin] = 0u;
}
