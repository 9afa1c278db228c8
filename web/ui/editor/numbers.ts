// Alt and a drag on a number changes it, by one in its last digit for every few pixels.
import { EditorView } from '@codemirror/view';
import { SIGN } from './number-edits';

const PIXELS_PER_STEP = 4;
const LITERAL = new RegExp(String.raw`${SIGN}(?<![\w.])(?:\d+\.?\d*|\.\d+)(?![\d.xX])`, 'g');

function nudged(literal: string, steps: number, canBeNegative: boolean): string {
  const [, fraction] = literal.split('.');
  const digits = fraction === undefined ? 0 : Math.min(10, Math.max(2, fraction.length));
  const value = Number(literal) + steps / 10 ** digits;
  return steps === 0 ? literal : (canBeNegative ? value : Math.max(0, value)).toFixed(digits);
}

function startDrag(view: EditorView, from: number, literal: string, startX: number): void {
  // After a minus, another would make the operator `--`.
  const followsMinus = view.state.sliceDoc(from - 1, from) === '-';
  const end = from + literal.length;
  const isUnsigned = view.state.sliceDoc(end, end + 1).toLowerCase() === 'u';
  const canBeNegative = !followsMinus && !isUnsigned;
  const stop = new AbortController();
  let written = literal;
  const move = ({ clientX }: MouseEvent) => {
    const insert = nudged(literal, Math.round((clientX - startX) / PIXELS_PER_STEP), canBeNegative);
    if (insert !== written)
      view.dispatch({ changes: { from, to: from + written.length, insert }, userEvent: 'input.type' });
    written = insert;
  };
  addEventListener('mousemove', move, { signal: stop.signal });
  addEventListener('mouseup', () => stop.abort(), { signal: stop.signal });
}

export const numberDragging = EditorView.domEventHandlers({
  mousedown(event, view) {
    const position = event.altKey ? view.posAtCoords(event) : null;
    if (position === null) return false;
    const line = view.state.doc.lineAt(position);
    const column = position - line.from;
    const match = [...line.text.matchAll(LITERAL)].find(
      ({ index, 0: text }) => index <= column && column <= index + text.length,
    );
    if (match) startDrag(view, line.from + match.index, match[0], event.clientX);
    return match !== undefined;
  },
});
