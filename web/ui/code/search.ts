// Search, which a listing gets when it is first asked for.
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { StateEffect } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';

export const searching = [search({ top: true }), keymap.of(searchKeymap)];

export function openSearch(view: EditorView): void {
  view.dispatch({ effects: StateEffect.appendConfig.of(searching) });
  openSearchPanel(view);
}
