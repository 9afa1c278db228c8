// `render` on one thread against CanvasKit's CPU raster, on SkSL. Each side compiles, draws and writes a PNG.
import { createRequire } from 'node:module';
import { bestTime, COMPILER, Comparison, execute, scratch } from './support.mjs';

const [WIDTH, HEIGHT] = [320, 180];

/**
 * @param {import('canvaskit-wasm').CanvasKit} skia
 * @param {string} source
 * @returns {{ names: string[], draw: () => void }}
 */
function effectOf(skia, source) {
  const make = () => {
    const effect = skia.RuntimeEffect.Make(source, () => {});
    if (!effect) throw new Error('Skia refuses it');
    return effect;
  };
  const known = make();
  const names = Array.from({ length: known.getUniformCount() }, (_, index) => known.getUniformName(index));
  const uniforms = names.flatMap((name, index) => {
    const end = index + 1 < names.length ? known.getUniform(index + 1).slot : known.getUniformFloatCount();
    return Array.from(
      { length: end - known.getUniform(index).slot },
      (_, lane) => numbersFor(name)[lane] ?? 0,
    );
  });
  const format = {
    alphaType: skia.AlphaType.Premul,
    colorType: skia.ColorType.RGBA_8888,
    colorSpace: skia.ColorSpace.SRGB,
  };
  const child = skia
    .MakeImage({ width: 64, height: 64, ...format }, new Uint8Array(64 * 64 * 4).fill(200), 64 * 4)
    ?.makeShaderOptions(
      skia.TileMode.Clamp,
      skia.TileMode.Clamp,
      skia.FilterMode.Linear,
      skia.MipmapMode.None,
    );
  const children = (source.match(/^\s*uniform\s+shader\b/gm) ?? []).flatMap(() => child ?? []);
  const draw = () => {
    const [surface, paint] = [skia.MakeSurface(WIDTH, HEIGHT), new skia.Paint()];
    const shader = make().makeShaderWithChildren(uniforms, children);
    if (!surface || !shader) throw new Error('Skia cannot draw it');
    paint.setShader(shader);
    surface.getCanvas().drawPaint(paint);
    surface.makeImageSnapshot().encodeToBytes();
    surface.dispose();
  };
  return { names, draw };
}

/** @param {string} name */
const numbersFor = (name) => (/resolution|size/i.test(name) ? [WIDTH, HEIGHT] : [1]);

/** @param {import('./support.mjs').Shader[]} shaders */
export async function raster(shaders) {
  /** @type {import('canvaskit-wasm').CanvasKit} */
  const skia = await createRequire(import.meta.url)('canvaskit-wasm')();
  const comparison = new Comparison();
  for (const { file, source } of shaders) {
    const effect = await Promise.resolve()
      .then(() => effectOf(skia, source))
      .catch(() => undefined);
    if (!effect) continue;
    const values = effect.names.flatMap((name) => ['--set', `${name}=${numbersFor(name)}`]);
    const command = ['render', file, '--size', `${WIDTH}x${HEIGHT}`, ...values, '-o', scratch('out.png')];
    const ours = await bestTime(() => execute('taskset', '-c', '0', COMPILER, ...command), 2);
    comparison.add('render against CanvasKit', ours, await bestTime(effect.draw, 2));
  }
  comparison.print();
}
