// Ties the source editor to the output panes and to the debugger.

import type { Extension, StateEffect } from '@codemirror/state';
import { type EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { computed, effect } from '@preact/signals';
import { ask } from '../../compiler/shared';
import { debuggerMarks, moveBreakpoints, showBreakpoints, showStop, toggleBreakpoint } from '../code/marks';
import type { LineMarks } from '../workspace/inspection';
import { inEditor, sourcesOf } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { costGutter, showCosts } from './costs';

/** The costs wait for a pause in the typing. */
const COSTS_DELAY_MS = 150;

/** The debugger runs the text that was compiled, whose lines may have moved since. */
function stopInEditor(workspace: Workspace, stop: LineMarks): LineMarks {
  // No mark is drawn for line 0.
  const lineNow = (line: number) => inEditor(workspace, { tab: stop.tab, line })?.line ?? 0;
  const values = new Map([...stop.values].map(([line, text]) => [lineNow(line), text]));
  return { ...stop, line: lineNow(stop.line), values };
}

class SourceLinks {
  readonly #stops: (() => void)[];
  #isGone = false;

  constructor(
    private readonly view: EditorView,
    private readonly workspace: Workspace,
    private readonly tab: string,
  ) {
    const { inspection } = workspace;
    const breakpoints = computed(() => workspace.view.value.breakpoints);
    const isTinted = computed(
      () => inspection.output.value !== undefined && inspection.output.value !== 'debug',
    );
    this.#stops = [
      effect(() => this.#loadCosts(isTinted.value)),
      effect(() => {
        const own = breakpoints.value?.filter((breakpoint) => breakpoint.tab === tab) ?? [];
        this.#send(showBreakpoints.of(own));
      }),
      effect(() => {
        const values = inspection.marks.value?.get(tab);
        const stop = inspection.stop.value ?? (values && { tab, line: 0, values });
        this.#send(showStop.of(stop?.tab === tab ? stopInEditor(workspace, stop) : undefined));
      }),
    ];
  }

  /** A signal may change during a CodeMirror update, and updates cannot nest, so the effects are sent later. */
  #send(effects: StateEffect<unknown>): void {
    queueMicrotask(() => this.#isGone || this.view.dispatch({ effects }));
  }

  #loadCosts(isTinted: boolean): () => void {
    const request = this.workspace.compiled.value?.request;
    const timer = setTimeout(async () => {
      const source = request && sourcesOf(request).findIndex(({ name }) => name === this.tab);
      // A failure is ignored here, because the compile reports it.
      const all = (request && (await ask('costs', request).catch(() => undefined))) ?? [];
      if (this.workspace.compiled.peek()?.request !== request) return;
      const costs = all.flatMap((cost) => {
        const now =
          cost.place.source === source && inEditor(this.workspace, { ...cost.place, tab: this.tab });
        return now ? { ...cost, line: now.line } : [];
      });
      this.#send(showCosts.of({ costs, isTinted }));
    }, COSTS_DELAY_MS);
    return () => clearTimeout(timer);
  }

  update(update: ViewUpdate): void {
    if (update.docChanged) moveBreakpoints(this.workspace, this.tab, update);
    if (!update.docChanged && !update.selectionSet) return;
    // The outputs follow the selection, and not the hovered line, until the pointer moves again.
    this.hover(undefined);
    const { from, to, empty } = update.state.selection.main;
    this.workspace.inspection.selection.value = empty ? undefined : { tab: this.tab, from, to };
  }

  hover(line: number | undefined): void {
    const { hovered } = this.workspace.inspection;
    if (hovered.value?.line !== line) hovered.value = line ? { tab: this.tab, line } : undefined;
  }

  destroy(): void {
    this.#isGone = true;
    for (const stop of this.#stops) stop();
  }
}

export function sourceLinks(workspace: Workspace, tab: string): Extension {
  const plugin = ViewPlugin.define((view) => new SourceLinks(view, workspace, tab), {
    eventObservers: {
      pointermove({ clientY, buttons }, view) {
        if (buttons) return;
        const { from, bottom } = view.lineBlockAtHeight(clientY - view.documentTop);
        this.hover(clientY - view.documentTop <= bottom ? view.state.doc.lineAt(from).number : undefined);
      },
      pointerleave() {
        this.hover(undefined);
      },
    },
  });
  return [plugin, costGutter, debuggerMarks((line) => toggleBreakpoint(workspace, tab, line))];
}
