// Draws a pass once into a texture of floats and reads it back, for the debugger and for comparing pictures.
import { entryPoint, flat, type ProgramSource, pictureOf, type Size } from './core/backend';
import type { Replay } from './renderer';

/** Four numbers for each texel, from row 0. */
export interface Floats extends Size {
  rgba: Float32Array;
  /** Whether row 0 is the picture's lowest. */
  isBottomUp: boolean;
}

export async function drawFloats(
  {
    backend,
    call,
    at: { width, height },
    isBottomUp,
  }: Pick<Replay, 'backend' | 'call' | 'isBottomUp'> & { at: Size },
  source: Omit<ProgramSource, 'format'>,
): Promise<Floats> {
  // Not every device can blend floats, and what is wanted is the shader's own result.
  const draw = source.draw && { ...source.draw, blend: 'none' as const };
  const program = await backend.createProgram({ ...source, draw, format: 'rgba32float' });
  const target = backend.createTexture(flat({ width, height }, 'rgba32float'));
  // What this writes to storage must not reach the preview.
  const store = call.store?.clone();
  const picture = !entryPoint(source.shader, 'fragment') && pictureOf(source.shader);
  try {
    program.run({ ...call, store, target, layer: 0, clear: true });
    if (picture) store?.show(picture, target);
    return { width, height, isBottomUp, rgba: new Float32Array(await target.read()) };
  } finally {
    store?.clear();
    target.destroy();
    program.destroy();
  }
}

export function floatsOf({ width, height, data }: ImageData): Floats {
  return { width, height, isBottomUp: false, rgba: Float32Array.from(data, (byte) => byte / 255) };
}

/** `paint` gives red, green and blue from 0 to 1 for the texel whose numbers start at an index. */
export function paintFloats(
  { width, height, isBottomUp }: Floats,
  paint: (at: number) => ArrayLike<number>,
): ImageData {
  const image = new ImageData(width, height);
  for (let texel = 0; texel < width * height; texel++) {
    const row = Math.floor(texel / width);
    const to = 4 * (isBottomUp ? texel + (height - 1 - 2 * row) * width : texel);
    const color = paint(4 * texel);
    for (let part = 0; part < 3; part++) image.data[to + part] = 255 * (color[part] ?? 0);
    image.data[to + 3] = 255;
  }
  return image;
}
