#ifndef HAS_COLOR_SPACES
#define HAS_COLOR_SPACES

// Leaves linear light as it is.
vec4 LinearTransferOETF(vec4 light) { return light; }

// From linear light to sRGB.
vec4 sRGBTransferOETF(vec4 light) {
    vec3 curve = 1.055 * pow(max(light.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(curve, 12.92 * light.rgb, step(light.rgb, vec3(0.0031308))), light.a);
}

// From sRGB to linear light.
vec4 sRGBTransferEOTF(vec4 encoded) {
    vec3 curve = pow((max(encoded.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curve, encoded.rgb / 12.92, step(encoded.rgb, vec3(0.04045))), encoded.a);
}

#endif
