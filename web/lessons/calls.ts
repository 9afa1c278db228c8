// Tries one of the student's functions on inputs that the student has not seen.
//
// The source gets another entry point, in which each pixel of a row makes one call and takes its result as its
// colour. The interpreter runs that for the student's code and for the solution, and the colours are compared.
import type { Language, Request } from '../compiler/types';
import { InputError } from '../project/model';
import { type Attempt, ofSolution, Unmet } from './attempt';
import { type CourseLanguage, respelled } from './spelling';

const CALL_COUNT = 24;
/** Of a number up to 1, and in proportion beyond that. It allows for a student whose pi is 3.14. */
const TOLERANCE = 0.01;
const WIDTHS: Record<string, number> = { float: 1, int: 1, vec2: 2, vec3: 3, vec4: 4 };

export interface Trial {
  /** As GLSL declares it, without the names of its parameters. */
  signature: string;
  /** The number of components in its result. */
  width: number;
  /** In GLSL. */
  calls: string[];
}

function widthOf(type: string): number {
  if (Object.hasOwn(WIDTHS, type)) return WIDTHS[type] as number;
  throw new InputError(`a checked function takes and gives only ${Object.keys(WIDTHS).join(', ')}`);
}

/** Lehmer's generator, with a fixed seed so that every student gets the same inputs. */
function randomNumbers(): () => number {
  let state = 12345;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Reads `float disc(vec2 -1..1, float 0.1..0.9)`. */
export function parseTrial(result: string, name: string, list: string): Trial {
  const parameters = list.split(',').map((text) => {
    const [, type, low, high] = /^(\w+) (-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)$/.exec(text.trim()) ?? [];
    if (!type) throw new InputError(`\`${text.trim()}\` is not a type and a range, such as \`float 0..1\``);
    return { type, width: widthOf(type), low: Number(low), span: Number(high) - Number(low) };
  });
  const random = randomNumbers();
  const argumentFor = ({ type, width, low, span }: (typeof parameters)[number]): string => {
    if (type === 'int') return String(low + Math.floor(random() * (span + 1)));
    const parts = Array.from({ length: width }, () => (low + random() * span).toFixed(3));
    return width === 1 ? parts.join() : `${type}(${parts.join(', ')})`;
  };
  return {
    signature: `${result} ${name}(${parameters.map(({ type }) => type).join(', ')})`,
    width: widthOf(result),
    calls: Array.from({ length: CALL_COUNT }, () => `${name}(${parameters.map(argumentFor).join(', ')})`),
  };
}

interface Harness {
  language: CourseLanguage;
  /** Begins the entry point, and gives it the pixel as `marking_at` and its colour as `marking_color`. */
  opening: string;
  closing: string;
  /** Sets the source's own entry point aside. */
  options: Request['options'];
}

const HARNESSES: Partial<Record<Language, Harness>> = {
  shadertoy: {
    language: 'glsl',
    opening: '#undef mainImage\nvoid mainImage(out vec4 marking_color, vec2 marking_at) {',
    closing: '}',
    options: { defines: { mainImage: 'marking_set_aside' } },
  },
  wgsl: {
    language: 'wgsl',
    opening:
      '@fragment fn marking(@builtin(position) marking_at: vec4f) -> @location(0) vec4f { var marking_color: vec4f;',
    closing: 'return marking_color; }',
    options: {},
  },
  hlsl: {
    language: 'hlsl',
    opening: 'float4 marking(float4 marking_at : SV_Position) : SV_Target { float4 marking_color = 0;',
    closing: 'return marking_color; }',
    options: { entry: 'marking', stage: 'fragment' },
  },
};

function withHarness(request: Request, lang: Language, harness: Harness, { calls, width }: Trial): Request {
  const padding = ', 0.0'.repeat(4 - width);
  const lines = calls.map((call, index) => {
    const result = width === 1 ? `float(${call})` : call;
    return `if (int(marking_at.x) == ${index}) { marking_color = vec4(${result}${padding}); }`;
  });
  const body = respelled(lines.join('\n'), harness.language);
  const main = request.sources.at(-1) ?? { name: 'Image', text: '' };
  const text = [main.text, harness.opening, body, harness.closing].join('\n');
  const defines = { ...request.options?.defines, ...harness.options?.defines };
  return {
    ...request,
    sources: request.sources.with(-1, { ...main, text }),
    options: { ...request.options, ...harness.options, defines, lang, passes: [] },
    // An image's colour would be made opaque.
    pass: 'buffer',
  };
}

/** The debugger keeps its latest run by id, and counts its own upwards from 1. */
let lastRunId = 0;

interface Results {
  language: CourseLanguage;
  /** One for each call. */
  values: number[][];
}

async function run(attempt: Attempt, tab: string, trial: Trial): Promise<Results> {
  const { request: plain, summary } = await attempt.compiled(tab);
  const harness = HARNESSES[summary.lang];
  if (!harness) throw new Unmet('A function can be checked only in WGSL, HLSL and Shadertoy’s GLSL.');
  const { language } = harness;
  const request = withHarness(plain, summary.lang, harness, trial);
  if ((await attempt.ask('summary', request)).steps.length === 0) {
    throw new Unmet(`Keep the function’s name and types: \`${respelled(trial.signature, language)}\`.`);
  }
  const values: number[][] = [];
  for (const [index, call] of trial.calls.entries()) {
    const { color, failure } = await attempt.ask('trace', {
      id: --lastRunId,
      request,
      invocation: {
        entry: language === 'wgsl' ? 'marking' : undefined,
        size: [CALL_COUNT, 1, 1],
        at: [index, 0],
        values: {},
        buffers: {},
        varyings: {},
        textures: [],
      },
      texels: new Float32Array(),
    });
    if (!color)
      throw new Unmet(`\`${respelled(call, language)}\` gives no result: ${failure ?? 'it discards'}.`);
    values.push(color.slice(0, trial.width));
  }
  return { language, values };
}

const solutionsResults = new WeakMap<Trial, Results>();

function written(numbers: number[]): string {
  const parts = numbers.map((number) => String(Number(number.toPrecision(4))));
  return parts.length === 1 ? parts.join() : `(${parts.join(', ')})`;
}

function isClose(own: number, wanted: number): boolean {
  return Object.is(own, wanted) || Math.abs(own - wanted) <= TOLERANCE * Math.max(1, Math.abs(wanted));
}

/** Describes the first call whose result is wrong. */
export async function firstWrongCall(
  own: Attempt,
  solution: Attempt,
  tab: string,
  trial: Trial,
): Promise<string | undefined> {
  const { language, values } = await run(own, tab, trial);
  const right = solutionsResults.get(trial) ?? (await ofSolution(run(solution, tab, trial)));
  solutionsResults.set(trial, right);
  for (const [index, call] of trial.calls.entries()) {
    const [given = [], wanted = []] = [values[index], right.values[index]];
    if (wanted.every((number, lane) => isClose(given[lane] ?? Number.NaN, number))) continue;
    return `\`${respelled(call, language)}\` gives ${written(given)}, and should give ${written(wanted)}.`;
  }
  return undefined;
}
