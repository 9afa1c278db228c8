// Reads a lesson from its Markdown. docs/lessons.md describes the format.
import type { Token } from 'marked';
import { inTabOrder, newProject } from '../project/edit';
import { decodeLink } from '../project/link';
import { type Document, FIRST_VIEW, InputError, PASS_NAMES, type Pass, type Project } from '../project/model';
import { type Check, parseChecks } from './checks';
import { fenceWords, isHeading, linesOf, tokensOf, walk } from './markdown';
import { parseQuestion, type Question } from './question';
import { withSetting } from './settings';
import { withDiff, withEdits } from './solution';
import { asCourseLanguage, type CourseLanguage, respelled } from './spelling';

export interface Step {
  title: string;
  /** The title, with a number where an earlier step has the same one. Answers are kept under it. */
  name: string;
  prose: Token[];
  document: Document;
  /** The document once the task is done, where the lesson gives a solution. */
  solved?: Document;
  /** A step that has any is a task. */
  checks: Check[];
  hints: Token[][];
  question?: Question;
  /** Whether the step is about the picture alone, and has no use for the compiler's output. */
  isPictorial: boolean;
}

export interface Lesson {
  title: string;
  steps: Step[];
  /** Those that the student can choose among. It is empty where there is no choice. */
  languages: CourseLanguage[];
  /** The one of them that these steps are in. */
  language?: CourseLanguage;
}

/** What a step leaves to those after it. */
interface Inheritance {
  project?: Project;
  settings: string[];
}

const NO_OUTPUT = /^output:\s*none$/;

function fail(message: string): never {
  throw new InputError(message);
}

const textOf = (token: Token): string => ('text' in token ? String(token.text) : '');

function languagesOf(tokens: Token[]): CourseLanguage[] {
  const sources = tokens.map(fenceWords).filter(([, role]) => role === 'source');
  return [...new Set(sources.flatMap(([word]) => asCourseLanguage(word) ?? []))];
}

/** The first release allowed any words after `source`, so only those that look like a misspelt tab are refused. */
function tabCalled(words: string): Pass['name'] {
  const tab = PASS_NAMES.find((name) => name === words);
  if (!tab && /^(buffer|compute|cube|vertex|common)/i.test(words))
    fail(`\`${words}\` is no tab. Tabs have names such as \`Buffer A\`, \`Vertex\` and \`Compute A\``);
  return tab ?? 'Image';
}

