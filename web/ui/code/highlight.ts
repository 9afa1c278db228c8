// Colours the text that is in view. Only a block comment reaches past its line, so no parse is needed.
import { EditorState, type Extension, Facet, RangeSetBuilder, type Text } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import { type Syntax, syntaxOf } from './languages';

interface Span {
  from: number;
  to: number;
}

/** A longer line is data, with more tokens than can be laid out at each key. Only its start is coloured. */
const LONG_LINE = 800;
const COLOURED_START = 200;

const syntaxFacet = Facet.define<Syntax, Syntax>({ combine: ([syntax]) => syntax ?? syntaxOf(undefined) });
const found = new WeakMap<Text, { syntax: Syntax; comments: Span[] }>();

function findComments(doc: Text, syntax: Syntax, from: number, to: number): Span[] {
  return [...doc.sliceString(from, to).matchAll(syntax.comments)]
    .filter(([text]) => !text.startsWith('"'))
    .map(({ index, 0: text }) => ({ from: from + index, to: from + index + text.length }));
}

/** The comments that reach into a span, and perhaps others. */
function commentsNear(state: EditorState, { from, to }: Span): Span[] {
  const { doc } = state;
  const syntax = state.facet(syntaxFacet);
  if (!syntax.hasBlockComments) return findComments(doc, syntax, doc.lineAt(from).from, doc.lineAt(to).to);
  const known = found.get(doc);
  if (known?.syntax === syntax) return known.comments;
  const comments = findComments(doc, syntax, 0, doc.length);
  found.set(doc, { syntax, comments });
  return comments;
}

/** Whether the character before the position is inside a comment. */
export function isInComment(state: EditorState, position: number): boolean {
  const comments = commentsNear(state, { from: position, to: position });
  return comments.some(({ from, to }) => from < position && position <= to);
}

function* codeTokens(state: EditorState, { from, to }: Span): Generator<Span & { kind: string }> {
  const { rules } = state.facet(syntaxFacet);
  let start = from;
  for (const line of state.sliceDoc(from, to).split('\n')) {
    const whole = state.doc.lineAt(start);
    const reach = whole.length > LONG_LINE ? whole.from + COLOURED_START - start : line.length;
    for (let at = 0; at < Math.min(reach, line.length); ) {
      const rule =
        line[at] === ' '
          ? undefined
          : rules.find(([pattern]) => {
              pattern.lastIndex = at;
              return pattern.test(line);
            });
      const end = rule?.[0].lastIndex ?? at + 1;
      if (rule && rule[1] !== 'name') yield { from: start + at, to: start + end, kind: rule[1] };
      at = end;
    }
    start += line.length + 1;
  }
}

export function* tokensIn(state: EditorState, { from, to }: Span): Generator<Span & { kind: string }> {
  let at = from;
  for (const comment of commentsNear(state, { from, to })) {
    if (comment.to <= from || comment.from >= to) continue;
    const start = Math.max(from, comment.from);
    yield* codeTokens(state, { from: at, to: start });
    at = Math.min(to, comment.to);
    yield { from: start, to: at, kind: 'comment' };
  }
  yield* codeTokens(state, { from: at, to });
}

function marksIn({ state, visibleRanges }: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (const range of visibleRanges) {
    for (const { from, to, kind } of tokensIn(state, range))
      marks.add(from, to, Decoration.mark({ class: `token-${kind}` }));
  }
  return marks.finish();
}

const colours = ViewPlugin.define(
  (view) => ({
    marks: marksIn(view),
    update({ docChanged, viewportChanged, startState, state }: ViewUpdate) {
      if (docChanged || viewportChanged || startState.facet(syntaxFacet) !== state.facet(syntaxFacet))
        this.marks = marksIn(view);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export function highlighting(syntax: Syntax): Extension {
  return [
    syntaxFacet.of(syntax),
    EditorState.languageData.of(() => [{ commentTokens: { line: syntax.lineComment } }]),
    colours,
  ];
}
