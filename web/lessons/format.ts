// Reads a lesson from its Markdown, and writes a view as a step of one. docs/explorer.md describes the format.

import { lexer, type Token } from 'marked';
import * as v from 'valibot';
import { newProject, setCode, setLevel, setPipeline, tabsOf } from '../project/edit';
import { decodeLink } from '../project/link';
import {
  type Document,
  FIRST_VIEW,
  InputError,
  type Project,
  ProjectSchema,
  type View,
  ViewSchema,
} from '../project/model';
import { encodeLink } from '../project/sharing';
import { FIRST_ORBIT } from '../render/core/camera';
import { type Check, parseCheck } from './check';

export interface Step {
  title: string;
  prose: Token[];
  document: Document;
  checks: Check[];
  /** Lines as in a `view` block, and pairs of `- old` and `+ new` text. */
  solution: string[];
}

export interface Lesson {
  title: string;
  steps: Step[];
  text: string;
}

type Setting = (
  value: string,
  document: Document,
) => { project?: Project; view?: Partial<Record<keyof View, unknown>> };

const numbers = (text: string) => text.split(/\s*[-,x]\s*/).map(Number);
const list = (text: string) => text.split(/[\s,]+/).filter(Boolean);

const SETTINGS: Record<string, Setting> = {
  output: (output) => ({ view: { output } }),
  pass: (step) => ({ view: { step } }),
  layout: (layout) => ({ view: { layout } }),
  function: (name) => ({ view: { function: name } }),
  highlight: (text) => ({ view: { highlight: [numbers(text)[0], numbers(text).at(-1)] } }),
  pixel: (text) => ({ view: { pixel: numbers(text) } }),
  through: (through) => ({ view: { through } }),
  stop: (text) => ({ view: { stop: Number(text) } }),
  watch: (text, { view }) => ({ view: { watches: [...(view.watches ?? []), text] } }),
  breakpoint(text, { view }) {
    const [line, condition] = text.split(/\s+if\s+/);
    return {
      view: { breakpoints: [...(view.breakpoints ?? []), { tab: view.tab, line: Number(line), condition }] },
    };
  },
  size(text) {
    const [width, height] = numbers(text);
    return {
      view: {
        still: { time: 0, frame: 0, mouse: [0, 0, 0, 0], pointer: [0, 0], orbit: FIRST_ORBIT, width, height },
      },
    };
  },
  opt: (text, { project }) => ({ project: setLevel(project, Number(text) as Project['opt']) }),
  passes: (text, { project, view }) => ({
    project: setPipeline(
      project,
      view.tab,
      list(text).map((name) => ({ name })),
    ),
  }),
};

function fail(message: string): never {
  throw new InputError(message);
}

function withSetting(document: Document, line: string): Document {
  const [, name = '', value = ''] = /^(\w+):\s*(.*)$/.exec(line) ?? [];
  if (!Object.hasOwn(SETTINGS, name)) fail(`\`${line}\` is no setting`);
  const { project = document.project, view } = (SETTINGS[name] as Setting)(value, document);
  const changed = { project, view: { ...document.view, ...view } };
  const isValid = v.is(v.object({ project: ProjectSchema, view: ViewSchema }), changed);
  return isValid ? (changed as Document) : fail(`\`${value}\` is no value for \`${name}\``);
}

/** The step's document once its task is done. */
export function solved({ document, solution }: Step): Document {
  let old = '';
  return solution.reduce((current, line) => {
    if (line.startsWith('-')) old = line.slice(1).trim();
    if (!line.startsWith('+')) return line.startsWith('-') ? current : withSetting(current, line);
    const { project, view } = current;
    const code = project.passes.find(({ name }) => name === view.tab)?.code ?? '';
    if (!old || !code.includes(old)) fail(`the source has no \`${old}\` to replace`);
    return {
      view,
      project: setCode(
        project,
        view.tab,
        code.replace(old, () => line.slice(1).trim()),
      ),
    };
  }, document);
}

