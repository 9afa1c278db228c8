#ifndef saturate
#define saturate(value) clamp(value, 0.0, 1.0)
#endif

// Each curve first multiplies the light by this.
uniform float toneMappingExposure;

vec3 LinearToneMapping(vec3 light) { return saturate(light * toneMappingExposure); }
vec3 CustomToneMapping(vec3 light) { return light; }

vec3 ReinhardToneMapping(vec3 light) {
    vec3 exposed = light * toneMappingExposure;
    return saturate(exposed / (exposed + 1.0));
}

// Hejl and Burgess-Dawson's curve, with its gamma taken out again.
vec3 CineonToneMapping(vec3 light) {
    vec3 lifted = max(light * toneMappingExposure - 0.004, 0.0);
    vec3 squared = 6.2 * lifted * lifted;
    return pow((squared + 0.5 * lifted) / (squared + 1.7 * lifted + 0.06), vec3(2.2));
}

// Hill's fit of ACES. A vector before a matrix takes the numbers row by row.
vec3 ACESFilmicToneMapping(vec3 light) {
    vec3 wide = (light * toneMappingExposure / 0.6)
        * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    vec3 fitted = (wide * wide + 0.0245786 * wide - 0.000090537)
        / (0.983729 * wide * wide + 0.4329510 * wide + 0.238081);
    return saturate(fitted * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602));
}

// Sobotka's AgX in the primaries of Rec. 2020, with a polynomial for its curve.
vec3 AgXToneMapping(vec3 light) {
    vec3 wide = (light * toneMappingExposure)
        * mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.0880, 0.8956)
        * mat3(0.856627, 0.095121, 0.048252, 0.137319, 0.761242, 0.101439, 0.111898, 0.076799, 0.811302);
    vec3 stops = saturate((log2(max(wide, 1e-10)) + 12.47393) / 16.5);
    vec3 curve = (((((15.5 * stops - 40.14) * stops + 31.96) * stops - 6.868) * stops + 0.4298) * stops + 0.1191) * stops - 0.00232;
    curve *= mat3(1.127101, -0.110607, -0.016494, -0.141330, 1.157824, -0.016494, -0.141330, -0.110607, 1.251936);
    return saturate(pow(max(curve, 0.0), vec3(2.2))
        * mat3(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187));
}

// Khronos' PBR Neutral, which leaves all but the brightest colours nearly as they are.
vec3 NeutralToneMapping(vec3 light) {
    const float KNEE = 0.76;
    vec3 exposed = light * toneMappingExposure;
    float least = min(min(min(exposed.r, exposed.g), exposed.b), 0.08);
    exposed -= least * (1.0 - 6.25 * least);
    float most = max(max(exposed.r, exposed.g), exposed.b);
    if (most < KNEE) return exposed;
    float pressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (most + 1.0 - 2.0 * KNEE);
    return mix(vec3(pressed), exposed * pressed / most, 1.0 / (1.0 + 0.15 * (most - pressed)));
}
