// The Port pane, and each preset in its engine or in the nearest thing to it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import loadCanvasKit from 'canvaskit-wasm';
import { strFromU8, unzipSync } from 'fflate';
import {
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
  source,
  test,
  toy,
  type,
} from './support';

const TINT = [51, 102, 204];

/** Red in the upper left, blue in the upper right, green in the lower left, and the uniform in the lower right. */
const QUARTERS = `// Quarters: \`red\`, \${blue}, </script>, ENDHLSL and a \\ are only words.
uniform vec3 tint;

void mainImage(out vec4 color, vec2 pixel) {
  vec2 uv = pixel / iResolution.xy;
  vec3 material = uv.x < 0.5 ? vec3(1, 0, 0) : vec3(0, 0, 1);
  if (uv.y < 0.5) material = uv.x < 0.5 ? vec3(0, 1, 0) : tint;
  float page = step(0.0, iTime + float(iFrame)) * mod(-1.0, 2.0);
  color = vec4(material * page, 1);
}
`;
const quarters = project(QUARTERS, {
  title: '"Four" <b>',
  uniforms: { tint: TINT.map((part) => part / 255) },
});
const PLACES = [
  [RED, { x: 0.25, y: 0.25 }],
  [BLUE, { x: 0.75, y: 0.25 }],
  [GREEN, { x: 0.25, y: 0.75 }],
  [TINT, { x: 0.75, y: 0.75 }],
];

const port = (page) => page.getByLabel('Port output');

async function showsQuarters(canvas) {
  for (const [color, place] of PLACES) await shows(canvas, color, place);
}

function expectQuarters(pixels) {
  expect(PLACES.map(([, { x, y }]) => colorAt(pixels, x, y))).toEqual(PLACES.map(([color]) => near(color)));
}

async function compared(page, label) {
  await page.getByLabel('Port to').selectOption(label);
  await button(page, 'Compare').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(`The port to ${label}`);
  await expect(dialog).toContainText(/No pixel differs|No visible difference/);
  await page.keyboard.press('Escape');
}

async function presetOf(page, shader, name) {
  await open(page, shader, { output: 'port', port: name });
  return String((await downloaded(page, () => button(page, 'Download').click())).bytes);
}

