// Tells the tuner where the cursor rests, or the pointer with Alt held, since a number there is often changed next.
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Workspace } from '../workspace/workspace';

/** Longer than a cursor takes to pass through, and shorter than a hand takes from the mouse to a key. */
const REST_MS = 180;

export function foresight(workspace: Workspace): Extension {
  let resting: ReturnType<typeof setTimeout> | undefined;
  function restAt(from: number, to: number): void {
    clearTimeout(resting);
    const tab = workspace.editorTab.peek();
    resting = setTimeout(() => {
      if (workspace.compilesAsYouType.peek()) workspace.tuner?.expect(tab, from, to).catch(reportError);
    }, REST_MS);
  }

  return [
    EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      // Typing moves the cursor too, but each new number is not worth a second pipeline.
      if (docChanged) clearTimeout(resting);
      else if (selectionSet) restAt(state.selection.main.from, state.selection.main.to);
    }),
    EditorView.domEventHandlers({
      mousemove(event, view) {
        const position = event.altKey ? view.posAtCoords(event) : null;
        if (position !== null) restAt(position, position);
      },
    }),
  ];
}