async function linked(text: string): Promise<Document> {
  const link = await decodeLink(text.trim().replace(/^[^#]*#/, ''));
  return link?.kind === 'document' ? link.document : fail('the link holds no project');
}

/** Where `language` is missing, it follows the text. */
function projectOf(tabs: Map<Pass['name'], string>, language: CourseLanguage | undefined): Project {
  if (!tabs.has('Image')) fail('no `source` block is for the Image');
  const passes = inTabOrder([...tabs].map(([name, code]) => ({ name, code, channels: [] })));
  // `glsl` also stands for Shadertoy's dialect, which only the text can tell.
  return newProject('', { passes, ...(language && language !== 'glsl' && { language }) });
}

/** Prose is written for GLSL, and the names in its code follow the student's language. */
function respell(tokens: Token[], language: CourseLanguage | undefined): Token[] {
  walk(tokens, (token) => {
    if (language && token.type === 'codespan') token.text = respelled(token.text, language);
  });
  return tokens;
}

/** A step's tokens, sorted by what they are for. */
class Blocks {
  readonly prose: Token[] = [];
  readonly hints: Token[][] = [];
  readonly tabs = new Map<Pass['name'], string>();
  readonly settings: string[] = [];
  readonly lastingSettings: string[] = [];
  readonly checks: string[] = [];
  readonly edits: string[] = [];
  readonly diffs: string[] = [];
  link?: string;
  question?: Question;

  /** `code` is the language whose sources and solutions count, where the step has several. */
  constructor(
    private readonly chosen: CourseLanguage | undefined,
    private readonly code: CourseLanguage | undefined,
  ) {}

  add(token: Token): void {
    const [kind = '', role, ...rest] = fenceWords(token);
    const text = textOf(token);
    const isForOthers = this.code && asCourseLanguage(kind) && kind !== this.code;
    const inner = () => respell(tokensOf(text), this.chosen);
    if (role === 'source') {
      const tab = tabCalled(rest.join(' '));
      if (!isForOthers) this.tabs.set(tab, `${text}\n`);
    } else if (role === 'solution') {
      if (!isForOthers) this.diffs.push(text);
    } else if (kind === 'only') {
      if ([role, ...rest].includes(this.chosen)) this.prose.push(...tokensOf(text));
    } else if (kind === 'view') {
      (role === 'always' ? this.lastingSettings : this.settings).push(...linesOf(text));
    } else if (kind === 'link') this.link = text;
    else if (kind === 'check') this.checks.push(...linesOf(text));
    else if (kind === 'solution') this.edits.push(text);
    else if (kind === 'hint') this.hints.push(inner());
    else if (kind === 'question') this.question = parseQuestion(inner(), role);
    else this.prose.push(...respell([token], this.chosen));
  }
}

function solutionOf({ diffs, edits }: Blocks, start: Document): Document | undefined {
  if (diffs.length === 0 && edits.length === 0) return undefined;
  let document = start;
  for (const diff of diffs) document = withDiff(document, diff);
  return withEdits(document, edits.join('\n'));
}

/** Changes `inherited` for the next step. */
async function parseStep(
  tokens: Token[],
  inherited: Inheritance,
  { title, language }: Omit<Lesson, 'steps'>,
): Promise<Omit<Step, 'title' | 'name'>> {
  const offered = languagesOf(tokens);
  const code = language && (offered.length === 0 || offered.includes(language)) ? language : offered[0];
  const blocks = new Blocks(language, language && code);
  for (const token of tokens) blocks.add(token);

  let view = FIRST_VIEW;
  if (blocks.tabs.size > 0) {
    const isStated = language !== undefined || blocks.tabs.size > 1;
    inherited.project = projectOf(blocks.tabs, isStated ? code : undefined);
  } else if (blocks.link !== undefined) {
    const document = await linked(blocks.link);
    inherited.project = document.project;
    view = document.view;
  }
  if (!inherited.project) fail('the first step needs a `source` or a `link` block');
  inherited.settings.push(...blocks.lastingSettings);

  const settings = [...inherited.settings, ...blocks.settings];
  let document: Document = { project: { ...inherited.project, title: title.replaceAll('`', '') }, view };
  for (const line of settings) {
    if (!NO_OUTPUT.test(line)) document = withSetting(document, line);
  }
  const solved = solutionOf(blocks, document);
  const { prose, hints, question } = blocks;
  return {
    prose,
    document,
    solved,
    checks: parseChecks(blocks.checks, solved !== undefined),
    hints,
    question,
    isPictorial: NO_OUTPUT.test(settings.findLast((line) => line.startsWith('output:')) ?? ''),
  };
}

/** What stands between the title and the first step belongs to that step. */
function sectionsOf(tokens: Token[]): { title: string; tokens: Token[] }[] {
  const sections: { title: string; tokens: Token[] }[] = [];
  const opening: Token[] = [];
  for (const token of tokens) {
    if (isHeading(token, 2)) sections.push({ title: token.text, tokens: opening.splice(0) });
    else (sections.at(-1)?.tokens ?? opening).push(token);
  }
  return sections;
}

/** Takes the first of the lesson's languages where it lacks the `wanted` one. An error names the step at fault. */
export async function parseLesson(text: string, wanted?: CourseLanguage): Promise<Lesson> {
  const tokens = tokensOf(text);
  const heading = tokens.find((token) => isHeading(token, 1));
  const sections = heading ? sectionsOf(tokens.slice(tokens.indexOf(heading) + 1)) : [];
  if (!heading || sections.length === 0)
    fail('A lesson needs a `# Title`, and a `## Heading` for each step.');
  const languages =
    sections.map((section) => languagesOf(section.tokens)).find(({ length }) => length > 1) ?? [];
  const language = languages.find((each) => each === wanted) ?? languages[0];
  const lesson: Lesson = { title: heading.text, steps: [], languages, language };
  const inherited: Inheritance = { settings: [] };
  for (const { title, tokens } of sections) {
    const step = await parseStep(tokens, inherited, lesson).catch(({ message }: Error) =>
      fail(`In the step “${title}”: ${message}.`),
    );
    const namesakes = lesson.steps.filter((earlier) => earlier.title === title).length;
    lesson.steps.push({ ...step, title, name: namesakes > 0 ? `${title} (${namesakes + 1})` : title });
  }
  return lesson;
}

export function tasksOf({ steps }: Lesson): Step[] {
  return steps.filter(({ checks }) => checks.length > 0);
}
