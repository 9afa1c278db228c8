// The textures of one row that hosts make of a channel's sound.
import { levelOf, magnitudes, WINDOW, windowed } from './channels/spectrum';
import { type Backend, flat, type Texture } from './core/backend';

const BINS = WINDOW / 2;
/** Bonzomatic's sums start again at this. */
const MOST_INTEGRAL = 1024;

/** Gives a frame's values from its samples. It may keep something from one frame to the next. */
type Analysis = (samples: Float32Array) => Float32Array;

/** On Bonzomatic's scale, where a full sine wave has 2. */
const spectrum: Analysis = (samples) =>
  magnitudes(samples)
    .slice(0, BINS)
    .map((magnitude) => 4 * magnitude);

function smoothed(analysis: Analysis, keptShare: number): Analysis {
  let last: Float32Array | undefined;
  return (samples) => {
    const before = last;
    last = analysis(samples).map((now, bin) => now + keptShare * ((before?.[bin] ?? now) - now));
    return last;
  };
}

function integrated(analysis: Analysis): Analysis {
  let sums = new Float32Array(BINS);
  return (samples) => {
    const added = analysis(samples);
    sums = sums.map((sum, bin) => (sum + (added[bin] ?? 0)) % MOST_INTEGRAL);
    return sums;
  };
}

/** Bonzomatic's forms are in red alone, and ISF's are grey. */
const FORMS: Record<string, () => { analyse: Analysis; isGray?: boolean }> = {
  magnitudes: () => ({ analyse: spectrum }),
  smoothed: () => ({ analyse: smoothed(spectrum, 0.9) }),
  integrated: () => ({ analyse: integrated(smoothed(spectrum, 0.6)) }),
  wave: () => ({ analyse: (samples) => samples.map((sample) => 0.5 + 0.5 * sample), isGray: true }),
  levels: () => {
    const analyse = smoothed((samples) => magnitudes(windowed(samples)).slice(0, BINS), 0.8);
    return { analyse: (samples) => analyse(samples).map(levelOf), isGray: true };
  },
};

/** Each column is the mean of the values that it covers. */
function inColumns(values: Float32Array, columns: number): number[] {
  return Array.from({ length: columns }, (_, column) => {
    const edge = (index: number) => Math.floor((index * values.length) / columns);
    const covered = values.subarray(edge(column), edge(column + 1));
    return covered.reduce((sum, value) => sum + value, 0) / covered.length;
  });
}

export class SoundRow {
  readonly texture: Texture;
  readonly #form: ReturnType<(typeof FORMS)[string]>;

  constructor(backend: Backend, form: string, columns = BINS) {
    const make = FORMS[form];
    if (!make) throw new Error(`The preview cannot show sound as “${form}”.`);
    this.#form = make();
    this.texture = backend.createTexture(flat({ width: columns, height: 1 }, 'rgba32float'));
  }

  update(samples: Float32Array): void {
    const { analyse, isGray } = this.#form;
    const values = inColumns(analyse(samples), this.texture.shape.width);
    const texels = values.flatMap((value) => (isGray ? [value, value, value, 1] : [value, 0, 0, 1]));
    this.texture.writeTexels(new Float32Array(texels));
  }
}
