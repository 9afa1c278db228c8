// The debugger's questions. The latest run is kept, so that a watch need not record it again.
import { compiledInFull } from './compilations';
import type { Invocation, Request, WatchAnswer, WatchQuestion } from './types';
import type { Recording, Run } from './wasm/shaderscope_wasm_full';

/** All that it takes to record one invocation. */
export interface RunRequest {
  /** Two requests with the same id are the same. */
  id: number;
  request: Request;
  /** The step whose IR to run through. Without one, the run is through the source. */
  step?: number;
  invocation: Invocation;
  texels: Float32Array;
}

let latest: { id: number; run: Run } | undefined;

async function recorded({ id, request, step, invocation, texels }: RunRequest): Promise<Run> {
  if (latest?.id === id) return latest.run;
  latest?.run.free();
  latest = undefined;
  const { compilation } = await compiledInFull(request);
  latest = { id, run: compilation.record(step, invocation, texels) };
  return latest.run;
}

export async function trace(asked: RunRequest): Promise<Recording> {
  return (await recorded(asked)).trace();
}

export async function watch(asked: RunRequest, question: WatchQuestion): Promise<WatchAnswer> {
  const run = await recorded(asked);
  const { compilation } = await compiledInFull(asked.request);
  return compilation.watch(asked.request, asked.step, run, question);
}
