// The source editor, kept in step with a workspace. Each tab has its own state, and so its own undo history
// and scroll position.
import { Compartment, EditorState, type Extension, type StateEffect, type Text } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from '@codemirror/view';
import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import { codeIn, setCode } from '../../project/edit';
import { changeBetween } from '../code/change';
import { highlighting } from '../code/highlight';
import { syntaxOf } from '../code/languages';
import { codeLook, lightLines } from '../code/look';
import { reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { sourceLinks } from './links';

/** These events show that a user is present, so the editing tools can load before the first edit. */
const SIGNS_OF_LIFE = ['pointermove', 'pointerdown', 'keydown', 'focusin'];

/** In characters. Less than this is typing. */
const SHORTEST_SHADER = 20;

const tools = signal<typeof import('./tools') | undefined>(undefined);

async function loadTools(): Promise<void> {
  tools.value = await import('./tools');
}

/** Whether one edit brought most of the text, as pasting over a shader does. */
function bringsNewText({ transactions, changes, state }: ViewUpdate): boolean {
  let inserted = 0;
  changes.iterChangedRanges((_from, _to, start, end) => {
    inserted += end - start;
  });
  const isInput = transactions.some((transaction) => transaction.isUserEvent('input'));
  return isInput && inserted > Math.max(SHORTEST_SHADER, state.doc.length / 2);
}

interface RestingTab {
  state: EditorState;
  scroll: StateEffect<unknown>;
}

export class SourceEditor {
  readonly #view: EditorView;
  readonly #settings = new Compartment();
  readonly #resting = new Map<string, RestingTab>();
  #shown?: { tab: string; opened: number };
  /** The tab's text when it was shown. It is kept only until the tools, with their undo history, have loaded. */
  #firstText?: Text;
  readonly #stops: (() => void)[];

  /** The keys of `extra` take precedence over the editor's own, as Vim mode needs. */
  constructor(
    parent: HTMLElement,
    private readonly workspace: Workspace,
    extra?: ReadonlySignal<Extension>,
  ) {
    this.#view = new EditorView({ parent });
    const { editorTab: tab, opened, language } = workspace;
    const code = computed(() => codeIn(workspace.project.value, tab.value) ?? '');
    // Every effect first shows the open tab, so it runs again whenever another tab or document is opened.
    const onShown = (work: () => void) =>
      effect(() => {
        this.#show(tab.value, opened.value);
        work();
      });
    const editing = computed(() => tools.value?.editing(workspace) ?? []);
    const listening = new AbortController();
    for (const type of SIGNS_OF_LIFE)
      addEventListener(type, loadTools, { once: true, capture: true, signal: listening.signal });
    this.#stops = [
      () => listening.abort(),
      onShown(() => this.#adopt(code.value)),
      onShown(() =>
        this.#configure([extra?.value ?? [], highlighting(syntaxOf(language.value)), editing.value]),
      ),
      onShown(() => this.#markDiagnostics()),
      onShown(() => this.#light()),
      onShown(() => this.#travel()),
    ];
  }

  destroy(): void {
    for (const stop of this.#stops) stop();
    this.#view.destroy();
  }

  /** A signal may change during a CodeMirror update, and updates cannot nest, so the work is put off. */
  #later(work: () => void): void {
    const shown = this.#shown;
    queueMicrotask(() => shown === this.#shown && work());
  }

  #show(tab: string, opened: number): void {
    if (this.#shown?.tab === tab && this.#shown.opened === opened) return;
    if (this.#shown?.opened === opened) {
      this.#resting.set(this.#shown.tab, { state: this.#view.state, scroll: this.#view.scrollSnapshot() });
    } else this.#resting.clear();
    this.#shown = { tab, opened };
    const doc = codeIn(this.workspace.project.peek(), tab);
    const resting = this.#resting.get(tab);
    const kept = resting?.state.doc.toString() === doc ? resting : undefined;
    this.#view.setState(kept?.state ?? EditorState.create({ doc, extensions: this.#extensions(tab) }));
    this.#firstText = tools.peek() ? undefined : this.#view.state.doc;
    this.#later(() =>
      this.#view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0, { y: 'end' }) }),
    );
  }

  #configure(settings: Extension): void {
    const loaded = tools.peek();
    this.#later(() => {
      this.#view.dispatch({ effects: this.#settings.reconfigure(settings) });
      if (!loaded || !this.#firstText) return;
      loaded.recordChangeFrom(this.#firstText, this.#view);
      this.#firstText = undefined;
    });
  }

  /** Takes in a change made elsewhere, such as a fix from the list of problems. It can be undone. */
  #adopt(code: string): void {
    const old = this.#view.state.doc.toString();
    if (old !== code) untracked(() => this.#view.dispatch({ changes: changeBetween(old, code) }));
  }

  #markDiagnostics(): void {
    const [build, tab, loaded] = [this.workspace.build.value, this.workspace.editorTab.value, tools.value];
    if (!loaded && build?.diagnostics.length) void loadTools();
    this.#later(() => {
      // After further typing the old marks move with the text, until a compile catches up.
      if (!build || codeIn(build.project, tab) !== this.#view.state.doc.toString()) return;
      loaded?.markDiagnostics(this.#view, build.diagnostics, tab);
    });
  }

  #light(): void {
    const { pointedAt, view, editorTab: tab } = this.workspace;
    const [first = 1, last = 0] = view.value.highlight ?? [];
    const count = Math.min(last - first + 1, this.#view.state.doc.lines);
    const chosen = this.#view.hasFocus
      ? []
      : Array.from({ length: count }, (_, index) => Math.round(first) + index);
    const pointed = pointedAt.value.filter((place) => place.tab === tab.value).map(({ line }) => line);
    this.#later(() => this.#view.dispatch({ effects: lightLines.of(pointed.length > 0 ? pointed : chosen) }));
  }

  #travel(): void {
    const { destination, editorTab: tab } = this.workspace;
    const to = destination.value;
    if (to?.tab !== tab.value) return;
    this.#later(() => {
      const { doc } = this.#view.state;
      const line = doc.line(Math.max(1, Math.min(to.line, doc.lines)));
      const anchor = Math.min(line.to, line.from + (to.column ?? 1) - 1);
      destination.value = undefined;
      if (to.column === undefined) {
        this.#view.dispatch({ effects: EditorView.scrollIntoView(anchor, { y: 'nearest', yMargin: 60 }) });
        return;
      }
      this.#view.focus();
      this.#view.dispatch({
        selection: { anchor },
        effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
      });
    });
  }

  #onUpdate(tab: string, update: ViewUpdate): void {
    const { docChanged, selectionSet, state } = update;
    const { workspace } = this;
    // An edit is saved with the view, so this comes first.
    if (docChanged || selectionSet) {
      const { from, to } = state.selection.main;
      const lines: [number, number] = [
        state.doc.lineAt(from).number,
        state.doc.lineAt(Math.max(from, to - 1)).number,
      ];
      const highlight = docChanged ? undefined : lines;
      if (String(highlight) !== String(workspace.view.peek().highlight)) workspace.look({ highlight });
    }
    if (docChanged) {
      const code = state.doc.toString();
      const before = workspace.project.peek();
      const typed = code === codeIn(before, tab) ? before : setCode(before, tab, code);
      const after = tools.peek()?.moveChosenCalls(typed, tab, update) ?? typed;
      if (after !== before) workspace.edit(() => after, 'typed');
      const { language, stage, host, legacy } = workspace.project.peek();
      if (tab === 'Image' && (language || stage || host || legacy) && bringsNewText(update)) {
        import('./pasted')
          .then(({ reconsiderLanguage }) => reconsiderLanguage(workspace))
          .catch(reportFailure);
      }
    }
  }

  #extensions(tab: string): Extension {
    const compile = () => {
      void this.workspace.compile();
      return true;
    };
    // Until the tools load, Select All would be the browser's, which selects only the lines in view.
    const selectAll = (view: EditorView) => {
      view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
      return true;
    };
    return [
      this.#settings.of([]),
      codeLook('Source'),
      lineNumbers(),
      sourceLinks(this.workspace, tab),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      EditorState.allowMultipleSelections.of(true),
      keymap.of([
        { key: 'Alt-Enter', run: compile },
        { key: 'Mod-a', run: selectAll },
      ]),
      EditorView.updateListener.of((update) => this.#onUpdate(tab, update)),
    ];
  }
}
