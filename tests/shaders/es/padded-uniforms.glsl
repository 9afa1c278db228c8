// Arrays of scalars have a stride of 16 bytes in the uniform buffer, and every element is found.
float sum(float times[4]) { return times[0] + times[1] + times[2] + times[3]; }

void mainImage(out vec4 color, in vec2 pixel) {
    int channel = int(pixel.x) % 4;
    bool ok = iChannelTime[channel] == iChannelTime[0] && sum(iChannelTime) == 4.0 * iChannelTime[3];
    ok = ok && iChannelResolution[channel].xy == vec2(textureSize(iChannel0, 0));
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
