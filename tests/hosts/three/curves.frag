#include <common>
#include <packing>
#include <tonemapping_pars_fragment>
uniform sampler2D tDiffuse;
varying vec2 vUv;

// Each band tries some functions of the chunks.
vec3 band(int index, vec3 light) {
    if (index == 0) return LinearToneMapping(light);
    if (index == 1) return ReinhardToneMapping(light);
    if (index == 2) return CineonToneMapping(light);
    if (index == 3) return ACESFilmicToneMapping(light);
    if (index == 4) return AgXToneMapping(light);
    if (index == 5) return NeutralToneMapping(light);
    if (index == 6) return sRGBTransferEOTF(vec4(light / 4.0, 1.0)).rgb;
    if (index == 7) return vec3(equirectUv(normalize(light - 2.0)), luminance(light) / 4.0);
    if (index == 8) return F_Schlick(BRDF_Lambert(light), 0.9, pow2(vUv.y));
    if (index == 9) return vec3(packDepthToRGBA(vUv.y).r, unpackRGBAToDepth(vec4(light / 4.0, 0.0)), average(light) / 4.0);
    float z = -1.0 - 8.0 * vUv.y;
    if (index == 10) return vec3(viewZToPerspectiveDepth(z, 1.0, 9.0), viewZToOrthographicDepth(z, 1.0, 9.0), unpackRGToDepth(packDepthToRG(vUv.y)));
    return vec3(perspectiveDepthToViewZ(vUv.y, 1.0, 9.0), orthographicDepthToViewZ(vUv.y, 1.0, 9.0), 0.0) / -9.0;
}

void main() {
    gl_FragColor = vec4(band(int(vUv.x * 12.0), 4.0 * texture2D(tDiffuse, vUv).rgb), 1.0);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
}
