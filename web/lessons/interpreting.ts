// Runs a student's code on the interpreter, which unlike a GPU can be stopped.
import type { Ask } from '../compiler/service';
import type { Invocation, Request, Trace } from '../compiler/types';
import { InputError, type Project } from '../project/model';
import { buildProject } from '../scene/build';

/** The debugger keeps its latest run by id, and counts its own upwards from 1. */
let lastRunId = 0;

/** Whatever the invocation leaves out is zero. */
export function interpret(
  ask: Ask,
  request: Request,
  invocation: Pick<Invocation, 'size' | 'at'> & Partial<Invocation>,
): Promise<Trace> {
  return ask('trace', {
    id: --lastRunId,
    request,
    invocation: { values: {}, buffers: {}, varyings: {}, textures: [], ...invocation },
    texels: new Float32Array(),
  });
}

const VALUES = { iResolution: [160, 90, 1], iTime: [1] };
/** The middle and a corner, so that of a ray marcher's two rays one hits and one misses. */
const PIXELS: Invocation['at'][] = [
  [80, 45],
  [0, 89],
];

/**
 * Rejects where a loop does not end, which would hang the GPU for the rest of a class. It tries only two pixels, so it
 * catches a mistake and not malice.
 */
export async function refuseEndlessLoops(ask: Ask, project: Project): Promise<void> {
  for (const { request, summary } of (await buildProject(ask, project)).passes.values()) {
    if (!summary.wgsl?.includes('loop')) continue;
    for (const at of PIXELS) {
      const { failure } = await interpret(ask, request, { size: [160, 90, 1], at, values: VALUES });
      if (failure?.includes('has not ended')) throw new InputError(`It was not drawn: ${failure}.`);
    }
  }
}
