// The measures of an optimized shader that a task can set a bound on.
import type { Attempt } from './attempt';

type Figure = (attempt: Attempt, tab: string) => Promise<number>;

async function instructions(attempt: Attempt, tab: string): Promise<number> {
  const { steps } = (await attempt.compiled(tab)).summary;
  return steps[await attempt.stepOf(tab)]?.instructions ?? 0;
}

export const FIGURES = new Map<string, Figure>([['instructions', instructions]]);
