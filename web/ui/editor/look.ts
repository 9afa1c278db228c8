// What the editor and the output panes have in common. Their colours are in styles/code.css.
import { syntaxHighlighting } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { type Extension, type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, drawSelection, EditorView, keymap } from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';

const highlighter = tagHighlighter([
  { tag: tags.comment, class: 'token-comment' },
  { tag: tags.keyword, class: 'token-keyword' },
  { tag: tags.typeName, class: 'token-type' },
  { tag: tags.number, class: 'token-number' },
  { tag: tags.string, class: 'token-string' },
  { tag: tags.meta, class: 'token-meta' },
  { tag: tags.operator, class: 'token-operator' },
  { tag: tags.function(tags.variableName), class: 'token-function' },
  { tag: tags.standard(tags.variableName), class: 'token-input' },
]);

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

export function codeLook(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    syntaxHighlighting(highlighter),
    drawSelection(),
    litLines,
    search({ top: true }),
    keymap.of(searchKeymap),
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
