// The colour that a source line shares with all that it became.
import { Decoration } from '@codemirror/view';

/** As many as styles/explorer.css has. Neighbouring lines never share one. */
const TINTS = [0, 1, 2, 3, 4, 5].map((index) => Decoration.line({ class: `tint tint-${index}` }));

export function tintOf(sourceLine: number): Decoration {
  return TINTS[sourceLine % TINTS.length] as Decoration;
}
