// A read-only listing, linked to the source: each line has its source line's tint, those made from the
// source in hand are lit, and pointing at one lights its source. Only the lines in view are rendered.
import {
  Compartment,
  EditorState,
  type Extension,
  RangeSetBuilder,
  type StateEffect,
} from '@codemirror/state';
import { Decoration, EditorView, hoverTooltip, lineNumbers } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Language, Listing, Source, SourceLine } from '../../compiler/types';
import { OUTPUTS, type OutputName } from '../../project/outputs';
import type { LineMarks } from '../workspace/inspection';
import { followed, inEditor, isWithin, placesOf, pointAt, reveal } from '../workspace/places';
import type { Place, Workspace } from '../workspace/workspace';
import { changeBetween } from './change';
import { highlighting } from './highlight';
import { forListings, syntaxOf } from './languages';
import { codeLook, lightLines } from './look';
import { showStop, stopMarks } from './marks';
import { tintOf } from './tints';

const DIFF_LINES: Record<string, Decoration> = {
  '+': Decoration.line({ class: 'line-added' }),
  '-': Decoration.line({ class: 'line-removed' }),
  '⋯': Decoration.line({ class: 'line-folded' }),
};

export interface Shown extends Listing {
  language: OutputName;
  /** The colouring, where `language` does not settle it. */
  syntax?: Language;
  isDiff?: boolean;
  /** What the links' source numbers refer to. */
  sources: Source[];
}

/** For each line of a listing, the origins of its chief link. */
type Origins = Map<number, SourceLine[]>;

function lineColors({ isDiff }: Shown, origins: Origins): Extension {
  return EditorView.decorations.of(({ state: { doc }, viewport }) => {
    const builder = new RangeSetBuilder<Decoration>();
    for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
      const { from, text } = doc.line(number);
      const [change, origin] = [isDiff && DIFF_LINES[text.charAt(0)], origins.get(number)?.[0]];
      if (change) builder.add(from, from, change);
      if (origin) builder.add(from, from, tintOf(origin.line));
    }
    return builder.finish();
  });
}

const colors = new Compartment();

/** Where each kind of listing was scrolled to when its tab was left. That holds while its text is the same. */
const leftAt = new Map<OutputName, { text: string; scroll: StateEffect<unknown> }>();

/** `latest` gives the listing that has taken the place of `shown` by then. */
function extensionsFor(
  shown: Shown,
  origins: Origins,
  isSide: boolean,
  latest: () => Shown | undefined,
): Extension {
  const { language, isDiff } = shown;
  const meanings =
    (language === 'ir' || language === 'spirv') &&
    hoverTooltip(async (view, at) =>
      (await import('./meanings')).explain(view, at, language, latest()?.definitions ?? []),
    );
  return [
    codeLook(`${OUTPUTS[language].label} output`),
    highlighting(forListings(syntaxOf(shown.syntax ?? language))),
    EditorState.readOnly.of(true),
    EditorView.editable.of(false),
    isDiff ? EditorView.editorAttributes.of({ class: 'diff' }) : lineNumbers(),
    isDiff && !isSide ? EditorView.lineWrapping : [],
    colors.of(lineColors(shown, origins)),
    stopMarks,
    meanings || [],
  ];
}

/** The IR opens at its first function, past the declarations. */
function firstLineOfInterest({ language, functions }: Shown): number {
  return (language === 'ir' && functions?.[0]?.first) || 1;
}

function startOf({ doc }: EditorState, line: number): number {
  return doc.line(Math.min(line, doc.lines)).from;
}

function isInView(view: EditorView, line: number): boolean {
  const below = view.lineBlockAt(startOf(view.state, line)).top - view.scrollDOM.scrollTop;
  return below >= 0 && below < view.scrollDOM.clientHeight - 32;
}

function scrollTo(view: EditorView, line: number, y: 'start' | 'nearest'): void {
  view.dispatch({ effects: EditorView.scrollIntoView(startOf(view.state, line), { y, yMargin: 60 }) });
}

interface CallChainProps {
  workspace: Workspace;
  places: Place[];
  sources: Source[];
}

/** Shows the source line behind a line of output, and then each call that it was inlined through. */
function CallChain({ workspace, places, sources }: CallChainProps): JSX.Element {
  const textOf = ({ tab, line }: Place) =>
    sources.find(({ name }) => name === tab)?.text.split('\n')[line - 1];
  return (
    <ol class="call-chain" aria-label="Chain of calls">
      {places.map((place, index) => (
        <li key={index}>
          <span>
            {index > 0 && '↳ called on '}
            {sources.length > 1 && `${place.tab} `}line {(inEditor(workspace, place) ?? place).line}
          </span>{' '}
          <code>{textOf(place)?.trim()}</code>
        </li>
      ))}
    </ol>
  );
}

