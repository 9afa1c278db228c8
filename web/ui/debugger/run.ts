// One recorded invocation, and the values of expressions in it.

import type { RunRequest } from '../../compiler/debug';
import { ask } from '../../compiler/shared';
import type { Binding, Listing, Request, Site, Source, WatchAnswer } from '../../compiler/types';
import { sourcesOf } from '../workspace/places';
import { type Capture, invocationOf, joined, texturesOf, uniformsOf } from './capture';
import { type Activation, Timeline } from './timeline';

export interface Run {
  timeline: Timeline;
  captured: Capture;
  pixel: [number, number];
  /** Whether the place that was asked for has no invocation, so that `pixel` is only the nearest. */
  isNearest: boolean;
  sources: Source[];
  /** The IR's text, when the run steps through the IR and not the source. */
  listing?: Listing;
  /** It grows when a watch reads a uniform or a texture that the shader does not. */
  asked: RunRequest;
}

/** An expression's value at a stop, or why it has none. */
export type Finding = Exclude<WatchAnswer, { needs: Binding[] }>;

let lastId = 0;

export async function record(
  request: Request,
  captured: Capture,
  [x, y]: [number, number],
  step?: number,
): Promise<Run> {
  const pixel: Run['pixel'] = [Math.min(x, captured.size[0] - 1), Math.min(y, captured.size[1] - 1)];
  const asked = {
    id: ++lastId,
    request,
    step,
    invocation: invocationOf(captured, pixel),
    texels: captured.texels,
  };
  const timeline = new Timeline(await ask('trace', asked));
  if (timeline.last < 0)
    throw new Error(timeline.recording.failure ?? 'No line of the source runs. Step through the IR instead.');
  const listing = step === undefined ? undefined : await ask('ir', request, step);
  // A draw of one instance has no field for the second number.
  const isNearest =
    x !== pixel[0] || (y !== pixel[1] && (captured.stage !== 'vertex' || captured.size[1] > 1));
  return { timeline, captured, pixel, isNearest, listing, sources: sourcesOf(request), asked };
}

async function addInputs(run: Run, bindings: Binding[]): Promise<void> {
  const { replay } = run.captured;
  const added = await texturesOf(replay, bindings);
  const { invocation, texels } = run.asked;
  const values = { ...invocation.values };
  for (const [name, { numbers }] of uniformsOf(replay, bindings)) values[name] ??= numbers;
  run.asked = {
    ...run.asked,
    id: ++lastId,
    invocation: { ...invocation, values, textures: [...invocation.textures, ...added.textures] },
    texels: joined([texels, added.texels]),
  };
}

/** Tries an expression at each of `stops` until it is true. All of them see the variables of `activation`. */
export async function evaluate(
  run: Run,
  text: string,
  activation: Activation,
  stops: number[],
): Promise<Finding> {
  const variables = run.timeline.variables(activation).map(({ id }) => id);
  const question = { text, view: { site: activation.siteIndex, variables }, stops };
  const failed = (problem: string): Finding => ({ stop: stops[0] ?? 0, problem });
  try {
    let answer = await ask('watch', run.asked, question);
    if ('needs' in answer) {
      await addInputs(run, answer.needs);
      answer = await ask('watch', run.asked, question);
    }
    return 'needs' in answer ? failed(`the preview has nothing for \`${answer.needs[0]?.name}\``) : answer;
  } catch (error) {
    return failed((error as Error).message);
  }
}

/** Gives a function that finds the tab and the source line of a site of the run. */
export function placeFinder({
  sources,
  listing,
}: Run): (site: Site) => { tab: string; line: number } | undefined {
  const origins = listing && new Map(listing.links.map(({ line, origins }) => [line, origins[0]]));
  return (site) => {
    const origin = origins ? origins.get(site.line) : site;
    return origin && { tab: sources[origin.source]?.name ?? '', line: origin.line };
  };
}
