// Writes what the page shows as a step of a lesson.
import * as v from 'valibot';
import { findPass } from '../project/edit';
import { type Document, DocumentSchema, InputError } from '../project/model';
import { encodeLink } from '../project/sharing';
import { parseLesson } from './format';
import { settingsOf } from './settings';

const OPENING = '## A new step\n\nSay what to look at here.\n\n';

function fenced(info: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${info}\n${text.trimEnd()}\n${fence}\n`;
}

/** Equal for two documents that differ only in what a step does not keep, or in how they say "none". */
function essenceOf({ project, view }: Document): string {
  const passes = project.passes.map((pass) => ({ ...pass, code: pass.code.trimEnd() }));
  // The schema puts the fields in order.
  const ordered = v.parse(DocumentSchema, {
    project: { ...project, title: '', passes },
    view: { ...view, presented: undefined },
  });
  const isNone = (value: unknown) => value === false || /^(\[\]|\{\})$/.test(JSON.stringify(value));
  return JSON.stringify(ordered, (_, value) => (isNone(value) ? undefined : value));
}

/** Readable text where reading that back gives the same document, and else a link. */
export async function stepText(document: Document): Promise<string> {
  const source = fenced('glsl source', findPass(document.project, 'Image')?.code ?? '');
  const readable = `${OPENING}${source}\n${fenced('view', settingsOf(document).join('\n'))}`;
  const [step] = (await parseLesson(`# Trial\n\n${readable}`)).steps;
  if (step && essenceOf(step.document) === essenceOf(document)) return readable;
  const { fragment, leftOut } = await encodeLink(document);
  if (leftOut[0]) throw new InputError(`${leftOut[0].name} is too large for a step, so none was added.`);
  return OPENING + fenced('link', `#${fragment}`);
}
