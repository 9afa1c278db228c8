// Names for the runs of a pipeline's passes that stay the same while the source changes.
import type { Step } from '../../compiler/types';

/** `promote`, and then `promote#2` for its second run. */
export function stepKeys(steps: Step[]): string[] {
  const runs = new Map<string, number>();
  return steps.map(({ name }) => {
    const run = (runs.get(name) ?? 0) + 1;
    runs.set(name, run);
    return run === 1 ? name : `${name}#${run}`;
  });
}
