// Tries one of the student's functions on inputs that the student has not seen.
//
// The source gets another entry point, in which each pixel of a row makes one call and takes its result as its
// colour. The interpreter runs that for the student's code and for the solution, and the colours are compared.
import type { Invocation, Language, Request } from '../compiler/types';
import { InputError } from '../project/model';
import { type Attempt, ofSolution, Unmet } from './attempt';
import { interpret } from './interpreting';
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

interface Parameter {
  type: string;
  /** Gives the next argument, in GLSL. */
  choose(random: () => number): string;
}

const listOf = (type: string, parts: number[]): string => {
  const list = parts.map((part) => part.toFixed(3)).join(', ');
  return parts.length === 1 ? list : `${type}(${list})`;
};

/** Reads `float 0.1..0.9`, or `vec3 unit` for a direction. */
function parseParameter(text: string): Parameter {
  const [, type, from, to] = /^(\w+) (?:unit|(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?))$/.exec(text) ?? [];
  const isUnit = from === undefined;
  if (!type || (isUnit && !type.startsWith('vec')))
    throw new InputError(`\`${text}\` is not a type and a range, such as \`float 0..1\``);
  const width = widthOf(type);
  const [low, high] = isUnit ? [-1, 1] : [Number(from), Number(to)];
  const choose = (random: () => number) => {
    if (type === 'int') return String(low + Math.floor(random() * (high - low + 1)));
    const parts = Array.from({ length: width }, () => low + random() * (high - low));
    const length = isUnit ? Math.hypot(...parts) : 1;
    return listOf(
      type,
      parts.map((part) => part / length),
    );
  };
  return { type, choose };
}

/** Reads `float disc(vec2 -1..1, float 0.1..0.9)`. */
export function parseTrial(result: string, name: string, list: string): Trial {
  const parameters = list.split(',').map((text) => parseParameter(text.trim()));
  const random = randomNumbers();
  const argumentFor = ({ choose }: Parameter) => choose(random);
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

interface Results {
  language: CourseLanguage;
  /** One for each call. */
  values: number[][];
  /** Whether the function reads a uniform or a texture, all of which are zero here. */
  readsInputs: boolean;
}

async function run(attempt: Attempt, tab: string, trial: Trial): Promise<Results> {
  const { request: plain, summary } = await attempt.compiled(tab);
  const harness = HARNESSES[summary.lang];
  if (!harness) throw new Unmet('A function can be checked only in WGSL, HLSL and Shadertoy’s GLSL.');
  const { language } = harness;
  const request = withHarness(plain, summary.lang, harness, trial);
  const harnessed = await attempt.ask('summary', request);
  if (harnessed.steps.length === 0) {
    throw new Unmet(`Keep the function’s name and types: \`${respelled(trial.signature, language)}\`.`);
  }
  const entry = language === 'wgsl' ? 'marking' : undefined;
  const values: number[][] = [];
  for (const [index, call] of trial.calls.entries()) {
    const invocation = { entry, size: [CALL_COUNT, 1, 1], at: [index, 0] } satisfies Partial<Invocation>;
    const { color, failure } = await interpret(attempt.ask, request, invocation);
    if (!color)
      throw new Unmet(`\`${respelled(call, language)}\` gives no result: ${failure ?? 'it discards'}.`);
    values.push(color.slice(0, trial.width));
  }
  const entryPoint = harnessed.reflection?.entryPoints.find(({ name }) => name === (entry ?? name));
  return { language, values, readsInputs: Boolean(entryPoint?.bindings.length) };
}

const solutionsResults = new WeakMap<Trial, Results>();

function written(numbers: number[]): string {
  const parts = numbers.map((number) => String(Number(number.toFixed(4))));
  return parts.length === 1 ? parts.join() : `(${parts.join(', ')})`;
}

/** How far a result is from the right one, on the scale of the tolerance. */
function errorOf(given: number[], wanted: number[]): number {
  let largest = 0;
  for (const [lane, right] of wanted.entries()) {
    const own = given[lane] ?? Number.NaN;
    if (Object.is(own, right)) continue;
    const error = Math.abs(own - right) / Math.max(1, Math.abs(right));
    largest = Math.max(largest, Number.isNaN(error) ? Number.POSITIVE_INFINITY : error);
  }
  return largest;
}

const PARAMETERS_ONLY =
  'Use only the function’s parameters: uniforms and textures are zero while it is tried. ';

/** Describes the call whose result is furthest out, since that shows the mistake best. */
export async function worstWrongCall(
  own: Attempt,
  solution: Attempt,
  tab: string,
  trial: Trial,
): Promise<string | undefined> {
  const { language, values, readsInputs } = await run(own, tab, trial);
  const right = solutionsResults.get(trial) ?? (await ofSolution(run(solution, tab, trial)));
  solutionsResults.set(trial, right);
  const errors = right.values.map((wanted, index) => errorOf(values[index] ?? [], wanted));
  const largest = Math.max(...errors);
  if (largest <= TOLERANCE) return undefined;
  const worst = errors.indexOf(largest);
  const call = respelled(trial.calls[worst] ?? '', language);
  const advice = readsInputs && !right.readsInputs ? PARAMETERS_ONLY : '';
  return `${advice}\`${call}\` gives ${written(values[worst] ?? [])}, and should give ${written(right.values[worst] ?? [])}.`;
}
