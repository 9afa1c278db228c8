// A font atlas in Shadertoy's layout: 16 by 16 glyphs in the order of Latin-1, from the top left.
// Red is coverage, alpha is a signed distance with the outline at 0.5, green and blue are its gradient.

const FONT_SIDE = 1024;
const CELL = FONT_SIDE / 16;

function drawGlyphs(): Uint8ClampedArray {
  const context = new OffscreenCanvas(FONT_SIDE, FONT_SIDE).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('This browser cannot draw text on a canvas.');
  context.font = `${0.75 * CELL}px Menlo, Consolas, "DejaVu Sans Mono", monospace`;
  context.textAlign = 'center';
  for (let code = 33; code < 256; code++) {
    const isControl = code >= 127 && code <= 160;
    const [x, y] = [((code % 16) + 0.5) * CELL, ((code >> 4) + 0.76) * CELL];
    if (!isControl) context.fillText(String.fromCharCode(code), x, y);
  }
  return context.getImageData(0, 0, FONT_SIDE, FONT_SIDE).data;
}

/** The distance in pixels to the nearest pixel where `isSeed` holds, by a sweep down and a sweep up. */
function distances(isSeed: (index: number) => boolean): Float32Array {
  const field = new Float32Array(FONT_SIDE * FONT_SIDE).map((_, index) => (isSeed(index) ? 0 : CELL));
  for (const step of [1, -1]) {
    for (let i = step > 0 ? 0 : field.length - 1; i >= 0 && i < field.length; i += step) {
      const behind = i - step * FONT_SIDE;
      const straight = Math.min(field[i - step] ?? CELL, field[behind] ?? CELL) + 1;
      const diagonal = Math.min(field[behind - 1] ?? CELL, field[behind + 1] ?? CELL) + Math.SQRT2;
      field[i] = Math.min(field[i] ?? CELL, straight, diagonal);
    }
  }
  return field;
}

export function fontAtlas(): Uint8ClampedArray<ArrayBuffer> {
  const drawn = drawGlyphs();
  const coverage = (index: number) => (drawn[4 * index + 3] ?? 0) / 255;
  const outside = distances((index) => coverage(index) > 0.5);
  const inside = distances((index) => coverage(index) <= 0.5);
  const signed = (index: number) => (outside[index] ?? 0) - (inside[index] ?? 0);
  const rgba = new Uint8ClampedArray(drawn.length);
  for (let index = 0; index < outside.length; index++) {
    rgba[4 * index] = 255 * coverage(index);
    rgba[4 * index + 1] = 127.5 + 64 * (signed(index + 1) - signed(index - 1));
    rgba[4 * index + 2] = 127.5 + 64 * (signed(index + FONT_SIDE) - signed(index - FONT_SIDE));
    rgba[4 * index + 3] = 127.5 + (255 * signed(index)) / CELL;
  }
  return rgba;
}
