// How two pictures differ, and the search for the pass that made them differ.
import type { Floats } from '../../render/floats';

/** A gap up to this size is put down to the GPU rounding the same arithmetic another way. */
const VISIBLE = 2 / 255;

/** How far apart two numbers look. The screen clamps a colour, and shows NaN as 0; a buffer keeps both. */
export function gap(a: number, b: number, isOnScreen: boolean): number {
  const shown = (part: number) => Math.min(1, Math.max(0, part || 0));
  if (isOnScreen) return Math.abs(shown(a) - shown(b));
  if (Object.is(a, b)) return 0;
  return Number.isFinite(a - b) ? Math.abs(a - b) / Math.max(1, Math.abs(a)) : 1;
}

export function isVisible(gap: number): boolean {
  return gap > VISIBLE;
}

export interface Difference {
  /** For each pixel, the widest gap among its channels. */
  gaps: Float32Array;
  /** How many pixels differ visibly. */
  count: number;
  widest: number;
}

export function differenceOf(a: Floats, b: Floats, isOnScreen: boolean): Difference {
  const gaps = new Float32Array(a.width * a.height);
  for (let at = 0; at < a.rgba.length; at++) {
    gaps[at >> 2] = Math.max(gaps[at >> 2] ?? 0, gap(a.rgba[at] ?? 0, b.rgba[at] ?? 0, isOnScreen));
  }
  return { gaps, count: gaps.filter(isVisible).length, widest: gaps.reduce((a, b) => Math.max(a, b), 0) };
}

/**
 * Binary search for a number of passes at which the picture differs, while with one fewer it does not. The
 * picture must differ with all `count` passes.
 */
export async function bisect(count: number, differs: (length: number) => Promise<boolean>): Promise<number> {
  let [same, different] = [0, count];
  while (different - same > 1) {
    const middle = (same + different) >> 1;
    if (await differs(middle)) different = middle;
    else same = middle;
  }
  return different;
}
