// The editor's extensions for changing a shader. Showing one needs none, so they load on the user's first
// move.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { highlightSelectionMatches } from '@codemirror/search';
import { type Extension, type Text, Transaction } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import { searching } from '../code/search';
import type { Workspace } from '../workspace/workspace';
import { assistance } from './assist';
import { foresight } from './foresight';
import { braceIndentation } from './indent';
import { numberDragging } from './numbers';
import { Tuner } from './tuner';

export { moveChosenCalls } from './chosen';
export { markDiagnostics } from './diagnostics';

export function editing(workspace: Workspace): Extension {
  workspace.tuner ??= new Tuner(workspace);
  return [
    searching,
    history(),
    highlightSelectionMatches(),
    bracketMatching(),
    closeBrackets(),
    braceIndentation,
    numberDragging,
    foresight(workspace),
    assistance(workspace),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
  ];
}

/**
 * Replays the change from `first` to the present text, so that typing from before the history loaded can be
 * undone.
 */
export function recordChangeFrom(first: Text, view: EditorView): void {
  const { state } = view;
  if (state.doc.eq(first)) return;
  const back = state.update({
    changes: { from: 0, to: state.doc.length, insert: first },
    annotations: Transaction.addToHistory.of(false),
  });
  const changes = { from: 0, to: first.length, insert: state.doc };
  view.dispatch([back, back.state.update({ changes, selection: state.selection })]);
}
