// The source editor, kept in step with a workspace. Each tab has its own state, and so its own undo history.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { highlightSelectionMatches } from '@codemirror/search';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from '@codemirror/view';
import { computed, effect, type ReadonlySignal, untracked } from '@preact/signals';
import { findPass, setCode } from '../../project/edit';
import type { PassName } from '../../project/model';
import { sourceLinks } from '../linking/source';
import type { Workspace } from '../workspace';
import { assistance } from './assist';
import { marksFor } from './diagnostics';
import { braceIndentation } from './indent';
import { highlighterFor } from './languages';
import { codeLook, lightLines } from './look';
import { numberDragging } from './numbers';

export class SourceEditor {
  readonly #view: EditorView;
  readonly #settings = new Compartment();
  readonly #resting = new Map<PassName, EditorState>();
  #shown?: { tab: PassName; opened: number };
  readonly #stops: (() => void)[];

  /** `extra` comes before the editor's own keys, as Vim's must. */
  constructor(
    parent: HTMLElement,
    private readonly workspace: Workspace,
    extra?: ReadonlySignal<Extension>,
  ) {
    this.#view = new EditorView({ parent });
    const { tab, opened, language } = workspace;
    const code = computed(() => findPass(workspace.project.value, tab.value)?.code ?? '');
    // Each of the later effects reads `tab` and `opened`, so that it runs again on the state that the first puts in.
    const onShown = (work: () => void) =>
      effect(() => {
        this.#show(tab.value, opened.value);
        work();
      });
    this.#stops = [
      onShown(() => this.#adopt(code.value)),
      onShown(() => {
        const settings = [extra?.value ?? [], highlighterFor(language.value)];
        this.#later(() => this.#view.dispatch({ effects: this.#settings.reconfigure(settings) }));
      }),
      onShown(() => this.#markDiagnostics()),
      onShown(() => this.#light()),
      onShown(() => this.#travel()),
    ];
  }

  destroy(): void {
    for (const stop of this.#stops) stop();
    this.#view.destroy();
  }

  /** Signals change while CodeMirror is in the middle of an update, when it takes no other. */
  #later(work: () => void): void {
    const shown = this.#shown;
    queueMicrotask(() => shown === this.#shown && work());
  }

  #show(tab: PassName, opened: number): void {
    if (this.#shown?.tab === tab && this.#shown.opened === opened) return;
    if (this.#shown?.opened === opened) this.#resting.set(this.#shown.tab, this.#view.state);
    else this.#resting.clear();
    this.#shown = { tab, opened };
    const doc = findPass(this.workspace.project.peek(), tab)?.code;
    const kept = this.#resting.get(tab);
    this.#view.setState(
      kept && kept.doc.toString() === doc
        ? kept
        : EditorState.create({ doc, extensions: this.#extensions(tab) }),
    );
    this.#later(() => this.#view.dispatch({ scrollIntoView: true }));
  }

  /** Takes in a change made elsewhere, such as a fix from the list of problems. It can be undone. */
  #adopt(code: string): void {
    const old = this.#view.state.doc.toString();
    if (old === code) return;
    let [from, tail] = [0, 0];
    const shorter = Math.min(old.length, code.length);
    while (from < shorter && old[from] === code[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === code.at(-1 - tail)) tail++;
    untracked(() =>
      this.#view.dispatch({
        changes: { from, to: old.length - tail, insert: code.slice(from, code.length - tail) },
      }),
    );
  }

  #markDiagnostics(): void {
    const [build, tab] = [this.workspace.build.value, this.workspace.tab.value];
    this.#later(() => {
      const { state } = this.#view;
      // After further typing the old marks move with the text, until a compile catches up.
      if (!build || findPass(build.project, tab)?.code !== state.doc.toString()) return;
      this.#view.dispatch(setDiagnostics(state, marksFor(build.diagnostics, tab, state.doc.length)));
    });
  }

  #light(): void {
    const { pointedAt, view, tab } = this.workspace;
    const [first = 1, last = 0] = view.value.highlight ?? [];
    const count = Math.min(last - first + 1, this.#view.state.doc.lines);
    const chosen = this.#view.hasFocus
      ? []
      : Array.from({ length: count }, (_, index) => Math.round(first) + index);
    const pointed = pointedAt.value.filter((place) => place.tab === tab.value).map(({ line }) => line);
    this.#later(() => this.#view.dispatch({ effects: lightLines.of(pointed.length > 0 ? pointed : chosen) }));
  }

  #travel(): void {
    const { destination, tab } = this.workspace;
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

  #onUpdate(tab: PassName, { docChanged, selectionSet, state }: ViewUpdate): void {
    const { workspace } = this;
    if (docChanged) {
      const code = state.doc.toString();
      if (code !== findPass(workspace.project.peek(), tab)?.code)
        workspace.edit((project) => setCode(project, tab, code), 'typed');
    }
    if (docChanged || selectionSet) {
      const { from, to } = state.selection.main;
      const lines: [number, number] = [
        state.doc.lineAt(from).number,
        state.doc.lineAt(Math.max(from, to - 1)).number,
      ];
      const highlight = docChanged ? undefined : lines;
      if (String(highlight) !== String(workspace.view.peek().highlight)) workspace.look({ highlight });
    }
  }

  #extensions(tab: PassName): Extension {
    const compile = () => {
      void this.workspace.compile();
      return true;
    };
    return [
      this.#settings.of([]),
      codeLook('Source'),
      lineNumbers(),
      sourceLinks(this.workspace, tab),
      history(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      bracketMatching(),
      closeBrackets(),
      braceIndentation,
      numberDragging,
      assistance(this.workspace),
      EditorState.allowMultipleSelections.of(true),
      keymap.of([
        { key: 'Alt-Enter', run: compile },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      EditorView.updateListener.of((update) => this.#onUpdate(tab, update)),
    ];
  }
}
