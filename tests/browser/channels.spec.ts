// What channels read, as their hosts have them. These run in each browser, on each API.
import loadCanvasKit from 'canvaskit-wasm';
import { PNG } from 'pngjs';
import type { Input, Media, Project } from '../../web/project/model';
import { generate } from '../../web/render/textures/generate';
import { loadVideoOnlyWhenPlayed } from './mocks';
import {
  BLUE,
  channel,
  colorAt,
  expect,
  GREEN,
  linkTo,
  near,
  project,
  RED,
  shows,
  snapshot,
  test,
  toy,
  VIDEO,
  verdict,
} from './support';

const texture = (name: string) => ({ kind: 'texture', texture: name }) as Input;

test.describe('through the embed', () => {
  test.beforeEach(({ tab }) => tab.goto('/pages/embed.html'));

  test('what Shadertoy stores in one channel reads (r, 0, 0, 1)', async ({ tab }) => {
    const flat = 'texelFetch(iChannel0, ivec2(7, 1), 0)';
    const isRed = (texel: string) => `${texel}.r > 0.0 && ${texel}.gba == vec3(0, 0, 1)`;
    const checks: [Input, string][] = [
      [texture('noise-gray-64'), isRed(flat)],
      [texture('noise-gray-256'), isRed(flat)],
      [texture('bayer'), isRed(flat)],
      [texture('pebbles'), isRed(flat)],
      [texture('volume-gray'), isRed('texelFetch(iChannel0, ivec3(1), 0)')],
      [{ kind: 'beat' }, isRed(flat)],
      [{ kind: 'keyboard' }, `${flat} == vec4(0, 0, 0, 1)`],
    ];
    for (const [input, check] of checks) {
      const image = await snapshot(tab, project({ Image: [toy(verdict(check)), channel(input)] }));
      expect.soft(colorAt(image), JSON.stringify(input)).toEqual(GREEN);
    }
  });

  test('a channel that was never chosen keeps its gray stand-in', async ({ tab }) => {
    const texel = 'texelFetch(iChannel3, ivec2(7, 1), 0)';
    const check = `${texel}.r > 0.0 && ${texel}.rgb == ${texel}.rrr`;
    expect(colorAt(await snapshot(tab, project(toy(verdict(check)))))).toEqual(GREEN);
  });

  test('an empty channel of any type reads (0, 0, 0, 1), as an unbound texture does in WebGL', async ({
    tab,
  }) => {
    const reads = [
      'texture(iChannel0, uv)',
      'texture(iChannel1, vec3(0, 0, -1))',
      'texelFetch(iChannel2, ivec3(0), 0)',
    ];
    const check = reads.map((read) => `${read} == vec4(0, 0, 0, 1)`).join(' && ');
    const passes = { Image: [toy(verdict(check)), ...reads.map(() => channel({ kind: 'none' }))] };
    expect(colorAt(await snapshot(tab, project(passes)))).toEqual(GREEN);
  });

  test('each texel of a volume’s mipmap is the mean of eight', async ({ tab }) => {
    const code = toy(
      verdict('isMean(ivec3(at, 3), 1) && isMean(ivec3(1, 2, 3), 3) && isMean(ivec3(0), 5)'),
      `bool isMean(ivec3 at, int level) {
        vec4 sum = vec4(0);
        for (int i = 0; i < 8; i++) sum += texelFetch(iChannel0, 2 * at + ivec3(i, i / 2, i / 4) % 2, level - 1);
        vec4 mean = textureLod(iChannel0, (vec3(at) + 0.5) / float(32 >> level), float(level));
        return all(lessThan(abs(mean - sum / 8.0), vec4(2.0 / 255.0))) && mean.r > 0.0;
      }`,
    );
    const passes = { Image: [code, channel(texture('volume-rgba'), { filter: 'mipmap' })] };
    expect(colorAt(await snapshot(tab, project(passes)))).toEqual(GREEN);
  });

  test('an SkSL child is premultiplied, as in Skia', async ({ tab }) => {
    const code = 'uniform shader child; half4 main(float2 at) { return child.eval(float2(0.5)).rgb1; }';
    const skia = await loadCanvasKit();
    const format = {
      width: 1,
      height: 1,
      colorType: skia.ColorType.RGBA_8888,
      alphaType: skia.AlphaType.Unpremul,
      colorSpace: skia.ColorSpace.SRGB,
    };
    const inSkia = (texel: Uint8Array): number[] => {
      const { TileMode, FilterMode, MipmapMode } = skia;
      const image = skia.MakeImage(format, texel, 4);
      const child = image.makeShaderOptions(
        TileMode.Clamp,
        TileMode.Clamp,
        FilterMode.Nearest,
        MipmapMode.None,
      );
      const paint = new skia.Paint();
      paint.setShader(skia.RuntimeEffect.Make(code).makeShaderWithChildren([], [child]));
      const canvas = skia.MakeSurface(1, 1).getCanvas();
      canvas.drawPaint(paint);
      return [...canvas.readPixels(0, 0, format)].slice(0, 3);
    };
    const ours = async (input: Input, media: Media[] = []): Promise<number[]> =>
      colorAt(
        await snapshot(tab, project({ Image: [code, channel(input, { filter: 'nearest' })] }, { media })),
      );

    const texel = Buffer.from([255, 200, 100, 64]);
    const base64 = PNG.sync.write({ width: 1, height: 1, data: texel }).toString('base64');
    const media = [{ id: '1', name: 'faint.png', type: 'image/png', base64 }];
    expect(await ours({ kind: 'media', id: '1' }, media)).toEqual(near(inSkia(texel), 1));
    const noise = generate('noise-rgba-64').slice(0, 4);
    expect(await ours(texture('noise-rgba-64'))).toEqual(near(inSkia(noise), 1));
  });

  test('elsewhere, an image’s colour is as it was stored, even where alpha is zero', async ({ tab }) => {
    const base64 = PNG.sync
      .write({ width: 1, height: 1, data: Buffer.from([255, 200, 100, 0]) })
      .toString('base64');
    const media = [{ id: '1', name: 'faint.png', type: 'image/png', base64 }];
    const passes = { Image: [toy('texture(iChannel0, uv)'), channel({ kind: 'media', id: '1' })] };
    expect(colorAt(await snapshot(tab, project(passes, { media })))).toEqual([255, 200, 100]);
  });

  const playing: Project = project(
    { Image: [toy('texture(iChannel0, uv)'), channel({ kind: 'media', id: VIDEO.id })] },
    { media: [VIDEO] },
  );

  test('a video is upright, and shows the frame of the time', async ({ tab }) => {
    const [early, late] = [
      await snapshot(tab, playing, { time: 0.3 }),
      await snapshot(tab, playing, { time: 0.6 }),
    ];
    // Video keeps colour as YUV, which moves it a little.
    expect([colorAt(early, 0.5, 0.2), colorAt(late, 0.5, 0.2), colorAt(late, 0.5, 0.8)]).toEqual(
      [RED, BLUE, GREEN].map((color) => near(color, 50)),
    );
  });

  test('a video that loads only once it is played, as on iOS', async ({ tab }) => {
    await tab.evaluate(loadVideoOnlyWhenPlayed);
    expect(colorAt(await snapshot(tab, playing, { time: 0.6 }), 0.5, 0.2)).toEqual(near(BLUE, 50));
  });
});

test('the camera’s picture reaches the screen', async ({ tab }) => {
  // The stand-in is square, and a texture that nothing was copied to has no alpha.
  const isCamera = 'iChannelResolution[0].x != iChannelResolution[0].y && texture(iChannel0, uv).a == 1.0';
  const passes = { Image: [toy(verdict(isCamera)), channel({ kind: 'camera' })] };
  await tab.goto(`frame.html${linkTo(project(passes))}`);
  await shows(tab, RED);
  await tab.evaluate(() => {
    const controls = document.querySelector('shader-scope')?.shadowRoot;
    controls?.querySelector<HTMLElement>('[aria-label="Use the camera and microphone"]')?.click();
  });
  await shows(tab, GREEN);
});
