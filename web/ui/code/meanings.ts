// What pointing at a word of a listing says: an operation's or an opcode's meaning, or an id's definition.
import type { EditorView, Tooltip } from '@codemirror/view';
import { ask } from '../../compiler/shared';
import type { Definition } from '../../compiler/types';
import { SPIRV_STRUCTURE } from './opcodes';

async function meaningOf(word: string, language: 'ir' | 'spirv'): Promise<string | undefined> {
  const operations = await ask('operations');
  if (language === 'ir') return operations.find(({ name }) => name === word)?.help;
  if (Object.hasOwn(SPIRV_STRUCTURE, word)) return SPIRV_STRUCTURE[word];
  const operation = operations.find(({ opcodes }) => opcodes.includes(word));
  return operation && `${operation.help} In the IR: \`${operation.name}\`.`;
}

/** Names repeat between the IR's functions, so the nearest definition above the line is the one. */
function definitionIn(
  { state: { doc } }: EditorView,
  definitions: Definition[],
  id: string,
  from: number,
): string | undefined {
  const lines = definitions
    .filter((each) => each.id === id)
    .map(({ line }) => line)
    .sort((a, b) => a - b);
  const found = lines.findLast((line) => line <= from) ?? lines[0];
  if (found === undefined || found === from) return undefined;
  const withoutDiffSign = doc.line(found).text.replace(/^[-+] /, '');
  return `\`${withoutDiffSign.trim()}\``;
}

export async function explain(
  view: EditorView,
  position: number,
  language: 'ir' | 'spirv',
  definitions: Definition[],
): Promise<Tooltip | null> {
  const line = view.state.doc.lineAt(position);
  const column = position - line.from;
  const match = [...line.text.matchAll(/%?[\w']+/g)].find(
    ({ index, 0: word }) => index <= column && column <= index + word.length,
  );
  if (!match) return null;
  const [word] = match;
  const text = word.startsWith('%')
    ? definitionIn(view, definitions, word, line.number)
    : await meaningOf(word, language);
  if (!text) return null;

  const dom = Object.assign(document.createElement('div'), { className: 'meaning', role: 'tooltip' });
  const code = (textContent: string) => Object.assign(document.createElement('code'), { textContent });
  dom.append(...text.split('`').map((part, index) => (index % 2 ? code(part) : part)));
  const start = line.from + match.index;
  return { pos: start, end: start + word.length, above: true, create: () => ({ dom }) };
}
