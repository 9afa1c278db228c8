// Turns what a probe drew into a picture, with the colours fitted to its range.
import { type Floats, paintFloats } from '../../render/floats';

/** A probe writes a number below this to mean that it has no value there. */
const NO_VALUE = -2.9e38;
const [NOT_REACHED, NOT_FINITE] = [
  [0.16, 0.17, 0.2],
  [1, 0, 1],
];
/** From cold to hot, growing lighter all the way. */
const RAMP = [
  [0.03, 0.02, 0.15],
  [0.1, 0.3, 0.7],
  [0.1, 0.7, 0.6],
  [0.95, 0.8, 0.2],
  [1, 1, 0.95],
];
export const RAMP_GRADIENT = `linear-gradient(to right, ${RAMP.map((color) => `color(srgb ${color.join(' ')})`)})`;

export interface Fitted {
  image: ImageData;
  low: number;
  high: number;
  /** How many components the value has, or 0 if no pixel reached the expression. */
  lanes: number;
  hasNonFinite: boolean;
}

function ramp(share: number): number[] {
  const at = Math.min(share * (RAMP.length - 1), RAMP.length - 1.0001);
  const [from = [], to = []] = RAMP.slice(Math.floor(at));
  return from.map((part, index) => part + ((to[index] ?? 0) - part) * (at % 1));
}

const isValue = (number: number) => !(number < NO_VALUE) || number === -Infinity;

/** A scalar goes along the ramp, and a vector's first three lanes are red, green and blue. */
export function fit(floats: Floats, isScalar: boolean): Fitted {
  const { rgba } = floats;
  // A discarded pixel is all zeros and so seems to have four lanes. The smallest count above 0 is the true
  // one.
  let lanes = isScalar ? 1 : 4;
  const lanesAt = (at: number) => [0, 1, 2, 3].filter((lane) => isValue(rgba[at + lane] ?? 0)).length;
  const counts = Uint8Array.from({ length: rgba.length / 4 }, (_, texel) => lanesAt(4 * texel));
  for (const count of counts) lanes = Math.min(lanes, count || 4);
  const isReached = (at: number) => (isScalar ? rgba[at] !== 0 : counts[at >> 2] === lanes);

  let [low, high, hasNonFinite] = [Infinity, -Infinity, false];
  for (let at = 0; at < rgba.length; at++) {
    const number = rgba[at] ?? 0;
    if (at % 4 >= Math.min(lanes, 3) || !isReached(at - (at % 4))) continue;
    if (Number.isFinite(number)) [low, high] = [Math.min(low, number), Math.max(high, number)];
    else hasNonFinite = true;
  }
  const image = paintFloats(floats, (at) => {
    if (!isReached(at)) return NOT_REACHED as number[];
    const shares = [...rgba.subarray(at, at + Math.min(lanes, 3))].map(
      (number) => (number - low) / (high - low || 1),
    );
    if (!shares.every(Number.isFinite)) return NOT_FINITE as number[];
    return lanes === 1 ? ramp(shares[0] ?? 0) : shares;
  });
  return { image, low, high, hasNonFinite, lanes: low <= high || hasNonFinite ? lanes : 0 };
}
