// What the editor and the output panes have in common. Their colours are in styles/code.css.
import { type Extension, type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, drawSelection, EditorView, keymap } from '@codemirror/view';

/** Lights these lines, counted from 1, in place of those lit before. */
export const lightLines = StateEffect.define<number[]>();
const LIT = Decoration.line({ class: 'line-lit' });

const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, changes, newDoc }) {
    const lines = effects.findLast((effect) => effect.is(lightLines))?.value as number[] | undefined;
    if (!lines) return lit.map(changes);
    const ranges = [...new Set(lines)].flatMap((line): Range<Decoration>[] =>
      line >= 1 && line <= newDoc.lines ? [LIT.range(newDoc.line(line).from)] : [],
    );
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function startSearch(view: EditorView): boolean {
  void import('./search').then(({ openSearch }) => openSearch(view));
  return true;
}

export function codeLook(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    drawSelection(),
    litLines,
    keymap.of([{ key: 'Mod-f', run: startSearch }]),
  ];
}

/**
 * Makes CodeMirror style the page through a constructed sheet, as it does a shadow root, because a strict
 * Content-Security-Policy refuses its `<style>` element. It chooses once, by whether the root has a `head`.
 */
export function avoidInlineStyles(): void {
  Object.defineProperty(document, 'head', { value: null, configurable: true });
  new EditorView().destroy();
  Reflect.deleteProperty(document, 'head');
}
