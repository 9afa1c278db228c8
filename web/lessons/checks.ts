// The conditions that say when a task is done. docs/lessons.md lists their forms.
import { codeIn } from '../project/edit';
import { type Document, InputError } from '../project/model';
import { forVulkan, lastStepInSsa } from '../ui/workspace/steps';
import type { Attempt } from './attempt';
import { parseTrial, worstWrongCall } from './calls';
import { FIGURES } from './figures';
import { countInIr, countInSpirv } from './operations';
import { comparePictures, type Likeness, USUAL_LIKENESS } from './pictures';
import { stillOf } from './settings';
import { hasSameOptions, hasSameSource, type Lines } from './unchanged';

/** Where the student has left the debugger. */
export interface DebuggerState {
  line: number;
  hasNonFinite: boolean;
}

export interface Evidence {
  /** The step as the student found it. */
  start: Document;
  own: Attempt;
  /** In a step that has no solution, no check reads this. */
  solution: Attempt;
  /** What the student is looking at. */
  view: Document['view'];
  debugger?: DebuggerState;
}

export interface Check {
  /** Gives what is wrong, or nothing where the condition holds. */
  judge(evidence: Evidence): Promise<string | undefined>;
  /** The lesson's own words for a failure. */
  advice?: string;
  needsSolution?: boolean;
  needsDebugger?: boolean;
  /** Whether it runs the student's code on the GPU. */
  draws?: boolean;
  /** Set on a check of the picture, beside which the page shows the target. */
  likeness?: Likeness;
}

const SUBJECTS = {
  source: 'the source',
  errors: 'the errors',
  remarks: 'the remarks',
  ir: 'the IR',
  spirv: 'the SPIR-V',
  wgsl: 'the WGSL',
};
type Subject = keyof typeof SUBJECTS;

async function textOf({ own, view: { tab } }: Evidence, subject: Subject): Promise<string | undefined> {
  if (subject === 'source') return codeIn(own.project, tab);
  if (subject === 'errors') return (await own.errors()).join('\n');
  const { request, summary } = await own.compiled(tab);
  if (subject === 'wgsl') return summary.wgsl;
  if (subject === 'remarks')
    return summary.steps.flatMap(({ remarks }) => remarks.map(({ message }) => message)).join('\n');
  if (subject === 'ir') return (await own.ask('ir', request, lastStepInSsa(summary.steps))).text;
  // The pane offers both targets, and only Vulkan's SPIR-V has `OpPhi`.
  const listings = [await own.ask('disassembly', request), await own.ask('disassembly', forVulkan(request))];
  return listings.map(({ text }) => text).join('');
}

function textCheck(subject: Subject, isWanted: boolean, wanted: string): Check {
  return {
    async judge(evidence) {
      if ((await textOf(evidence, subject))?.includes(wanted) === isWanted) return undefined;
      return `\`${wanted}\` is ${isWanted ? 'not' : 'still'} in ${SUBJECTS[subject]}.`;
    },
  };
}

const COLOR_TOLERANCE = 3 / 255;
const USUAL_STILL = stillOf(640, 360);

function colorCheck(wanted: number[], pixel?: [number, number]): Check {
  return {
    async judge({ own, start, view }) {
      const { width, height, time, orbit } = start.view.still ?? view.still ?? USUAL_STILL;
      // A buffer needs some frames to have anything in it.
      const frames = own.project.passes.length > 1 ? 30 : 1;
      const [image] = await own.pictures([{ width, height, time, orbit, frames, rate: 60 }]);
      const [x, y] = pixel ?? [width >> 1, height >> 1];
      const row = (await own.build()).scene?.origin === 'lower-left' ? height - 1 - y : y;
      const color = [0, 1, 2].map(
        (channel) => (image?.data[4 * (row * width + x) + channel] ?? Number.NaN) / 255,
      );
      if (color.every((part, channel) => Math.abs(part - (wanted[channel] ?? 0)) <= COLOR_TOLERANCE))
        return undefined;
      const shown = color.map((part) => part.toFixed(2)).join(', ');
      return `${pixel ? `Pixel ${pixel}` : 'The middle'} is (${shown}), and should be (${wanted.join(', ')}).`;
    },
    draws: true,
  };
}

const BOUND = String.raw`no|(?:at most|at least|exactly) \d+`;

function isWithin(count: number, bound: string): boolean {
  const limit = Number(/\d+/.exec(bound)?.[0] ?? 0);
  if (bound.startsWith('at most')) return count <= limit;
  return bound.startsWith('at least') ? count >= limit : count === limit;
}

/** `describe` says what was found, as the start of a sentence. */
function boundCheck(
  count: (evidence: Evidence) => Promise<number>,
  bound: string,
  describe: (found: number) => string,
): Check {
  return {
    async judge(evidence) {
      const found = await count(evidence);
      if (isWithin(found, bound)) return undefined;
      return `${describe(found)} ${bound === 'no' ? 'none' : bound}.`;
    },
  };
}

const having = (subject: string, what: string) => (found: number) =>
  `${subject} has ${found || 'no'} ${what}, and should have`;

function irCheck(bound = 'at least 1', operation = '', place?: string, pass?: string): Check {
  const count = async ({ own, start }: Evidence) => {
    // A misspelt operation would never be found, and so `no` would always hold.
    if (!(await own.ask('operations')).some(({ name }) => name === operation))
      throw new InputError(`The lesson checks for \`${operation}\`, which is no operation of the IR.`);
    return countInIr(await own.ir(start.view.tab, pass), operation, place?.split(' ').at(-1));
  };
  const subject = pass ? `After \`${pass}\`, the IR` : 'The optimized IR';
  return boundCheck(count, bound, having(subject, `\`${operation}\`${place?.replace(/if$/, '`if`') ?? ''}`));
}