interface CodeViewProps {
  workspace: Workspace;
  shown: Shown;
  /** Where the debugger is in this listing. */
  stop?: LineMarks;
  /** One side of a diff does not wrap, so that its lines stay level with the other's. */
  isSide?: boolean;
  /** Hears of a click on a line. */
  onPick?(line: number): void;
}

export function CodeView({ workspace, shown, stop, isSide = false, onPick }: CodeViewProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const before = useRef<Shown | undefined>(undefined);
  const followedIn = useRef<Shown | undefined>(undefined);
  const [pointed, setPointed] = useState<Place[] | undefined>(undefined);
  const origins: Origins = useMemo(
    () => new Map(shown.links.toReversed().map((link) => [link.line, link.origins])),
    [shown],
  );

  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined });
    editor.current = view;
    return () => {
      const last = before.current;
      if (last) leftAt.set(last.language, { text: last.text, scroll: view.scrollSnapshot() });
      view.destroy();
      pointAt(workspace);
    };
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const old = before.current;
    const topLine =
      old && view.state.doc.lineAt(view.lineBlockAtHeight(view.scrollDOM.scrollTop).from).number;
    // Changing the text, and not the whole state, spares the lines in view and keeps a search open.
    if (old?.language !== shown.language || old.isDiff !== shown.isDiff) {
      const extensions = extensionsFor(shown, origins, isSide, () => before.current);
      view.setState(EditorState.create({ doc: shown.text, extensions }));
    }
    const changed = view.state.update({
      changes: changeBetween(view.state.doc.toString(), shown.text),
      effects: colors.reconfigure(lineColors(shown, origins)),
    });
    // A whole listing that replaces another stays at the same line, so that the two can be compared.
    const staysPut = topLine && !old.isDiff && !shown.isDiff;
    const top = startOf(changed.state, staysPut ? topLine : firstLineOfInterest(shown));
    const left = old ? undefined : leftAt.get(shown.language);
    const scroll =
      left?.text === shown.text
        ? left.scroll
        : EditorView.scrollIntoView(top, { y: 'start', yMargin: top ? 0 : 20 });
    // Sent together, they draw the lines once, and only at the place that is scrolled to.
    view.dispatch([changed, changed.state.update({ effects: scroll })]);
    before.current = shown;
  }, [shown]);

  const wanted = followed(workspace);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const isWanted = ({ source, line }: SourceLine) =>
      isWithin({ tab: shown.sources[source]?.name ?? '', line }, wanted);
    const links = shown.links.filter((link) => link.origins.some(isWanted));
    const lines = [...new Set(links.map(({ line }) => line))].sort((a, b) => a - b);
    view.dispatch({ effects: lightLines.of(lines) });
    const isNew = followedIn.current !== shown;
    followedIn.current = shown;
    if (lines[0] && !stop && (isNew || !lines.some((line) => isInView(view, line))))
      scrollTo(view, lines[0], 'start');
  }, [shown, ...wanted]);

  useLayoutEffect(() => {
    if (!editor.current || !stop) return;
    editor.current.dispatch({ effects: showStop.of(stop) });
    scrollTo(editor.current, stop.line, 'nearest');
  }, [shown, stop]);

  /** 0 stands for no line. */
  const lineAt = (event: MouseEvent): number => {
    const view = editor.current;
    const position = view?.posAtCoords(event) ?? undefined;
    return view && position !== undefined ? view.state.doc.lineAt(position).number : 0;
  };
  /** The places of each link of the line under the pointer. */
  const chainsAt = (event: MouseEvent): Place[][] => {
    const line = lineAt(event);
    return shown.links
      .filter((link) => link.line === line)
      .map((link) => placesOf(link.origins, shown.sources));
  };
  const point = (chains: Place[][] = []) => {
    setPointed(chains[0]);
    pointAt(workspace, chains.flat());
  };
  return (
    <div class="linked">
      <div
        class="code"
        ref={parent}
        onPointerMove={(event) => point(chainsAt(event))}
        onPointerLeave={() => point()}
        onPointerUp={(event) => {
          reveal(workspace, chainsAt(event)[0]);
          onPick?.(lineAt(event) || 1);
        }}
      />
      {pointed && pointed.length > 1 && (
        <CallChain workspace={workspace} places={pointed} sources={shown.sources} />
      )}
    </div>
  );
}