async function linked(text: string): Promise<Document> {
  const link = await decodeLink(text.trim().replace(/^[^#]*#/, ''));
  return link?.kind === 'document' ? link.document : fail('the link holds no project');
}

/** `base` is the project of the step before, without that step's settings. */
async function parseStep(
  title: string,
  tokens: Token[],
  base: Project | undefined,
): Promise<[Step, Project]> {
  const prose: Token[] = [];
  const blocks: Record<string, string[]> = { view: [], check: [], solution: [] };
  let start = base && { project: base, view: FIRST_VIEW };
  for (const token of tokens) {
    const [kind = '', role]: string[] = token.type === 'code' ? list(token.lang ?? '') : [];
    const text = 'text' in token ? String(token.text) : '';
    if (role === 'source') start = { project: newProject(`${text}\n`), view: FIRST_VIEW };
    else if (kind === 'link') start = await linked(text);
    else if (Object.hasOwn(blocks, kind))
      blocks[kind]?.push(...text.split('\n').flatMap((line) => line.trim() || []));
    else prose.push(token);
  }
  if (!start) fail('the first step needs a `source` or a `link` block');
  const { view = [], check = [], solution = [] } = blocks;
  const step = {
    title,
    prose,
    document: view.reduce(withSetting, start),
    checks: check.map(parseCheck),
    solution,
  };
  solved(step);
  return [step, start.project];
}

/** Rejects with a message that names the step at fault. */
export async function parseLesson(text: string): Promise<Lesson> {
  const tokens = lexer(text.replace(/^\ufeff/, ''));
  const headings = (depth: number) =>
    tokens.flatMap((token, at) =>
      token.type === 'heading' && token.depth === depth ? { at, text: String(token.text) } : [],
    );
  const [title, starts] = [headings(1)[0], headings(2)];
  if (!title || starts.length === 0) fail('A lesson needs a `# Title`, and a `## Heading` for each step.');
  const steps: Step[] = [];
  let project: Project | undefined;
  for (const [index, { at, text }] of starts.entries()) {
    // What stands between the title and the first step belongs to that step.
    const own = tokens
      .slice(index === 0 ? title.at + 1 : at, starts[index + 1]?.at)
      .filter((token) => token !== tokens[at]);
    const [step, base] = await parseStep(text, own, project).catch(({ message }: Error) =>
      fail(`In the step “${text}”: ${message}.`),
    );
    steps.push({
      ...step,
      document: { ...step.document, project: { ...step.document.project, title: title.text } },
    });
    project = base;
  }
  return { title: title.text, steps, text };
}

function settingsOf({ project: { opt, passes }, view }: Document): string[] {
  const chosen = passes[0]?.pipeline?.flatMap(({ name, off }) => (off ? [] : name));
  const settings = {
    opt: opt === 2 ? undefined : opt,
    passes: chosen?.join(),
    output: view.output,
    pass: view.step,
    layout: view.layout,
    function: view.function,
    highlight: view.highlight?.join('-'),
    size: view.still && `${view.still.width}x${view.still.height}`,
    pixel: view.pixel?.join(),
    through: view.through,
    stop: view.stop,
  };
  return [
    ...Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`)),
    ...(view.breakpoints ?? []).map(
      ({ line, condition }) => `breakpoint: ${line}${condition ? ` if ${condition}` : ''}`,
    ),
    ...(view.watches ?? []).map((text) => `watch: ${text}`),
  ];
}

function fenced(info: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${info}\n${text.trimEnd()}\n${fence}\n`;
}

/** Readable text where that says it all, and else a link. */
export async function stepText(document: Document): Promise<string> {
  const {
    passes,
    uniforms,
    language,
    stage,
    fastMath,
    hlslVersion,
    native16bit,
    defines = {},
  } = document.project;
  const [only] = passes;
  const hasInputs = only?.channels.some(Boolean) || Object.keys({ ...uniforms, ...defines }).length > 0;
  const hasMoved = document.view.still?.time || document.view.still?.mouse.some(Boolean);
  const isPlain =
    only &&
    tabsOf(document.project).length === 1 &&
    !hasInputs &&
    !hasMoved &&
    !language &&
    !stage &&
    !fastMath &&
    !(hlslVersion || native16bit || only.entry || only.vertexEntry !== undefined);
  const blocks = isPlain
    ? [fenced('glsl source', only.code), fenced('view', settingsOf(document).join('\n'))]
    : [fenced('link', `#${(await encodeLink(document)).fragment}`)];
  return ['## A new step\n', 'Say what to look at here.\n', ...blocks].join('\n');
}