/** Slang stands in for Direct3D's compiler. */
function compileWithSlang(testInfo, files, entry) {
  mkdirSync(testInfo.outputDir, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(testInfo.outputPath(name), text);
  const flags = ['-entry', entry, '-stage', 'fragment', '-target', 'spirv', '-O0', '-o', 'port.spv'];
  const run = (program, ...words) =>
    String(execFileSync(program, words, { cwd: testInfo.outputDir, stdio: 'pipe' }));
  run('slangc', 'port.hlsl', ...flags);
  return run('spirv-dis', 'port.spv');
}

test('a port is linked to its source, draws the same, and opens as a project', async ({ page }) => {
  await open(page, quarters);
  await choose(page, 'More', 'Port');
  await expect(port(page)).toContainText('are only words');
  await port(page).getByText('step').hover();
  await expect(source(page).locator('.line-lit')).toContainText('float page');
  for (const label of ['WGSL', 'GLSL', 'SkSL', 'HLSL']) await compared(page, label);

  await button(page, 'Open as a project').click();
  await expect(source(page)).toContainText('SV_Target');
  await showsQuarters(preview(page));
});

test('what a language cannot say is an error at its line', async ({ page }) => {
  await open(page, project(toy('vec4(0)')), { output: 'port', port: 'sksl' });
  await expect(port(page)).toContainText('main(');
  await type(page, toy('vec4(dFdx(uv.x))', '\n'));
  const problems = page.getByLabel('Problems of the port');
  await expect(problems).toContainText('line 3');
  await expect(port(page)).toBeHidden();
});

test('a project of several passes ports as files, and draws the same', async ({ page }) => {
  const rising = toy('texture(iChannel0, uv) + vec4(0.1 * uv.y, gain(uv.x), 0, 0)');
  const passes = {
    Image: [
      toy('texture(iChannel0, uv) + 0.2 * texture(iChannel1, uv) + 0.2 * texture(iChannel2, uv)'),
      reads('Buffer A'),
      channel({ kind: 'texture', texture: 'wood' }),
    ],
    Common: ['float gain(float x) { return 0.05 * x; }'],
    'Buffer A': [rising, reads('Buffer A')],
  };
  await open(page, project(passes), { output: 'port' });
  for (const label of ['GLSL', 'HLSL', 'WGSL']) await compared(page, label);

  const { bytes } = await downloaded(page, () => button(page, 'Download').click());
  const files = unzipSync(bytes);
  expect(Object.keys(files)).toEqual(['buffer-a.wgsl', 'image.wgsl', 'README.md']);
  expect(strFromU8(files['README.md'])).toMatch(
    /buffer-a\.wgsl.*Buffer A, as drawn in the last frame.*image\.wgsl.*in this frame/s,
  );

  await page.getByLabel('Port to').selectOption('Unity');
  await expect(page.getByText('A preset wraps one fragment shader.')).toBeVisible();
});

test('the preset for a WebGPU page draws in the browser, with a texture', async ({ page }) => {
  const code = QUARTERS.replace('* page', '* page * step(0.4, texture(iChannel0, uv).g)');
  const html = await presetOf(page, { ...quarters, passes: project(code).passes }, 'webgpu-page');
  await page.route('**/port.html', (route) => route.fulfill({ body: html, contentType: 'text/html' }));
  await page.setViewportSize({ width: 96, height: 54 });
  await page.goto('/pages/port.html');
  await showsQuarters(page.locator('canvas'));
  await expect(page).toHaveTitle(quarters.title);
});

test('the preset for Bevy is the one that `npm run test:bevy` draws in Bevy', async ({ page }) => {
  const read = (name) => readFileSync(new URL(`../bevy/${name}`, import.meta.url), 'utf8');
  const shader = project(read('source.glsl'), { uniforms: quarters.uniforms });
  expect(await presetOf(page, shader, 'bevy')).toBe(read('assets/port.wgsl'));
});

test('the preset for Android draws in Skia, with the values of its comment', async ({ page }) => {
  const code = await presetOf(page, quarters, 'android');
  const skia = await loadCanvasKit();
  const effect = skia.RuntimeEffect.Make(code);
  const live = { seconds: 1, frame: 0, width: 16, height: 16 };
  const values = Array.from({ length: effect.getUniformCount() }, (_, index) => {
    const [, list] = new RegExp(`Uniform\\("${effect.getUniformName(index)}", (.*)\\)`).exec(code);
    return list.split(', ').map((word) => live[word] ?? Number.parseFloat(word));
  });
  const paint = new skia.Paint();
  paint.setShader(effect.makeShader(values.flat()));
  const canvas = skia.MakeSurface(16, 16).getCanvas();
  canvas.drawPaint(paint);
  const format = {
    colorType: skia.ColorType.RGBA_8888,
    alphaType: skia.AlphaType.Unpremul,
    colorSpace: skia.ColorSpace.SRGB,
  };
  expectQuarters({
    data: canvas.readPixels(0, 0, { width: 16, height: 16, ...format }),
    width: 16,
    height: 16,
  });
});

test('the preset for Windows Terminal is taken by Slang, and draws behind the text of our terminal', async ({
  page,
}, testInfo) => {
  const code = await presetOf(page, quarters, 'windows-terminal');
  expect(compileWithSlang(testInfo, { 'port.hlsl': code }, 'main')).toContain('OpEntryPoint Fragment');
  await page.goto('/pages/embed.html');
  expectQuarters(await snapshot(page, project({ Image: [code, channel({ kind: 'none' })] })));
});

test('the preset for Unity has its properties, and a program that Slang takes', async ({
  page,
}, testInfo) => {
  const code = await presetOf(page, quarters, 'unity');
  expect(code).toContain('Shader "Ports/Four b"');
  expect(code).toContain('tint ("tint", Vector) = (0.2, 0.4, 0.8, 0)');
  const [, program] = /HLSLPROGRAM(.*?)ENDHLSL/s.exec(code);
  const declarations = `float4 _Time;
    struct v2f_img { float4 pos : SV_Position; float2 uv : TEXCOORD0; };
    float3 GammaToLinearSpace(float3 color) { return color * color; }`;
  const files = { 'port.hlsl': program, 'UnityCG.cginc': declarations };
  expect(compileWithSlang(testInfo, files, 'frag')).toContain('OpEntryPoint Fragment');
});

test.describe('in WebGL2', () => {
  test.use({ mayFallBack: true });

  test('the preset for three.js draws in three.js', async ({ page }) => {
    const script = await presetOf(page, quarters, 'three');
    const body = script.replace("from 'three'", "from '/three/three.module.js'");
    await page.route('**/port.js', (route) => route.fulfill({ body, contentType: 'text/javascript' }));
    await page.goto('/pages/blank.html');
    await page.evaluate(async () => {
      const { Mesh, OrthographicCamera, PlaneGeometry, WebGLRenderer } = await import(
        '/three/three.module.js'
      );
      const { material, update } = await import('/pages/port.js');
      const renderer = new WebGLRenderer({ preserveDrawingBuffer: true });
      renderer.setSize(64, 32);
      document.body.append(renderer.domElement);
      update(1, 64, 32);
      renderer.render(
        new Mesh(new PlaneGeometry(2, 2), material),
        new OrthographicCamera(-1, 1, 1, -1, -1, 1),
      );
    });
    await showsQuarters(page.locator('canvas'));
  });

  test('the preset for Shadertoy draws SkSL upright, in WebGL2', async ({ page }) => {
    const sksl = `uniform float2 size;
    uniform float3 tint;
    half4 main(float2 at) {
      bool2 isFirst = lessThan(at, size / 2);
      return (isFirst.y ? (isFirst.x ? half3(1, 0, 0) : half3(0, 0, 1)) : (isFirst.x ? half3(0, 1, 0) : tint)).rgb1;
    }`;
    const code = await presetOf(page, project(sksl, { uniforms: quarters.uniforms }), 'shadertoy');
    await page.goto('/pages/blank.html');
    await page.evaluate((code) => {
      const canvas = document.body.appendChild(document.createElement('canvas'));
      const gl = canvas.getContext('webgl2', { preserveDrawingBuffer: true });
      const program = gl.createProgram();
      for (const [stage, text] of [
        [
          gl.VERTEX_SHADER,
          'void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }',
        ],
        [
          gl.FRAGMENT_SHADER,
          `precision highp float; uniform vec3 iResolution; out vec4 result;\n${code}\nvoid main() { mainImage(result, gl_FragCoord.xy); }`,
        ],
      ]) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, `#version 300 es\n${text}`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.uniform3f(gl.getUniformLocation(program, 'iResolution'), canvas.width, canvas.height, 1);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }, code);
    await showsQuarters(page.locator('canvas'));
  });
});