function spirvCheck(bound = 'at least 1', opcode = ''): Check {
  const count = async ({ own, start: { view } }: Evidence) => {
    const { request } = await own.compiled(view.tab);
    const listing = await own.ask('disassembly', view.target === 'vulkan' ? forVulkan(request) : request);
    return countInSpirv(listing, opcode);
  };
  return boundCheck(count, bound, having('The SPIR-V', `\`${opcode}\``));
}

function figureCheck(name = '', bound = ''): Check {
  const figure = FIGURES.get(name);
  if (!figure) throw new InputError(`\`${name}\` is no figure`);
  return boundCheck(
    ({ own, start }) => figure(own, start.view.tab),
    bound,
    (found) => `The number of ${name} is ${found}, and should be`,
  );
}

function pictureCheck(tolerance?: string, percent?: string, frames?: string): Check {
  const likeness: Likeness = {
    tolerance: tolerance ? Number(tolerance) : USUAL_LIKENESS.tolerance,
    share: percent ? Number(percent) / 100 : USUAL_LIKENESS.share,
    frames: frames ? Number(frames) : USUAL_LIKENESS.frames,
  };
  return {
    judge: async ({ own, solution }) => (await comparePictures(own, solution, likeness)).problem,
    needsSolution: true,
    draws: true,
    likeness,
  };
}

function functionCheck(result = '', name = '', parameters = ''): Check {
  const trial = parseTrial(result, name, parameters);
  return {
    judge: ({ own, solution, start }) => worstWrongCall(own, solution, start.view.tab, trial),
    needsSolution: true,
  };
}

const SAME_OPTIONS: Check = {
  judge: async ({ own, start }) =>
    hasSameOptions(own.project, start.project)
      ? undefined
      : 'Do it in the source, with the level and the passes as the step had them.',
};

function sourceCheck(first?: string, last = first): Check {
  const lines = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  const problem = first
    ? `Change only ${lines} of the step’s source.`
    : 'Leave the source as the step had it.';
  const free: Lines | undefined = first ? [Number(first), Number(last)] : undefined;
  return { judge: async ({ own, start }) => (hasSameSource(own.project, start, free) ? undefined : problem) };
}

const COMPILES: Check = {
  judge: async ({ own }) =>
    (await own.errors()).length > 0 ? (await own.unmetForErrors()).message : undefined,
};

function debuggerCheck(problemWith: (state: DebuggerState) => string | undefined): Check {
  return {
    judge: async (evidence) =>
      evidence.debugger ? problemWith(evidence.debugger) : 'The debugger has not run this code.',
    needsDebugger: true,
  };
}

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;

/** Each pattern is matched against a whole line, and its groups are handed on. */
const FORMS: [string, (...parts: (string | undefined)[]) => Check][] = [
  ['compiles', () => COMPILES],
  [
    `picture matches(?: within ${NUMBER})?(?: on ${NUMBER}%)?(?: after ([1-9]\\d{0,2}) frames)?`,
    pictureCheck,
  ],
  [String.raw`function (\w+) (\w+)\((.+)\)`, functionCheck],
  [String.raw`ir uses (?:(${BOUND}) )?(\w+)( in a loop| in an if)?(?: after (\S+))?`, irCheck],
  [String.raw`spirv uses (?:(${BOUND}) )?(\w+)`, spirvCheck],
  [String.raw`figure (.+) is ((?:at most|at least|exactly) \d+)`, figureCheck],
  ['options are unchanged', () => SAME_OPTIONS],
  [String.raw`source is unchanged(?: but for lines? ([1-9]\d*)(?:-(\d+))?)?`, sourceCheck],
  [
    `(${Object.keys(SUBJECTS).join('|')}) (has|lacks) (.+)`,
    (subject, verb, wanted = '') => textCheck(subject as Subject, verb === 'has', wanted),
  ],
  [
    String.raw`(?:middle|pixel (\d+), ?(\d+)) is ([\d.]+) ([\d.]+) ([\d.]+)`,
    (x, y, ...color) => colorCheck(color.map(Number), x ? [Number(x), Number(y)] : undefined),
  ],
  [
    String.raw`debugger is on line (\d+)`,
    (wanted) =>
      debuggerCheck(({ line }) => (line === Number(wanted) ? undefined : `The debugger is on line ${line}.`)),
  ],
  [
    'debugger has no NaN',
    () =>
      debuggerCheck(({ hasNonFinite }) => (hasNonFinite ? 'The run makes a NaN or an infinity.' : undefined)),
  ],
];

function parseCheck(line: string): Check {
  for (const [pattern, make] of FORMS) {
    const parts = new RegExp(`^${pattern}$`).exec(line);
    if (parts) return make(...parts.slice(1));
  }
  throw new InputError(`\`${line}\` is no check`);
}

/** A line that starts with `else` gives the words for a failure of the check before it. */
export function parseChecks(lines: string[], hasSolution: boolean): Check[] {
  const checks: Check[] = [];
  for (const line of lines) {
    const last = checks.at(-1);
    if (last && line.startsWith('else ')) {
      checks[checks.length - 1] = { ...last, advice: line.slice('else '.length) };
      continue;
    }
    const check = parseCheck(line);
    if (check.needsSolution && !hasSolution) throw new InputError(`\`${line}\` needs a \`solution\` block`);
    checks.push(check);
  }
  return checks;
}
