// The debugger in an editor: breakpoints, the line that runs next, and values at the ends of lines.
import { type Extension, Prec, RangeSet, StateEffect, StateField } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  keymap,
  type ViewUpdate,
} from '@codemirror/view';
import type { Breakpoint } from '../../project/model';
import type { LineMarks } from '../workspace/inspection';
import type { Workspace } from '../workspace/workspace';

export const showBreakpoints = StateEffect.define<Breakpoint[]>();
export const showStop = StateEffect.define<LineMarks | undefined>();

class Dot extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

const dots = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(old, { effects, changes, newDoc }) {
    const breakpoints: Breakpoint[] | undefined = effects.find((effect) => effect.is(showBreakpoints))?.value;
    const dot = ({ line, condition }: Breakpoint) =>
      new Dot(condition ? 'breakpoint conditional' : 'breakpoint').range(newDoc.line(line).from);
    return breakpoints
      ? RangeSet.of(breakpoints.filter(({ line }) => line <= newDoc.lines).map(dot), true)
      : old.map(changes);
  },
});

export const stopMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes, newDoc }) {
    const effect = effects.find((effect) => effect.is(showStop));
    const stop: LineMarks | undefined = effect?.value;
    if (!stop) return effect ? Decoration.none : old.map(changes);
    const marks = [...stop.values].map(([line, text]) => ({
      line,
      spec: { attributes: { 'data-values': text } },
    }));
    const ranges = [...marks, { line: stop.line, spec: { class: 'line-next' } }]
      .filter(({ line }) => line >= 1 && line <= newDoc.lines)
      .map(({ line, spec }) => Decoration.line(spec).range(newDoc.line(line).from));
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function debuggerMarks(toggle: (line: number) => void): Extension {
  const toggleAt = ({ state }: EditorView, position: number) => {
    toggle(state.doc.lineAt(position).number);
    return true;
  };
  const dotGutter = gutter({
    class: 'breakpoint-gutter',
    renderEmptyElements: true,
    markers: ({ state }) => state.field(dots),
    domEventHandlers: { mousedown: (view, { from }) => toggleAt(view, from) },
  });
  const keys = keymap.of([{ key: 'F9', run: (view) => toggleAt(view, view.state.selection.main.head) }]);
  return [dots, stopMarks, Prec.high(dotGutter), keys];
}

export function toggleBreakpoint(workspace: Workspace, tab: string, line: number): void {
  const all = workspace.view.peek().breakpoints ?? [];
  const others = all.filter((other) => other.tab !== tab || other.line !== line);
  workspace.look({ breakpoints: others.length < all.length ? others : [...all, { tab, line }] });
}

/** Keeps each breakpoint on its line through an edit. */
export function moveBreakpoints(
  workspace: Workspace,
  tab: string,
  { startState, state, changes }: ViewUpdate,
): void {
  const moved = (breakpoint: Breakpoint) => {
    if (breakpoint.tab !== tab || breakpoint.line > startState.doc.lines) return breakpoint;
    const start = changes.mapPos(startState.doc.line(breakpoint.line).from, 1);
    return { ...breakpoint, line: state.doc.lineAt(start).number };
  };
  const { breakpoints } = workspace.view.peek();
  if (breakpoints?.length) workspace.look({ breakpoints: breakpoints.map(moved) });
}
