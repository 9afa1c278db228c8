// One recorded invocation, with the names that can be looked up in it and the breakpoints that stop it.
import type { Listing, Site, Source } from '../../compiler/types';
import type { Breakpoint } from '../../project/model';
import type { Capture } from './capture';
import { type Lookup, parseExpression } from './expression';
import type { Activation, Timeline } from './timeline';

export interface Run {
  timeline: Timeline;
  captured: Capture;
  pixel: [number, number];
  sources: Source[];
  /** The IR's text, when the run steps through the IR and not the source. */
  listing?: Listing;
}

export function lookupAt({ timeline, captured }: Run, activation: Activation): Lookup {
  const variables = timeline.variables(activation);
  return (name) => {
    const variable = variables.find((candidate) => candidate.name === name);
    return variable ? timeline.value(variable) : captured.uniforms.get(name);
  };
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

/**
 * The nearest stop at a breakpoint whose condition holds. A condition that cannot be evaluated also stops the
 * run, and `problem` says why.
 */
export function nextBreak(
  run: Run,
  breakpoints: Breakpoint[],
  from: number,
  direction: 1 | -1,
): { stop: number; problem?: string } {
  const placeOf = placeFinder(run);
  let problem: string | undefined;
  const holds = (condition: string, activation: Activation) => {
    try {
      return parseExpression(condition)(lookupAt(run, activation)).numbers.some((number) => number !== 0);
    } catch (error) {
      problem = `The condition \`${condition}\` cannot be worked out: ${(error as Error).message}.`;
      return true;
    }
  };
  const stop = run.timeline.find(from, direction, (stop) => {
    const activation = run.timeline.at(stop);
    const place = placeOf(activation.site);
    const here = breakpoints.find(({ tab, line }) => line === place?.line && tab === place.tab);
    return here !== undefined && (!here.condition?.trim() || holds(here.condition, activation));
  });
  return { stop, problem };
}
