// Our output in other people's engines, and theirs beside ours.
import { readFileSync } from 'node:fs';
import loadCanvasKit from 'canvaskit-wasm';
import { BLUE, choose, expect, GREEN, near, open, project, shows, snapshot, test, toy } from './support';

test('an SkSL example draws what Skia draws', async ({ page }) => {
  const [width, height, time] = [32, 18, 2.5];
  const code = readFileSync('web/examples/dawn.sksl', 'utf8');
  const colors = { warm: [1, 0.4, 0.2, 1], cool: [0.2, 0.1, 0.9, 1], light: [1, 0.9, 0.7, 1] };

  const skia = await loadCanvasKit();
  const paint = new skia.Paint();
  paint.setShader(
    skia.RuntimeEffect.Make(code).makeShader([width, height, time, ...Object.values(colors).flat()]),
  );
  const canvas = skia.MakeSurface(width, height).getCanvas();
  canvas.drawPaint(paint);
  const format = {
    colorType: skia.ColorType.RGBA_8888,
    alphaType: skia.AlphaType.Unpremul,
    colorSpace: skia.ColorSpace.SRGB,
  };
  const expected = [...canvas.readPixels(0, 0, { width, height, ...format })];

  await page.goto('/pages/embed.html');
  const { data } = await snapshot(page, project(code, { uniforms: colors }), { width, height, time });
  expect(data).toEqual(near(expected));
});

test('three.js draws an exported function', async ({ page }) => {
  await open(page, project(toy('mix(vec4(0, 0, 1, 1), vec4(0, 1, 0, 1), step(0.5, uv.y))')));
  await choose(page, 'Export', 'WGSL for an engine');
  await page.getByLabel('A plain function').check();
  await expect(page.getByLabel('Exported WGSL')).toHaveValue(/fn shaderMain\(/);
  const wgsl = await page.getByLabel('Exported WGSL').inputValue();

  await page.goto('/pages/blank.html');
  await page.evaluate(async (wgsl) => {
    const three = await import('/three/three.webgpu.js');
    const { wgslFn, screenCoordinate, vec3, vec4 } = three.TSL;
    const renderer = await new three.WebGPURenderer().init();
    renderer.setSize(64, 64);
    document.body.append(renderer.domElement);
    const material = new three.NodeMaterial();
    // The function counts y from the bottom, as its source does, and three.js from the top.
    material.fragmentNode = wgslFn(wgsl)({
      gl_FragCoord: vec4(screenCoordinate.x, screenCoordinate.y.negate().add(64), 0, 1),
      iResolution: vec3(64, 64, 1),
    });
    new three.QuadMesh(material).render(renderer);
  }, wgsl);
  await shows(page.locator('canvas'), GREEN, { y: 0.2 });
  await shows(page.locator('canvas'), BLUE, { y: 0.8 });
});
