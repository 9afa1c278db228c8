// The compiler's diagnostics as marks in the editor, each with its explanation and its fix.
import { type Diagnostic as Mark, setDiagnostics } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import { render } from 'preact';
import type { Diagnostic, Fix } from '../../compiler/types';
import { Explanation, fixLabel } from '../widgets/Explanation';

/** `drift` is how far edits have moved the diagnostic since the compile. */
function applyFix(view: EditorView, { location, replacement }: Fix, drift: number): void {
  view.dispatch({
    changes: { from: location.start.offset + drift, to: location.end.offset + drift, insert: replacement },
  });
  view.focus();
}

function marksFor(diagnostics: Diagnostic[], file: string, length: number): Mark[] {
  return diagnostics.flatMap((diagnostic): Mark[] => {
    const { location, severity, message, fix } = diagnostic;
    if (location?.file !== file) return [];
    const [from, to] = [Math.min(location.start.offset, length), Math.min(location.end.offset, length)];
    const renderMessage = () => {
      const element = document.createElement('div');
      render(<Explanation diagnostic={diagnostic} />, element);
      return element;
    };
    const actions =
      fix?.location.file === file
        ? [{ name: fixLabel(fix), apply: (view: EditorView, now: number) => applyFix(view, fix, now - from) }]
        : [];
    return [{ from, to, severity, message, renderMessage, actions }];
  });
}

/** Marks the diagnostics that are in the tab named `file`. */
export function markDiagnostics(view: EditorView, diagnostics: Diagnostic[], file: string): void {
  view.dispatch(setDiagnostics(view.state, marksFor(diagnostics, file, view.state.doc.length)));
}
