// Repeatable noise that tiles the unit square.

/** A repeatable random number for a grid point, from 0 up to 1. */
export function hash(x: number, y: number, seed = 0): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, weight: number): number => from + (to - from) * weight;

export function smoothstep(from: number, to: number, x: number): number {
  const t = Math.max(0, Math.min(1, (x - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

/** Smooth noise on a grid whose sides are powers of two. */
export function valueNoise(u: number, v: number, across: number, down = across): number {
  const [x, y] = [Math.floor(u * across), Math.floor(v * down)];
  const at = (right: number, below: number) =>
    hash((x + right) & (across - 1), (y + below) & (down - 1), across);
  const [s, t] = [smoothstep(0, 1, u * across - x), smoothstep(0, 1, v * down - y)];
  return mix(mix(at(0, 0), at(1, 0), s), mix(at(0, 1), at(1, 1), s), t);
}

/** Octaves of noise, each twice as fine and `gain` times as strong. */
export function fractal(u: number, v: number, cells: number, octaves: number, gain = 0.5): number {
  let [sum, total] = [0, 0];
  for (let octave = 0, weight = 1; octave < octaves; octave++, weight *= gain) {
    sum += weight * valueNoise(u, v, cells << octave);
    total += weight;
  }
  return sum / total;
}

/**
 * Worley noise. `margin` is how much closer the nearest scattered point is than the second nearest, and `id`
 * is a random number that belongs to the nearest.
 */
export function cellular(u: number, v: number, cells: number): { margin: number; id: number } {
  let [nearest, next, id] = [9, 9, 0];
  for (let neighbour = 0; neighbour < 9; neighbour++) {
    const x = Math.floor(u * cells) + (neighbour % 3) - 1;
    const y = Math.floor(v * cells) + Math.floor(neighbour / 3) - 1;
    const random = (seed: number) => hash(x & (cells - 1), y & (cells - 1), seed);
    const distance = Math.sqrt((x + random(1) - u * cells) ** 2 + (y + random(2) - v * cells) ** 2);
    if (distance < nearest) [nearest, next, id] = [distance, nearest, random(3)];
    else next = Math.min(next, distance);
  }
  return { margin: next - nearest, id };
}

/** Evenly distributed values from 0 to 1, with little energy at low frequencies. */
export function blueNoise(side: number, seed: number): Float32Array {
  let values = Float32Array.from({ length: side * side }, (_, i) => hash(i, 0, seed));
  const at = (x: number, y: number) => values[(y & (side - 1)) * side + (x & (side - 1))] ?? 0;
  for (let round = 0; round < 3; round++) {
    const sharpened = values.map((value, i) => {
      const [x, y] = [i % side, Math.floor(i / side)];
      const beside = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
      const diagonal = at(x - 1, y - 1) + at(x + 1, y - 1) + at(x - 1, y + 1) + at(x + 1, y + 1);
      return value - (2 * beside + diagonal) / 16;
    });
    const order = Uint32Array.from(values.keys()).sort((a, b) => (sharpened[a] ?? 0) - (sharpened[b] ?? 0));
    values = new Float32Array(values.length);
    for (const [rank, index] of order.entries()) values[index] = rank / values.length;
  }
  return values;
}
