// The measures of an optimized shader that a task can set a bound on.
import type { Stats } from '../compiler/types';
import type { Attempt } from './attempt';

type Figure = (attempt: Attempt, tab: string) => Promise<number>;

async function instructions(attempt: Attempt, tab: string): Promise<number> {
  const { steps } = (await attempt.compiled(tab)).summary;
  return steps[await attempt.stepOf(tab)]?.instructions ?? 0;
}

async function statsOf(attempt: Attempt, tab: string): Promise<Stats> {
  const { request } = await attempt.compiled(tab);
  return (await attempt.ask('analyze', 'stats', [request, await attempt.stepOf(tab)])) as Stats;
}

export const FIGURES = new Map<string, Figure>([
  ['instructions', instructions],
  ['live scalars', async (attempt, tab) => (await statsOf(attempt, tab)).peakLiveScalars],
  ['divergent branches', async (attempt, tab) => (await statsOf(attempt, tab)).divergentBranches.length],
]);
