// What the renderer gives to the shaders of hosts that no npm package runs. Each shader checks its own inputs.
import { colorAt, expect, GREEN, near, project, snapshot, test, verdict } from './support';

const bonzomatic = (body: string, declarations = '') => `#version 410 core
  uniform float fGlobalTime;
  uniform vec2 v2Resolution;
  uniform sampler1D texFFT;
  uniform sampler1D texFFTIntegrated;
  uniform sampler2D texPreviousFrame;
  ${declarations}
  layout(location = 0) out vec4 color;
  void main() { ${body} }`;

test.beforeEach(({ tab }) => tab.goto('/pages/embed.html'));

test('ISF’s passes read this frame’s targets, keep only persistent ones, and have sound', async ({ tab }) => {
  const code = `/*{ "INPUTS": [{ "NAME": "wave", "TYPE": "audio", "MAX": 4 }, { "NAME": "bars", "TYPE": "audioFFT" }],
      "PASSES": [
        { "TARGET": "count", "PERSISTENT": true, "FLOAT": true, "WIDTH": 1, "HEIGHT": "$HEIGHT / 8" },
        { "TARGET": "brief" },
        {}
      ] }*/
    void main() {
      float counted = IMG_THIS_PIXEL(count).r;
      float briefly = IMG_THIS_PIXEL(brief).r;
      if (PASSINDEX == 0) gl_FragColor = vec4(counted + RENDERSIZE.y, isf_FragNormCoord.y, 0, 0);
      if (PASSINDEX == 1) gl_FragColor = vec4(briefly + 0.2);
      bool isUpright = IMG_PIXEL(count, vec2(0.5)).g == 0.25;
      bool hasSound = IMG_SIZE(wave) == vec2(4, 1) && abs(IMG_THIS_PIXEL(wave).g - 0.5) < 0.3 && IMG_PIXEL(bars, vec2(2)).b > 0.5;
      if (PASSINDEX == 2) gl_FragColor = ${verdict('abs(counted - 6.0) < 0.01 && abs(briefly - 0.2) < 0.01 && isUpright && hasSound')};
    }`;
  expect(colorAt(await snapshot(tab, project(code), { frames: 3 }))).toEqual(GREEN);
});

test('Bonzomatic has its clock, its spectrum and the frame before, and version 1 has none', async ({
  tab,
}) => {
  const code = bonzomatic(`
    float before = texture(texPreviousFrame, gl_FragCoord.xy / v2Resolution).r;
    float bass = texture(texFFT, 0.003).r;
    bool hasSound = textureSize(texFFT, 0) == 1024 && bass > texture(texFFT, 0.5).r && texture(texFFTIntegrated, 0.003).r > bass;
    color = vec4(before + 0.2 * step(8.0, gl_FragCoord.y), fGlobalTime / 4.0, hasSound, 1);`);
  const picture = await snapshot(tab, project(code), { time: 2, frames: 3 });
  expect(colorAt(picture, 0.5, 0.25)).toEqual(near([153, 130, 255]));
  expect(colorAt(picture, 0.5, 0.75)).toEqual(near([0, 130, 255]));

  // There each uniform was a slider that starts in the middle.
  const old = project(bonzomatic('color = vec4(fGlobalTime / 4.0, v2Resolution, 1);'));
  expect(colorAt(await snapshot(tab, old, { time: 2 }, 1))).toEqual(near([32, 128, 128]));
});

test('Bonzomatic’s `computeTex` is summed in one frame, and read in the next @webgpu', async ({ tab }) => {
  const code = bonzomatic(
    `imageAtomicAdd(computeTex[1], ivec2(3, 4), 1);
    uint sum = imageLoad(computeTexBack[1], ivec2(3, 4)).x;
    color = ${verdict('sum == 256u && imageLoad(computeTexBack[0], ivec2(3, 4)).x == 0u')};`,
    `layout(r32ui) uniform coherent uimage2D[3] computeTex;
    layout(r32ui) uniform coherent uimage2D[3] computeTexBack;`,
  );
  expect(colorAt(await snapshot(tab, project(code), { frames: 5 }))).toEqual(GREEN);
});

test('p5.js’s rectangle fills the picture, and in version 1 it is drawn as it was', async ({ tab }) => {
  const passes = {
    Image: ['precision highp float; varying vec2 place; void main() { gl_FragColor = vec4(place, 0, 1); }'],
    Vertex: [
      `attribute vec3 aPosition; varying vec2 place;
      void main() { place = aPosition.xy; gl_Position = vec4(aPosition.xy * 2.0 - 1.0, 0, 1); }`,
    ],
  };
  expect(colorAt(await snapshot(tab, project(passes)), 0.99, 0)).toEqual(near([247, 247, 0]));
  // It got a sphere, which does not reach that corner.
  expect(colorAt(await snapshot(tab, project(passes), {}, 1), 0.99, 0)).toEqual([0, 0, 0]);
});

test('a terminal’s cursor is where its uniforms say, and has just moved', async ({ tab }) => {
  const code = `void mainImage(out vec4 color, vec2 pixel) {
    vec2 middle = vec2(0.5, -0.5);
    vec4 under = texture(iChannel0, (iCurrentCursor.xy + middle * iCurrentCursor.zw) / iResolution.xy);
    bool hasMoved = iPreviousCursor != iCurrentCursor && abs(iTime - iTimeCursorChange - 0.1) < 0.001;
    color = ${verdict('distance(under, iCurrentCursorColor) < 0.02 && hasMoved')};
  }`;
  expect(colorAt(await snapshot(tab, project(code), { time: 1.3 }))).toEqual(GREEN);
});

test('HLSL’s hosts fill their constants by place', async ({ tab }) => {
  const terminal = `cbuffer PixelShaderSettings { float a; float b; float2 c; float4 d; };
    float4 main() : SV_Target { return float4(a, b / c.y, d.a, 1); }`;
  const mpc = `cbuffer PS_CONSTANTS : register(b0) { float2 a; float2 b; uint c; float d; };
    float4 main() : SV_Target { return float4(a.y * b.x / 4, c / 5.0, d, 1); }`;
  const take = { width: 8, height: 4, time: 0.4 };
  expect(colorAt(await snapshot(tab, project(terminal), take))).toEqual(near([102, 64, 255]));
  expect(colorAt(await snapshot(tab, project(mpc), { ...take, frames: 2 }))).toEqual(near([128, 51, 106]));
});
