// Moves about in a recorded run, and works out the calls and the variables at any point of it. A recording
// has three tables: a stop is a point where the debugger can pause, a frame is one call of a function, and a
// write is one assignment to a variable. A site is a place in the code. All four are referred to by their
// indices.
import type { Site, TracedVariable } from '../../compiler/types';
import type { Recording } from '../../compiler/wasm/shaderscope_wasm_full';
import { type Value, valueText } from './values';

/** The columns of the recording's tables. */
const STOP = { site: 0, frame: 1, writes: 2, width: 3 };
const FRAME = { caller: 0, site: 1, firstWrite: 2, width: 3 };
const WRITE = { variable: 0, offset: 1, start: 2, site: 3, frame: 4, width: 5 };

const NOWHERE: Site = { source: 0, line: 0, function: '', order: 0 };
const INLINE_DIGITS = 4;

/** A call in progress: its frame, the site that it has reached, and how many writes the whole run has made. */
export interface Activation {
  frame: number;
  site: Site;
  siteIndex: number;
  writes: number;
}

export interface Variable extends TracedVariable {
  id: number;
  /** The write that last changed it. */
  write: number;
}

/** Counts, by binary search, how many of the ascending numbers that `at` gives are below `limit`. */
function countBelow(length: number, at: (index: number) => number, limit: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (at(middle) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether a local variable's declaration comes before a site, in the text and in the run. */
function isDeclared(variable: TracedVariable, site: Site): boolean {
  return variable.line <= site.line && variable.order < site.order;
}

export class Timeline {
  readonly last: number;
  readonly #writesOf: number[][];

  constructor(readonly recording: Recording) {
    this.last = recording.stops.length / STOP.width - 1;
    this.#writesOf = recording.variables.map(() => []);
    for (let write = 0; write < recording.writes.length / WRITE.width; write++) {
      this.#writesOf[this.#write(write, 'variable')]?.push(write);
    }
  }

  #stop(stop: number, column: keyof typeof STOP): number {
    return this.recording.stops[stop * STOP.width + STOP[column]] ?? 0;
  }

  #frame(frame: number, column: keyof typeof FRAME): number {
    return this.recording.frames[frame * FRAME.width + FRAME[column]] ?? 0;
  }

  #write(write: number, column: keyof typeof WRITE): number {
    return this.recording.writes[write * WRITE.width + WRITE[column]] ?? this.recording.numbers.length;
  }

  site(index: number): Site {
    return this.recording.sites[index] ?? NOWHERE;
  }

  at(stop: number): Activation {
    return {
      frame: this.#stop(stop, 'frame'),
      site: this.site(this.#stop(stop, 'site')),
      siteIndex: this.#stop(stop, 'site'),
      writes: this.#stop(stop, 'writes'),
    };
  }

  /** The calls in progress, innermost first. The entry point that the compiler adds is left out. */
  stack(stop: number): Activation[] {
    const innermost = this.at(stop);
    const stack = [innermost];
    for (let { frame } = innermost; frame > 0; frame = this.#frame(frame, 'caller')) {
      stack.push({
        ...innermost,
        frame: this.#frame(frame, 'caller'),
        site: this.site(this.#frame(frame, 'site')),
        siteIndex: this.#frame(frame, 'site'),
      });
    }
    return stack.filter(({ site }) => site.line > 0);
  }

  /** The nearest stop in a direction that passes the test, or else the run's end in that direction. */
  #find(from: number, direction: 1 | -1, test: (stop: number) => boolean): number {
    let stop = from + direction;
    while (stop > 0 && stop < this.last && !test(stop)) stop += direction;
    return Math.max(0, Math.min(this.last, stop));
  }

  /** Step over: the next or the previous stop in this call or in one of its callers. */
  over(from: number, direction: 1 | -1): number {
    const running = new Set(this.stack(from).map(({ frame }) => frame));
    return this.#find(from, direction, (stop) => running.has(this.#stop(stop, 'frame')));
  }

  /** Step out. Frames are numbered as they begin, so the next stop with a lower frame is in a caller. */
  out(from: number): number {
    return this.#find(from, 1, (stop) => this.#stop(stop, 'frame') < this.#stop(from, 'frame'));
  }

  /** Whether a stop is the first in its call. */
  beginsCall(stop: number): boolean {
    return stop === 0 || this.#stop(stop, 'frame') > this.#stop(stop - 1, 'frame');
  }

  /** The first stop that comes after the given write. */
  stopAfter(write: number): number {
    return Math.min(
      this.last,
      countBelow(this.last + 1, (stop) => this.#stop(stop, 'writes'), write + 1),
    );
  }

  #countBefore(id: number, writes: number): number {
    const own = this.#writesOf[id] ?? [];
    return countBelow(own.length, (index) => own[index] ?? 0, writes);
  }

  /** The scopes around a site, and `undefined` for what has no scope. */
  #scopesAt(site: Site): Set<number | undefined> {
    const scopes = new Set<number | undefined>([undefined]);
    for (let scope = site.scope; scope !== undefined; scope = this.recording.scopeParents[scope] ?? undefined)
      scopes.add(scope);
    return scopes;
  }

  /** The variables that are in scope at this point and have been given a value. */
  variables({ frame, site, writes }: Activation): Variable[] {
    const scopes = this.#scopesAt(site);
    const named = new Map<string | number, Variable>();
    for (const [id, variable] of this.recording.variables.entries()) {
      const write = scopes.has(variable.scope)
        ? this.#writesOf[id]?.[this.#countBefore(id, writes) - 1]
        : undefined;
      if (write === undefined) continue;
      // Hide a value that is left over from an earlier call, or from an earlier turn of a loop.
      const isLive =
        variable.isGlobal ||
        (this.#write(write, 'frame') >= frame && this.#isOwn(id, frame) && isDeclared(variable, site));
      // Globals are listed apart, and WGSL's inputs and outputs may share a name with anything.
      const key = variable.isGlobal ? id : variable.name;
      const isHidden = (named.get(key)?.scope ?? -1) > (variable.scope ?? -1);
      if (isLive && !isHidden) named.set(key, { ...variable, id, write });
    }
    return [...named.values()];
  }

  /** Whether the variable's first write since the frame began was made by that frame, and not by a callee. */
  #isOwn(id: number, frame: number): boolean {
    const first = this.#writesOf[id]?.[this.#countBefore(id, this.#frame(frame, 'firstWrite'))];
    return first !== undefined && this.#write(first, 'frame') === frame;
  }

  /**
   * The variable's value just after its `write`. A write may set only a part, so earlier ones fill in the
   * rest.
   */
  value({ id, type, write }: Variable): Value {
    const numbers: number[] = Array(type.components);
    const own = this.#writesOf[id] ?? [];
    let missing = type.components;
    for (let index = this.#countBefore(id, write); index >= 0 && missing > 0; index--) {
      const each = own[index] ?? 0;
      const [start, offset] = [this.#write(each, 'start'), this.#write(each, 'offset')];
      for (let at = start; at < this.#write(each + 1, 'start'); at++) {
        if (numbers[offset + at - start] === undefined) missing--;
        numbers[offset + at - start] ??= this.recording.numbers[at] ?? 0;
      }
    }
    return { type, numbers };
  }

  /**
   * A variable's writes during one call. For a global, or one written at most once there, those of the whole
   * run.
   */
  history({ id, isGlobal }: Variable, frame: number): number[] {
    const all = this.#writesOf[id] ?? [];
    const own = isGlobal ? all : all.filter((write) => this.#write(write, 'frame') === frame);
    return own.length > 1 ? own : all;
  }

  /** For each line that this call has run, the values that it assigned last, as text. */
  lineValues({ frame, site, writes }: Activation): Map<number, string> {
    const lines = new Map<number, Map<number, string>>();
    const scopes = this.#scopesAt(site);
    for (let write = writes - 1; write >= this.#frame(frame, 'firstWrite'); write--) {
      if (this.#write(write, 'frame') !== frame) continue;
      const [id, { source, line }] = [this.#write(write, 'variable'), this.site(this.#write(write, 'site'))];
      const [variable, texts] = [this.recording.variables[id], lines.get(line) ?? new Map<number, string>()];
      if (!variable || line === 0 || source !== site.source || texts.has(id)) continue;
      const isOfLastTurn = !variable.isGlobal && scopes.has(variable.scope) && !isDeclared(variable, site);
      if (isOfLastTurn) continue;
      lines.set(
        line,
        texts.set(
          id,
          `${variable.name} = ${valueText(this.value({ ...variable, id, write }), INLINE_DIGITS)}`,
        ),
      );
    }
    return new Map([...lines].map(([line, texts]) => [line, [...texts.values()].reverse().join(', ')]));
  }
}
