// The built-in textures, without their pixels.
import type { Input, TextureName } from '../../project/model';
import type { Dimension } from '../core/backend';

interface Description {
  label: string;
  dimension: Dimension;
  side: number;
  layers: number;
  /** Shadertoy stores it in one channel, so shaders read `(r, 0, 0, 1)`. */
  isRedOnly?: boolean;
}

const square = (label: string, side: number): Description => ({ label, dimension: '2d', side, layers: 1 });
const volume = (label: string): Description => ({ label, dimension: '3d', side: 32, layers: 32 });
const redOnly = (description: Description): Description => ({ ...description, isRedOnly: true });

export const TEXTURES: Record<TextureName, Description> = {
  stone: square('Stone', 512),
  wood: square('Wood', 512),
  pebbles: redOnly(square('Pebbles', 512)),
  'pebbles-rgb': square('Pebbles RGB', 512),
  clouds: square('Clouds', 512),
  grid: square('Grid', 512),
  'noise-rgba-256': square('Noise 256', 256),
  'noise-rgba-64': square('Noise 64', 64),
  'noise-gray-256': redOnly(square('Gray noise 256', 256)),
  'noise-gray-64': redOnly(square('Gray noise 64', 64)),
  'blue-noise': square('Blue noise', 1024),
  bayer: redOnly(square('Bayer', 8)),
  font: square('Font', 1024),
  'volume-rgba': volume('Noise 3D'),
  'volume-gray': redOnly(volume('Gray noise 3D')),
  sky: { label: 'Sky cube', dimension: 'cube', side: 256, layers: 6 },
};

/** The type that an input gives its channel. An empty channel can be of any. */
export function dimensionOf(input: Input): Dimension | undefined {
  if (input.kind === 'none') return undefined;
  if (input.kind === 'texture') return TEXTURES[input.texture].dimension;
  return input.kind === 'pass' && input.pass === 'Cube A' ? 'cube' : '2d';
}

const FLAT_STAND_INS = ['stone', 'noise-rgba-256', 'wood', 'pebbles-rgb'] as const;

/** What a channel shows until the user chooses. */
export function standIn(dimension: string | undefined, channel: number): Input {
  const flat = FLAT_STAND_INS[channel] ?? 'grid';
  return {
    kind: 'texture',
    texture: dimension === 'cube' ? 'sky' : dimension === '3d' ? 'volume-rgba' : flat,
  };
}
