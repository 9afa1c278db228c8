// Compares the student's picture with the solution's.
import type { Take } from '../render/offline';
import { type Attempt, ofSolution } from './attempt';

export interface Likeness {
  /** How far a channel may be from the target's, from 0 to 1. */
  tolerance: number;
  /** The share of the pixels that must be that close. The rest may fall on either side of an edge. */
  share: number;
  /** How many frames are drawn, for a picture that builds up. */
  frames: number;
}

export const USUAL_LIKENESS: Likeness = { tolerance: 0.03, share: 0.995, frames: 1 };

/** The second and the third each differ from the first in one way, so that a failure has one cause. */
const TAKES = [
  { width: 160, height: 90, time: 1.3, advice: '' },
  { width: 54, height: 72, time: 1.3, advice: 'It passes in a wide picture, but not in a tall one. ' },
  { width: 80, height: 45, time: 4.7, advice: 'It passes at first, but not later and smaller. ' },
];
/** Low, so that things move far in a few frames. */
const FRAMES_A_SECOND = 10;

export interface Comparison {
  target: ImageData;
  own: ImageData;
  /** Dark where the two agree. */
  difference: ImageData;
  time: number;
  /** Missing where they are alike enough. */
  problem?: string;
}

/** The ninths of a picture, row by row from the top. */
const PLACES = [
  ['At the upper left', 'At the top', 'At the upper right'],
  ['On the left', 'Near the middle', 'On the right'],
  ['At the lower left', 'At the bottom', 'At the lower right'],
];

function colorOf({ data }: ImageData, pixel: number): number[] {
  return [...data.subarray(4 * pixel, 4 * pixel + 3)];
}

function written(color: number[]): string {
  return `(${color.map((part) => Number((part / 255).toFixed(2))).join(', ')})`;
}

/** One pixel is something that a student can work out by hand, and it is true of a wrong shape and a wrong colour alike. */
function example(target: ImageData, own: ImageData, pixel: number): string {
  const { width, height } = target;
  const row = Math.floor((3 * pixel) / (width * height));
  const column = Math.floor((3 * (pixel % width)) / width);
  const [given, wanted] = [written(colorOf(own, pixel)), written(colorOf(target, pixel))];
  return `${PLACES[row]?.[column]}, yours is ${given} and the target is ${wanted}.`;
}

function compare(target: ImageData, own: ImageData, likeness: Likeness): Omit<Comparison, 'time'> {
  const difference = new ImageData(target.width, target.height);
  const pixelCount = target.width * target.height;
  let differing = 0;
  let worst = { pixel: 0, gap: 0 };
  for (let pixel = 0; pixel < pixelCount; pixel++) {
    const wanted = colorOf(target, pixel);
    const gap = Math.max(
      ...colorOf(own, pixel).map((part, channel) => Math.abs(part - (wanted[channel] ?? 0))),
    );
    const differs = gap > 255 * likeness.tolerance;
    difference.data.set(differs ? [255, 70 + gap, 90, 255] : [16, 18, 28, 255], 4 * pixel);
    if (differs) differing++;
    if (gap > worst.gap) worst = { pixel, gap };
  }
  const share = differing / pixelCount;
  if (share <= 1 - likeness.share) return { target, own, difference };
  const problem = `${Math.ceil(100 * share)}% of the pixels differ from the target. ${example(target, own, worst.pixel)}`;
  return { target, own, difference, problem };
}

function takesFor({ frames }: Likeness): Take[] {
  return TAKES.map(({ width, height, time }) => ({ width, height, time, frames, rate: FRAMES_A_SECOND }));
}

export async function targetOf(solution: Attempt, likeness: Likeness): Promise<ImageData | undefined> {
  return (await ofSolution(solution.pictures(takesFor(likeness))))[0];
}

/** Gives the first pair of pictures that differ, or else the first pair. */
export async function comparePictures(
  own: Attempt,
  solution: Attempt,
  likeness: Likeness,
): Promise<Comparison> {
  const pictures = await own.pictures(takesFor(likeness));
  const targets = await ofSolution(solution.pictures(takesFor(likeness)));
  const comparisons = TAKES.map(({ time, advice }, index): Comparison => {
    const found = compare(targets[index] as ImageData, pictures[index] as ImageData, likeness);
    const lastTime = time + (likeness.frames - 1) / FRAMES_A_SECOND;
    return { ...found, time: lastTime, problem: found.problem && advice + found.problem };
  });
  return comparisons.find(({ problem }) => problem) ?? (comparisons[0] as Comparison);
}
