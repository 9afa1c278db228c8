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
  { width: 54, height: 72, time: 1.3, advice: 'It matches in a wide picture, but not in a tall one. ' },
  { width: 80, height: 45, time: 4.7, advice: 'It matches at first, but not later and smaller. ' },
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

const CHANNELS = ['red', 'green', 'blue'];

/** Names the way in which the pixels that differ do so, from the sum of their errors in each channel. */
function tendency(errors: number[], total: number): string {
  const worst = errors.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  if (Math.abs(worst) < total / 2) return '';
  if (errors.every((error) => error / worst > 0.5))
    return worst > 0 ? ' Yours is too light.' : ' Yours is too dark.';
  return ` Yours has too ${worst > 0 ? 'much' : 'little'} ${CHANNELS[errors.indexOf(worst)]}.`;
}

function compare(target: ImageData, own: ImageData, likeness: Likeness): Omit<Comparison, 'time'> {
  const difference = new ImageData(target.width, target.height);
  const errors = [0, 0, 0];
  let [differing, total] = [0, 0];
  for (let at = 0; at < target.data.length; at += 4) {
    const gaps = CHANNELS.map(
      (_, channel) => (own.data[at + channel] ?? 0) - (target.data[at + channel] ?? 0),
    );
    const widest = Math.max(...gaps.map(Math.abs));
    const differs = widest > 255 * likeness.tolerance;
    difference.data.set(differs ? [255, 70 + widest, 90, 255] : [16, 18, 28, 255], at);
    if (!differs) continue;
    differing++;
    total += widest;
    for (const [channel, gap] of gaps.entries()) errors[channel] = (errors[channel] ?? 0) + gap;
  }
  const share = differing / (target.width * target.height);
  if (share <= 1 - likeness.share) return { target, own, difference };
  const problem = `${Math.ceil(100 * share)}% of the pixels differ from the target.${tendency(errors, total)}`;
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
