// Shadertoy's sound texture: 512 frequencies in row 0 and 512 samples of the wave in row 1,
// scaled as Web Audio's analyser scales them. It is computed here so that it follows any clock, in silence.
import { redTexels } from './feed';

export const WINDOW = 2048;
export const COLUMNS = 512;
const [QUIETEST_DECIBELS, LOUDEST_DECIBELS] = [-100, -30];
const SMOOTHING = 0.8;

/** The magnitudes of the discrete Fourier transform of a power-of-two number of samples. */
export function magnitudes(samples: Float32Array): Float32Array {
  const size = samples.length;
  const bits = Math.log2(size);
  const reversed = (index: number) => {
    let result = 0;
    for (let bit = 0; bit < bits; bit++) result = (result << 1) | ((index >> bit) & 1);
    return result;
  };
  const real = samples.map((_, index) => samples[reversed(index)] ?? 0);
  const imaginary = new Float32Array(size);
  for (let half = 1; half < size; half *= 2) {
    for (let k = 0; k < half; k++) {
      const [cos, sin] = [Math.cos((Math.PI * k) / half), -Math.sin((Math.PI * k) / half)];
      for (let even = k, odd = k + half; even < size; even += 2 * half, odd += 2 * half) {
        const turnedReal = cos * (real[odd] ?? 0) - sin * (imaginary[odd] ?? 0);
        const turnedImaginary = sin * (real[odd] ?? 0) + cos * (imaginary[odd] ?? 0);
        real[odd] = (real[even] ?? 0) - turnedReal;
        imaginary[odd] = (imaginary[even] ?? 0) - turnedImaginary;
        real[even] = (real[even] ?? 0) + turnedReal;
        imaginary[even] = (imaginary[even] ?? 0) + turnedImaginary;
      }
    }
  }
  return real.map((part, index) => Math.hypot(part, imaginary[index] ?? 0) / size);
}

function blackman(index: number): number {
  const angle = (2 * Math.PI * index) / WINDOW;
  return 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
}

/** The samples faded in and out, so that the ends of the stretch add no frequencies of their own. */
export function windowed(samples: Float32Array): Float32Array {
  return samples.map((sample, index) => sample * blackman(index));
}

/** A magnitude in decibels, on a scale from 0 to 1. */
export function levelOf(magnitude: number): number {
  const level = (20 * Math.log10(magnitude) - QUIETEST_DECIBELS) / (LOUDEST_DECIBELS - QUIETEST_DECIBELS);
  return Math.max(0, Math.min(1, level));
}

export class Analyser {
  readonly #smoothed = new Float32Array(COLUMNS);
  readonly #rgba = new Uint8ClampedArray(redTexels(COLUMNS * 2));

  /** The texture's bytes, given the last `WINDOW` samples. */
  analyse(samples: Float32Array): Uint8Array<ArrayBuffer> {
    const spectrum = magnitudes(windowed(samples));
    for (let column = 0; column < COLUMNS; column++) {
      const level = SMOOTHING * (this.#smoothed[column] ?? 0) + (1 - SMOOTHING) * (spectrum[column] ?? 0);
      this.#smoothed[column] = level;
      this.#rgba[4 * column] = 255 * levelOf(level);
      this.#rgba[4 * (COLUMNS + column)] = 128 * (1 + (samples[column] ?? 0));
    }
    return new Uint8Array(this.#rgba.buffer);
  }
}
