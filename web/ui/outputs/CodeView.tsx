// A read-only listing, linked to the source: the lines made from the highlighted source are lit,
// and pointing at a line lights its source. Only the lines in view are rendered.
import { EditorState, type Extension, RangeSetBuilder } from '@codemirror/state';
import { Decoration, EditorView, lineNumbers } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Listing, Source } from '../../compiler/types';
import type { OutputName } from '../../project/model';
import { highlighterFor } from '../editor/languages';
import { codeLook, lightLines } from '../editor/look';
import { OUTPUT_LABELS } from '../labels';
import type { Place, Workspace } from '../workspace';

const DIFF_LINES: Record<string, Decoration> = {
  '+': Decoration.line({ class: 'line-added' }),
  '-': Decoration.line({ class: 'line-removed' }),
  '⋯': Decoration.line({ class: 'line-folded' }),
};

const diffColors = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const builder = new RangeSetBuilder<Decoration>();
  let at = 0;
  for (const line of doc.iterLines()) {
    const decoration = DIFF_LINES[line.charAt(0)];
    if (decoration) builder.add(at, at, decoration);
    at += line.length + 1;
  }
  return builder.finish();
});

export interface Shown extends Listing {
  language: OutputName;
  isDiff?: boolean;
  /** What the links' source numbers refer to. */
  sources: Source[];
}

function extensionsFor({ language, isDiff }: Shown): Extension {
  const look = [codeLook(`${OUTPUT_LABELS[language]} output`), highlighterFor(language)];
  return [
    look,
    EditorState.readOnly.of(true),
    EditorView.editable.of(false),
    isDiff ? diffColors : lineNumbers(),
  ];
}

/** The IR opens at its first function, past the declarations. */
function startOfInterest({ language, isDiff, text }: Shown): number {
  return language === 'ir' && !isDiff ? Math.max(0, text.search(/^fn /m)) : 0;
}

function placesByLine({ links, sources }: Shown): Map<number, Place[]> {
  const place = ({ source, line }: { source: number; line: number }) => ({
    tab: sources[source]?.name ?? '',
    line,
  });
  return new Map(links.map(({ line, origins }) => [line, origins.map(place)]));
}

export function CodeView({ workspace, shown }: { workspace: Workspace; shown: Shown }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const places = useMemo(() => placesByLine(shown), [shown]);
  const before = useRef<Shown | undefined>(undefined);

  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    // A whole listing that replaces another stays at the same line, so that the two can be compared.
    const topLine = view.state.doc.lineAt(view.lineBlockAtHeight(view.scrollDOM.scrollTop).from).number;
    const staysPut = before.current && !before.current.isDiff && !shown.isDiff;
    view.setState(EditorState.create({ doc: shown.text, extensions: extensionsFor(shown) }));
    const { doc } = view.state;
    const top = staysPut ? doc.line(Math.min(topLine, doc.lines)).from : startOfInterest(shown);
    view.dispatch({ effects: EditorView.scrollIntoView(top, { y: 'start', yMargin: top ? 0 : 20 }) });
    before.current = shown;
  }, [shown]);

  const [first = 1, last = 0] = workspace.view.value.highlight ?? [];
  const tab = workspace.tab.value;
  useLayoutEffect(() => {
    const isChosen = (place: Place) => place.tab === tab && place.line >= first && place.line <= last;
    const lines = [...places].filter(([, origins]) => origins.some(isChosen)).map(([line]) => line);
    const view = editor.current;
    const top = lines[0] && view?.state.doc.line(Math.min(lines[0], view.state.doc.lines)).from;
    const scroll = top === undefined ? [] : [EditorView.scrollIntoView(top, { y: 'nearest', yMargin: 48 })];
    view?.dispatch({ effects: [lightLines.of(lines), ...scroll] });
  }, [places, tab, first, last]);

  const placesAt = (event: MouseEvent) => {
    const view = editor.current;
    const position = view?.posAtCoords(event) ?? undefined;
    return view && position !== undefined ? places.get(view.state.doc.lineAt(position).number) : undefined;
  };
  const point = (found: Place[] = []) => {
    if (found.length > 0 || workspace.pointedAt.value.length > 0) workspace.pointedAt.value = found;
  };
  const reveal = (event: MouseEvent) => {
    const place = placesAt(event)?.find((origin) => origin.tab === tab);
    if (place) workspace.goTo(place);
  };
  return (
    <div
      class="code"
      ref={parent}
      onPointerMove={(event) => point(placesAt(event))}
      onPointerLeave={() => point()}
      onPointerUp={reveal}
    />
  );
}
