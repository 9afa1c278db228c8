// The pixels of the built-in textures: RGBA bytes, layer after layer, each from its top row.
import type { TextureName } from '../../project/model';
import { CUBE_FACES } from '../core/inputs';
import { TEXTURES } from './catalog';
import { fontAtlas } from './font';
import { blueNoise, cellular, fractal, hash, mix, smoothstep, valueNoise } from './noise';

type Color = readonly number[];
/** Gives red, green, blue and perhaps alpha, from 0 to 1, for a texel and for its place in the unit square. */
type Painter = (texel: { x: number; y: number; layer: number; u: number; v: number; side: number }) => Color;

const blend = (from: Color, to: Color, weight: number): Color =>
  from.map((c, i) => mix(c, to[i] ?? 0, weight));
const gray = (value: number): Color => [value, value, value];

/** Green repeats red, and alpha blue, 37 and 17 texels on: shaders read two slices of 3D noise in one fetch. */
const rgbaNoise: Painter = ({ x, y, side }) => {
  const at = (right: number, up: number, seed: number) =>
    hash((x - right) & (side - 1), (y - up) & (side - 1), seed);
  return [at(0, 0, 0), at(37, 17, 0), at(0, 0, 1), at(37, 17, 1)];
};

const grayNoise: Painter = ({ x, y, layer }) => gray(hash(x, y, layer + 2));

const bayer: Painter = ({ x, y }) => {
  const digit = (bit: number) => (2 * (((x ^ y) >> bit) & 1) + ((y >> bit) & 1)) / 4 ** (bit + 1);
  return gray(digit(0) + digit(1) + digit(2));
};

const pebbles: Painter = ({ u, v }) => {
  const { margin, id } = cellular(u, v, 16);
  return gray(smoothstep(0, 0.45, margin) ** 0.6 * (0.35 + 0.45 * id + 0.15 * valueNoise(u, v, 128)));
};

const sky: Painter = ({ u, v, layer }) => {
  const face: readonly number[] = CUBE_FACES[layer] ?? [];
  const ray = [0, 1, 2].map(
    (i) => (face[i] ?? 0) * (2 * u - 1) + (face[3 + i] ?? 0) * (2 * v - 1) + (face[6 + i] ?? 0),
  );
  const [x = 0, y = 0, z = 0] = ray.map((part) => part / Math.hypot(...ray));
  const scale = 0.12 / (Math.abs(y) + 0.15);
  const pattern = fractal(x * scale + 4, z * scale + 4, 8, 4);
  const haze = [0.86, 0.84, 0.8];
  if (y < 0)
    return blend(haze, blend([0.16, 0.2, 0.1], [0.42, 0.36, 0.24], pattern), smoothstep(0, 0.12, -y));
  const clear = blend(haze, [0.16, 0.36, 0.75], y ** 0.5);
  const clouded = blend(clear, gray(0.97), smoothstep(0.5, 0.75, pattern) * smoothstep(0, 0.15, y));
  return blend(clouded, [1, 0.97, 0.88], Math.max(0, 0.6 * x + 0.53 * y + 0.6 * z) ** 120);
};

const PAINTERS: Record<Exclude<TextureName, 'font'>, () => Painter> = {
  stone:
    () =>
    ({ u, v }) => {
      const tint = blend([0.42, 0.44, 0.47], [0.72, 0.52, 0.34], smoothstep(0.3, 0.7, fractal(v, u, 4, 3)));
      const grain = fractal(u, v, 8, 6, 0.75);
      return tint.map((part) => part * (2.6 * grain - 0.3));
    },
  wood:
    () =>
    ({ u, v }) => {
      const rings = (12 * v + 2.5 * valueNoise(u, v, 2, 8)) % 1;
      return blend(
        [0.68, 0.46, 0.25],
        [0.3, 0.16, 0.07],
        0.55 * rings ** 3 + 0.45 * valueNoise(u, v, 8, 256),
      );
    },
  pebbles: () => pebbles,
  'pebbles-rgb': () => pebbles,
  clouds:
    () =>
    ({ u, v }) =>
      blend([0.18, 0.38, 0.74], [1, 0.98, 0.95], smoothstep(0.35, 0.75, fractal(u, v, 4, 6))),
  grid:
    () =>
    ({ x, y, u, v }) => {
      const shade = ((x >> 6) + (y >> 6)) % 2 ? 0.7 : 1;
      return x % 64 < 2 || y % 64 < 2
        ? gray(0.95)
        : [0.15 + 0.8 * u, 0.85 - 0.7 * v, 0.75 - 0.4 * u].map((c) => c * shade);
    },
  'noise-rgba-256': () => rgbaNoise,
  'noise-rgba-64': () => rgbaNoise,
  'noise-gray-256': () => grayNoise,
  'noise-gray-64': () => grayNoise,
  'blue-noise': () => {
    const planes = [0, 1, 2, 3].map((seed) => blueNoise(128, seed));
    return ({ x, y }) => planes.map((plane) => plane[(y % 128) * 128 + (x % 128)] ?? 0);
  },
  bayer: () => bayer,
  'volume-rgba':
    () =>
    ({ x, y, layer }) =>
      [0, 1, 2, 3].map((part) => hash(x, y, 4 * layer + part)),
  'volume-gray': () => grayNoise,
  sky: () => sky,
};

/** A texture's first layers, at `samples` texels a side. */
export function paint(
  name: Exclude<TextureName, 'font'>,
  samples: number,
  layers: number,
): Uint8ClampedArray<ArrayBuffer> {
  const { side } = TEXTURES[name];
  const painter = PAINTERS[name]();
  const rgba = new Uint8ClampedArray(samples * samples * layers * 4);
  for (let index = 0; index < samples * samples * layers; index++) {
    const [u, v] = [
      ((index % samples) + 0.5) / samples,
      ((Math.floor(index / samples) % samples) + 0.5) / samples,
    ];
    const layer = Math.floor(index / samples ** 2);
    const color = painter({ x: Math.floor(u * side), y: Math.floor(v * side), layer, side, u, v });
    for (let part = 0; part < 4; part++) rgba[4 * index + part] = 255 * (color[part] ?? 1);
  }
  return rgba;
}

export function generate(name: TextureName): Uint8Array<ArrayBuffer> {
  const { side, layers, isRedOnly } = TEXTURES[name];
  const rgba = new Uint8Array((name === 'font' ? fontAtlas() : paint(name, side, layers)).buffer);
  if (isRedOnly) for (let at = 0; at < rgba.length; at += 4) rgba.fill(0, at + 1, at + 3);
  return rgba;
}
