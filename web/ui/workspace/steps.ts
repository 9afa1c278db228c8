// Names for the runs of a pipeline's passes that stay the same while the source changes.
import type { Request, Step } from '../../compiler/types';

/** `promote`, and then `promote#2` for its second run. */
export function stepKeys(steps: Step[]): string[] {
  const runs = new Map<string, number>();
  return steps.map(({ name }) => {
    const run = (runs.get(name) ?? 0) + 1;
    runs.set(name, run);
    return run === 1 ? name : `${name}#${run}`;
  });
}

/** The last step whose IR is what a reader wants to see. For WebGPU, those after it take SSA apart for naga. */
export function lastStepInSsa(steps: Step[]): number {
  return steps.findLastIndex(({ phase }) => phase !== 'leave-ssa');
}

/** The same compile for Vulkan, whose SPIR-V stays in SSA. */
export function forVulkan(request: Request): Request {
  return { ...request, options: { ...request.options, target: 'vulkan' } };
}
