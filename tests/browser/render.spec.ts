// What the renderer draws. These run in each browser, on each API.
import { withoutFloatFiltering } from './mocks';
import {
  BLACK,
  BLUE,
  button,
  channel,
  choose,
  colorAt,
  downloaded,
  expect,
  GREEN,
  near,
  open,
  preview,
  project,
  RED,
  reads,
  shows,
  snapshot,
  TWO_ROWS_PNG,
  test,
  toy,
  verdict,
} from './support';

const FETCH = 'texelFetch(iChannel0, ivec2(at), 0)';
const TWO_STAGES = `@group(0) @binding(0) var<uniform> tint: vec4f;
  @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, tint.a);
  }
  @fragment fn paint() -> @location(0) vec4f { return tint; }`;

test.describe('through the embed', () => {
  test.beforeEach(({ tab }) => tab.goto('/pages/embed.html'));
  const isGreen = async (tab, passes, options, fields) =>
    expect(colorAt(await snapshot(tab, project(passes, fields), options))).toEqual(GREEN);

  test('the picture is upright and opaque', async ({ tab }) => {
    const image = await snapshot(tab, project(toy('vec4(step(0.5, uv), 0, 0)')));
    expect([colorAt(image, 0, 0), colorAt(image, 0.9, 0.9), colorAt(image, 0, 0.9)]).toEqual([
      GREEN,
      RED,
      BLACK,
    ]);
    expect(image.data[3]).toBe(255);
  });

  // A GPU may take it along one row of each 2×2 pixels. In plain WebGL2 that is the lower one.
  test('a derivative in x is never taken along the row above', async ({ tab }) => {
    const shader = toy(verdict('dFdx(at.x * at.y) <= at.y'));
    const image = await snapshot(tab, project(shader), { width: 2, height: 2 });
    expect([colorAt(image, 0, 0), colorAt(image, 0, 0.9)]).toEqual([GREEN, GREEN]);
  });

  test('a snapshot runs frames at 60 a second', async ({ tab }) => {
    const clock =
      'iFrame == 3 && abs(iTime - 2.05) < 1e-5 && iFrameRate == 60.0 && abs(iTimeDelta * 60.0 - 1.0) < 1e-5';
    await isGreen(tab, toy(verdict(`${clock} && iResolution == vec3(24, 8, 1) && iMouse == vec4(0)`)), {
      width: 24,
      height: 8,
      time: 2,
      frames: 4,
    });
  });

  test('a buffer reads earlier buffers from this frame, and itself and later ones from the last', async ({
    tab,
  }) => {
    const other = 'texelFetch(iChannel1, ivec2(at), 0).x';
    const passes = {
      Image: [
        toy(verdict(`${FETCH}.xy == vec2(5, 40) && ${other} == 50.0`)),
        reads('Buffer A'),
        reads('Buffer B'),
      ],
      'Buffer B': [toy(`10.0 * ${FETCH}`), reads('Buffer A')],
      'Buffer A': [toy(`vec4(${FETCH}.x + 1.0, ${other}, 0, 0)`), reads('Buffer A'), reads('Buffer B')],
    };
    await isGreen(tab, passes, { frames: 5 });
  });

  test('a buffer holds 32-bit floats, the same way up as the image', async ({ tab }) => {
    const value = 'vec4(at, -16777215.0, 1e-20)';
    await isGreen(tab, {
      Image: [toy(verdict(`${FETCH} == ${value}`)), reads('Buffer A')],
      'Buffer A': [toy(value)],
    });
  });

  test('as in Shadertoy, a sampler of Common’s own reads channel 0, and a discard leaves a buffer alone', async ({
    tab,
  }) => {
    await isGreen(
      tab,
      {
        Image: [toy(verdict(`own() == 7.0 && ${FETCH}.x == 7.0`)), reads('Buffer A')],
        Common: ['uniform sampler2D first; float own() { return texelFetch(first, ivec2(0), 0).x; }'],
        'Buffer A': ['void mainImage(out vec4 color, vec2 at) { color = vec4(7); if (iFrame > 1) discard; }'],
      },
      { frames: 4 },
    );
  });

  const STRIPES = [toy('vec4(mod(floor(at.x), 2.0))')];
  const sampled = (expression, settings) => ({
    Image: [toy(expression), reads('Buffer A', settings)],
    'Buffer A': STRIPES,
  });

  async function checkSampling(tab) {
    const red = async (expression, settings) =>
      colorAt(await snapshot(tab, project(sampled(expression, settings))))[0];
    const between = 'texture(iChannel0, vec2(1.25 / 16.0, 0.5))';
    const outside = 'texture(iChannel0, vec2(16.5 / 16.0, 0.5))';
    const actual = [
      await red(between, { filter: 'nearest' }),
      await red(between, { filter: 'linear' }),
      await red('textureLod(iChannel0, vec2(0.5 / 16.0), 4.0)', { filter: 'mipmap' }),
      await red('textureLod(iChannel0, vec2(0.5 / 16.0), 4.0)', { filter: 'linear' }),
      await red(outside, { wrap: 'clamp' }),
      await red(outside, { wrap: 'repeat' }),
    ];
    expect(actual).toEqual(near([255, 191, 128, 0, 255, 0], 1));
  }

  test('filter, mipmaps and wrap', ({ tab }) => checkSampling(tab));

  test('where 32-bit floats cannot be filtered, only an interpolating read loses bits', async ({ tab }) => {
    await tab.evaluate(withoutFloatFiltering);
    await checkSampling(tab);
    const isExact = (read: string, filter: string) =>
      isGreen(tab, {
        Image: [toy(verdict(`${read}.x == 100001.0`)), reads('Buffer A', { filter })],
        'Buffer A': [toy('vec4(at.y < 8.0 ? 100001.0 : 100000.0 + 2.0 * mod(floor(at.x), 2.0))')],
      });
    await isExact('texture(iChannel0, vec2(0.01))', 'nearest');
    await isExact('texelFetch(iChannel0, ivec2(0), 0)', 'linear');
    await isExact('texelFetch(iChannel0, ivec2(0), 4)', 'mipmap');
  });

  test('two channels read one buffer, each with its own filter', async ({ tab }) => {
    const [first, second] = [0, 1].map((index) => `texture(iChannel${index}, vec2(1.25 / 16.0, 0.5)).x`);
    const image = [toy(verdict(`${first} == 1.0 && abs(${second} - 0.75) < 0.01`))];
    await isGreen(tab, {
      Image: [...image, reads('Buffer A', { filter: 'nearest' }), reads('Buffer A')],
      'Buffer A': STRIPES,
    });
  });

  test('the picture’s triangle faces the front, halfway through GL’s depth', async ({ tab }) => {
    const check = verdict('gl_FrontFacing && gl_FragCoord.zw == vec2(0.5, 1)');
    await isGreen(tab, toy(check));
    await isGreen(tab, { Image: [toy(FETCH), reads('Buffer A')], 'Buffer A': [toy(check)] });
  });

  test('the outside of a mesh faces the front', async ({ tab }) => {
    const vertex =
      'attribute vec3 position; uniform mat4 mvp; void main() { gl_Position = mvp * vec4(position, 1); }';
    await isGreen(tab, {
      Image: [`void main() { gl_FragColor = ${verdict('gl_FrontFacing')}; }`],
      Vertex: [vertex],
    });
  });

  test('a flat varying comes from the first vertex, as WebGPU has it', async ({ tab }) => {
    const vertex = `#version 300 es
      flat out int index;
      void main() { index = gl_VertexID; gl_Position = vec4((index & 1) * 4 - 1, (index & 2) * 2 - 1, 0, 1); }`;
    const fragment = `#version 300 es
      precision highp float; flat in int index; out vec4 color; void main() { color = ${verdict('index == 0')}; }`;
    await isGreen(tab, { Image: [fragment], Vertex: [vertex] });
  });

  test('a module’s two stages share a uniform', async ({ tab }) => {
    await isGreen(tab, TWO_STAGES, {}, { uniforms: { tint: [0, 1, 0, 1] } });
  });

  test('a module’s vertex function draws upright, with instances, a topology and blending', async ({
    tab,
  }) => {
    const code = `@vertex fn corner(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> @builtin(position) vec4f {
        let corners = array(vec2f(-1, 0), vec2f(0, 0), vec2f(-1, 1), vec2f(0, 1));
        return vec4f(corners[i] + vec2f(f32(n / 2), 0), 0, 1);
      }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(0, 0.4, 0, 1); }`;
    const passes = [{ name: 'Image', code, channels: [], drawing: { instances: 3, blend: 'add' } }];
    const image = await snapshot(tab, project('', { passes }));
    expect([colorAt(image, 0.4, 0.1), colorAt(image, 0.9, 0.1), colorAt(image, 0.4, 0.9)]).toEqual([
      [0, 204, 0],
      [0, 102, 0],
      BLACK,
    ]);
  });

  test('a full-screen quad covers the picture, whatever its attribute is called', async ({ tab }) => {
    const vertex =
      'attribute vec2 aVertexPosition; void main() { gl_Position = vec4(aVertexPosition, 0, 1); }';
    const quad = project({ Image: ['void main() { gl_FragColor = vec4(0, 1, 0, 1); }'], Vertex: [vertex] });
    expect(colorAt(await snapshot(tab, quad), 0, 0.99)).toEqual([0, 255, 0]);
    expect(colorAt(await snapshot(tab, quad, {}, 1), 0, 0.99)).toEqual(BLACK);
  });

  test('a cube pass reads back in the direction that it was drawn for', async ({ tab }) => {
    const cube = 'void mainCubemap(out vec4 color, vec2 at, vec3 origin, vec3 ray) { color = vec4(ray, 1); }';
    const check = `bool holds(vec3 d) { return distance(texture(iChannel0, d).xyz, normalize(d)) < 0.01; }
      bool both(vec3 d) { return holds(d) && holds(-d); }`;
    const faces = 'both(vec3(1, 0.3, 0.6)) && both(vec3(0.3, 1, 0.6)) && both(vec3(0.3, 0.6, 1))';
    await isGreen(tab, { Image: [toy(verdict(faces), check), reads('Cube A')], 'Cube A': [cube] });
  });

  test('an image is upright when flipped, and has its own size', async ({ tab }) => {
    const media = [{ id: '1', name: 'rows.png', type: 'image/png', base64: TWO_ROWS_PNG.toString('base64') }];
    const code = toy('texture(iChannel0, uv) * float(iChannelResolution[0] == vec3(1, 2, 1))');
    const top = async (flip) =>
      colorAt(
        await snapshot(
          tab,
          project({ Image: [code, channel({ kind: 'media', id: '1' }, { flip })] }, { media }),
        ),
        0.5,
        0,
      );
    expect([await top(true), await top(false)]).toEqual([RED, BLUE]);
  });

  test('a channel with no input gets a stand-in of the type that the code reads', async ({ tab }) => {
    const sky = 'texture(iChannel0, vec3(0, 1, 0)).b > texture(iChannel0, vec3(0, -1, 0)).b + 0.2';
    await isGreen(
      tab,
      toy(
        verdict(
          `${sky} && textureSize(iChannel1, 0).x == 256 && texelFetch(iChannel2, ivec3(1), 0) != vec4(0)`,
        ),
      ),
    );
  });

  test('the font has each glyph in Shadertoy’s place', async ({ tab }) => {
    const glyph =
      'vec4 centre(int code) { return textureLod(iChannel0, (vec2(code % 16, 15 - code / 16) + 0.5) / 16.0, 0.0); }';
    const code = toy(
      verdict('centre(73).r > 0.9 && centre(73).a < 0.5 && centre(79).r < 0.1 && centre(79).a > 0.5'),
      glyph,
    );
    await isGreen(tab, { Image: [code, channel({ kind: 'texture', texture: 'font' })] });
  });

  test('glslsandbox’s inputs, with the frame before', async ({ tab }) => {
    const code = `precision highp float; uniform vec2 resolution; uniform sampler2D backbuffer; varying vec2 surfacePosition;
      void main() {
        float before = texture2D(backbuffer, gl_FragCoord.xy / resolution).r;
        gl_FragColor = vec4(before + 0.2 * step(0.0, surfacePosition.y), step(0.75, surfacePosition.x), 0, 1);
      }`;
    const image = await snapshot(tab, project(code), { width: 32, frames: 3 });
    expect([colorAt(image, 0.8, 0.1), colorAt(image, 0.95, 0.9)]).toEqual([[153, 0, 0], GREEN]);
  });

  test('glslCanvas’s buffers are drawn by the same source', async ({ tab }) => {
    const code = `precision highp float; uniform vec2 u_resolution; uniform sampler2D u_buffer1;
      void main() {
        vec4 before = texture2D(u_buffer1, gl_FragCoord.xy / u_resolution);
      #ifdef BUFFER_1
        gl_FragColor = before + 0.2 * step(8.0, gl_FragCoord.y);
      #else
        gl_FragColor = vec4(0, before.r, 0, 1);
      #endif
      }`;
    const image = await snapshot(tab, project(code), { frames: 3 });
    expect([colorAt(image, 0.5, 0.1), colorAt(image, 0.5, 0.9)]).toEqual([[0, 153, 0], BLACK]);
  });

  test('a mesh has depth, and its stages are linked by name', async ({ tab }) => {
    const vertex = `#version 300 es
      in vec3 position; uniform mat4 projection; out float height; out float depth;
      void main() { height = position.y; depth = position.z; gl_Position = projection * vec4(position - vec3(0, 0, 3), 1); }`;
    const fragment = `#version 300 es
      precision highp float; in float depth; in float height; uniform float blue; // = 1
      out vec4 color; void main() { color = vec4(height > 0.3, depth > 0.0, blue, 1); }`;
    const image = await snapshot(tab, project({ Image: [fragment], Vertex: [vertex] }));
    expect([colorAt(image), colorAt(image, 0.5, 0.2), colorAt(image, 0, 0)]).toEqual([
      [0, 255, 255],
      [255, 255, 255],
      BLACK,
    ]);
  });

  test('GL’s whole range of clip depth is drawn', async ({ tab }) => {
    const vertex = 'attribute vec3 position; void main() { gl_Position = vec4(position.xy, -0.9, 1); }';
    await isGreen(tab, { Image: ['void main() { gl_FragColor = vec4(0, 1, 0, 1); }'], Vertex: [vertex] });
  });

  test('a compute shader’s image is the picture @webgpu', async ({ tab }) => {
    const code = `#version 450
      layout(local_size_x = 5, local_size_y = 3) in; layout(binding = 0, rgba8) uniform writeonly image2D picture;
      void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(vec2(gl_GlobalInvocationID) / 255.0, 0, 1)); }`;
    expect(colorAt(await snapshot(tab, project(code)), 15 / 16, 9 / 16)).toEqual([15, 9, 0]);
  });

  test('SkSL counts from the top, is premultiplied, and gives a child shader pixels', async ({ tab }) => {
    const media = [{ id: '1', name: 'rows.png', type: 'image/png', base64: TWO_ROWS_PNG.toString('base64') }];
    const code = 'uniform shader child; half4 main(float2 at) { return child.eval(at / 8) * 0.4; }';
    const image = await snapshot(
      tab,
      project({ Image: [code, channel({ kind: 'media', id: '1' })] }, { media }),
    );
    expect([image.data.slice(0, 4), image.data.slice(-4)]).toEqual([
      [...RED, 102],
      [...BLUE, 102],
    ]);
  });
});

test('the page shows the picture upright, and names the API @chromium', async ({ page }, {
  project: { name },
}) => {
  await open(page, project(toy('uv.y > 0.5 ? vec4(0, 1, 0, 0) : vec4(0, 0, 1, 0)')));
  await shows(preview(page), GREEN, { y: 0.2 });
  await shows(preview(page), BLUE, { y: 0.8 });
  await expect(page.getByRole('contentinfo')).toContainText(name === 'webgpu' ? 'WebGPU' : 'WebGL2');
  await expect(page.getByText('No WebGPU here')).toHaveCount(name === 'webgpu' ? 0 : 1);
});

test('the GLSL pane has a shader for each stage of a module @webgpu @chromium', async ({ page }) => {
  await open(page, project(TWO_STAGES));
  await choose(page, 'More', 'GLSL');
  await expect(page.getByLabel('GLSL output')).toBeVisible();
  const { bytes } = await downloaded(page, () => button(page, 'Download').click());
  expect(String(bytes)).toMatch(/from `corner`\n#version.*gl_Position.*from `paint`\n#version/s);
});
