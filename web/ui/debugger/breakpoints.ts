// Finds the breakpoint that stops a move through a recorded run.
import type { BreakpointLine } from '../../compiler/types';
import type { Breakpoint } from '../../project/model';
import { asCompiled } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { evaluate, placeFinder, type Run } from './run';

export interface Arrival {
  stop: number;
  /** Why the condition of the breakpoint there cannot be worked out. */
  problem?: string;
}

/** Where a breakpoint stops the run, in the text that was compiled. There is nowhere if no code follows it. */
export function targetOf(
  workspace: Workspace,
  run: Run,
  { tab, line }: Breakpoint,
): BreakpointLine | undefined {
  const [compiled] = asCompiled(workspace, tab, line, line);
  return run.timeline.recording.breakpointLines.find(
    (each) => each.line === compiled && run.sources[each.source]?.name === tab,
  );
}

/** The stops between `from` and `to` that are at a breakpoint, nearest first. */
function stopsAt(workspace: Workspace, run: Run, breakpoint: Breakpoint, from: number, to: number): number[] {
  const target = targetOf(workspace, run, breakpoint);
  if (!target) return [];
  const placeOf = placeFinder(run);
  // In the IR a function may have been inlined, and then it has no calls to count.
  const isOncePerCall = target.isHeading && !run.listing;
  const direction = Math.sign(to - from);
  const stops: number[] = [];
  for (let stop = from + direction; stop !== to; stop += direction) {
    const place = placeOf(run.timeline.at(stop).site);
    if (place?.line !== target.stopsOn || place.tab !== breakpoint.tab) continue;
    if (!isOncePerCall || run.timeline.beginsCall(stop)) stops.push(stop);
  }
  return stops;
}

/** The stops of each site. A line such as the head of a `for` has several, which see different variables. */
function bySite({ timeline }: Run, stops: number[]): number[][] {
  const groups = new Map<number, number[]>();
  for (const stop of stops) {
    const { siteIndex } = timeline.at(stop);
    const group = groups.get(siteIndex);
    if (group) group.push(stop);
    else groups.set(siteIndex, [stop]);
  }
  return [...groups.values()];
}

/**
 * Where a move from one stop to another ends: at the nearest breakpoint whose condition holds, or else at `to`. A
 * condition that cannot be worked out also ends it.
 */
export async function move(workspace: Workspace, run: Run, from: number, to: number): Promise<Arrival> {
  let nearest: Arrival = { stop: to };
  const arriveAt = (arrival: Arrival) => {
    if (Math.abs(arrival.stop - from) < Math.abs(nearest.stop - from)) nearest = arrival;
  };
  for (const breakpoint of workspace.view.peek().breakpoints ?? []) {
    const stops = stopsAt(workspace, run, breakpoint, from, nearest.stop);
    const condition = breakpoint.condition?.trim();
    if (!condition) {
      arriveAt({ stop: stops[0] ?? to });
      continue;
    }
    for (const group of bySite(run, stops)) {
      const found = await evaluate(run, condition, run.timeline.at(group[0] ?? 0), group);
      if ('problem' in found) {
        arriveAt({
          stop: found.stop,
          problem: `The condition \`${condition}\` cannot be worked out: ${found.problem}`,
        });
      } else if (found.value.numbers.some((number) => number !== 0)) {
        arriveAt({ stop: found.stop });
      }
    }
  }
  return nearest;
}
