// Completion, hover, signature help and go to definition. Each asks the compiler what names mean at a place.

import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { type EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import {
  EditorView,
  hoverTooltip,
  keymap,
  showTooltip,
  type Tooltip,
  type ViewUpdate,
} from '@codemirror/view';
import { type JSX, render } from 'preact';
import { findFile, includesIn } from '../../compiler/includes';
import { ask } from '../../compiler/shared';
import type { Meaning } from '../../compiler/types';
import { requestOf } from '../../scene/build';
import { isInComment } from '../code/highlight';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';
import { enclosingCall, parametersOf } from './calls';
import { completion } from './completion';
import { isDeclaring } from './declaring';

const MOST_SIGNATURES = 6;
/** How far back to look for the start of a call or of a declaration. */
const REACH = 2000;
const PAUSE_MS = 60;
/** Few names can follow these, so the list opens before the first letter. */
const OPENS_LIST = /(?:\.|@|@builtin\()$/;

/** The names that can start at `offset` in the open tab, or just one of them. */
type LookUp = (offset: number, only?: string) => Promise<Meaning[]>;

function element(content: JSX.Element): HTMLElement {
  const dom = document.createElement('div');
  render(content, dom);
  return dom;
}

function Signature({ text, argument }: { text: string; argument?: number }): JSX.Element {
  const parameters = parametersOf(text);
  if (argument === undefined || !parameters) return <code>{text}</code>;
  const marked = parameters.flatMap((part, index) => [
    index > 0 && ', ',
    index === argument ? <b>{part}</b> : part,
  ]);
  return (
    <code>
      {text.slice(0, text.indexOf('(') + 1)}
      {marked}
      {text.slice(text.lastIndexOf(')'))}
    </code>
  );
}

function Card({ meaning, argument }: { meaning: Meaning; argument?: number }): JSX.Element {
  const fitting = meaning.signatures.filter(
    (text) => !argument || (parametersOf(text)?.length ?? 0) > argument,
  );
  const signatures = fitting.length > 0 ? fitting : meaning.signatures;
  return (
    <div class="meaning">
      {signatures.slice(0, MOST_SIGNATURES).map((text) => (
        <Signature key={text} text={text} argument={argument} />
      ))}
      {signatures.length > MOST_SIGNATURES && <small>and {signatures.length - MOST_SIGNATURES} more</small>}
      {meaning.help && (
        <p>
          <Prose text={meaning.help} />
        </p>
      )}
    </div>
  );
}

async function complete(
  lookUp: LookUp,
  context: CompletionContext,
  isWgsl: boolean,
): Promise<CompletionResult | null> {
  const from = context.matchBefore(/\w*/)?.from ?? context.pos;
  const before = context.state.sliceDoc(Math.max(0, from - 40), context.pos);
  const isNumber = /(?<!\w)\d[\w.]*$/.test(before);
  const isDue = context.explicit || from < context.pos || OPENS_LIST.test(before);
  if (!isDue || isNumber || isInComment(context.state, context.pos)) return null;
  if (isDeclaring(context.state.sliceDoc(Math.max(0, from - REACH), from), isWgsl)) return null;
  const options = (await lookUp(from)).map((meaning) => ({
    label: meaning.name,
    detail: meaning.kind,
    boost: meaning.definition ? 1 : meaning.kind === 'keyword' ? -1 : 0,
    info: meaning.signatures.length > 0 ? () => element(<Card meaning={meaning} />) : undefined,
  }));
  return { from, options, validFor: /^\w*$/ };
}

async function meaningAt(lookUp: LookUp, state: EditorState, position: number) {
  const word = state.wordAt(position);
  if (!word || isInComment(state, word.to)) return undefined;
  const [meaning] = await lookUp(word.from, state.sliceDoc(word.from, word.to));
  return meaning && { from: word.from, to: word.to, meaning };
}

function hover(lookUp: LookUp): Extension {
  return hoverTooltip(async ({ state }, position) => {
    const found = await meaningAt(lookUp, state, position);
    if (!found || found.meaning.signatures.length === 0) return null;
    return {
      pos: found.from,
      end: found.to,
      above: true,
      create: () => ({ dom: element(<Card meaning={found.meaning} />) }),
    };
  });
}

/** `asked` is the time between a typed bracket or comma and the compiler's answer. */
type Signatures = Tooltip | 'asked' | 'closed';

const setSignatures = StateEffect.define<Signatures>();

/** Opens on a typed bracket or comma, follows further typing, and closes when the cursor is moved. */
const signatures = StateField.define<Signatures>({
  create: () => 'closed',
  update(shown, transaction) {
    const set = transaction.effects.find((effect) => effect.is(setSignatures));
    if (set) return set.value as Signatures;
    if (!transaction.docChanged) return transaction.selection ? 'closed' : shown;
    if (typeof shown === 'object') return { ...shown, pos: transaction.changes.mapPos(shown.pos) };
    const { head } = transaction.newSelection.main;
    const isTrigger =
      transaction.isUserEvent('input') && /[(,]/.test(transaction.newDoc.sliceString(head - 1, head));
    return isTrigger ? 'asked' : shown;
  },
  provide: (field) => showTooltip.from(field, (shown) => (typeof shown === 'object' ? shown : null)),
});

async function followCall(
  lookUp: LookUp,
  { view, state, docChanged, focusChanged }: ViewUpdate,
): Promise<void> {
  if (state.field(signatures) === 'closed' || !(docChanged || focusChanged)) return;
  const { head } = state.selection.main;
  const start = Math.max(0, head - REACH);
  const call =
    view.hasFocus && !isInComment(state, head) ? enclosingCall(state.sliceDoc(start, head)) : undefined;
  // Each question costs a compile, so wait for a pause in the typing.
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const [meaning] = call && view.state.doc === state.doc ? await lookUp(start + call.from, call.name) : [];
  if (view.state.doc !== state.doc || view.state.field(signatures) === 'closed') return;
  if (!call || !meaning?.signatures.some(parametersOf)) {
    closeSignatures(view);
    return;
  }
  const create = () => ({ dom: element(<Card meaning={meaning} argument={call.argument} />) });
  view.dispatch({ effects: setSignatures.of({ pos: start + call.from, above: true, create }) });
}

function closeSignatures(view: EditorView): boolean {
  const isOpen = view.state.field(signatures) !== 'closed';
  if (isOpen) view.dispatch({ effects: setSignatures.of('closed') });
  return isOpen;
}

export function assistance(workspace: Workspace): Extension {
  const lookUp: LookUp = (offset, only) => {
    const request = requestOf(workspace.project.peek(), workspace.tab.peek());
    // A failure here costs only a hint. The compile that follows reports it.
    return ask('meanings', request, workspace.editorTab.peek(), offset, only).catch(() => []);
  };
  const goToDefinition = (state: EditorState, position: number) => {
    const [directive] = includesIn(state.doc.lineAt(position).text);
    if (directive) {
      const file = findFile(workspace.project.peek().files ?? [], directive.path, workspace.editorTab.peek());
      if (file) workspace.goTo({ tab: file.name, line: 1, column: 1 });
      return true;
    }
    void meaningAt(lookUp, state, position).then((found) => {
      const place = found?.meaning.definition;
      if (place) workspace.goTo({ tab: place.file, ...place.start });
    });
    return true;
  };
  return [
    completion((context) => complete(lookUp, context, workspace.language.peek() === 'wgsl')),
    hover(lookUp),
    signatures,
    EditorView.updateListener.of((update) => void followCall(lookUp, update)),
    keymap.of([
      { key: 'F12', run: ({ state }) => goToDefinition(state, state.selection.main.head) },
      { key: 'Escape', run: closeSignatures },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) =>
        (event.ctrlKey || event.metaKey) && goToDefinition(view.state, view.posAtCoords(event, false)),
    }),
  ];
}
