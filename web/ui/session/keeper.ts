// Keeps the open project in the library, and knows how safe it is.
import { effect, signal } from '@preact/signals';
import { Autosave } from '../../project/autosave';
import { type Claim, claimOn, type Entry, Library } from '../../project/library';
import type { Document } from '../../project/model';
import type { Removal } from '../../project/removals';
import { dismiss, type Notice, notify, reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { forgetJournal, journalKeys, writeJournal } from './journal';

/** `unchanged` is an example or a link as it came, which is not in the library. */
export type SaveState = 'unchanged' | 'saving' | 'saved' | 'failed' | 'trashed' | 'erased';

/** A document, and where it is or will be kept. */
export interface Kept {
  document: Document;
  autosave: Autosave;
  state: SaveState;
}

/** How long a project must rest before its thumbnail is taken. */
const THUMBNAIL_DELAY_MS = 1000;

function stateOf(entry: Entry | undefined): SaveState {
  if (!entry) return 'erased';
  return entry.trashedAt ? 'trashed' : 'saved';
}

export class Keeper {
  readonly library = new Library();
  readonly state = signal<SaveState>('unchanged');
  /** Counts the changes that any tab makes to the library. */
  readonly changes = signal(0);
  /** That of the open project. */
  autosave = this.newAutosave(claimOn());
  /** Those that may have something unsaved. A project's last write can outlast its time on the screen. */
  readonly #busy = new Set<Autosave>();
  readonly #tabs = new BroadcastChannel('shaderscope.library');
  #isThumbnailDue = false;
  #warning?: Notice;

  /**
   * `onMoved` hears that the open project has a new id. `reopen` shows a project again whose last write failed
   * after it was left.
   */
  constructor(
    private readonly workspace: Workspace,
    private readonly events: { onMoved(): void; reopen(kept: Kept): void },
  ) {
    this.#tabs.onmessage = () => this.#refresh();
    addEventListener('beforeunload', (event) => {
      if (!this.#writeJournals() || this.state.value === 'failed') event.preventDefault();
    });
    // Phones send only this one.
    addEventListener('pagehide', () => this.#writeJournals());
    effect(() => {
      if (this.state.value !== 'failed' && this.#warning) dismiss(this.#warning);
    });
    effect(() => {
      if (this.state.value !== 'saved' || !workspace.running.value) return undefined;
      this.#isThumbnailDue = true;
      if (workspace.progress.value !== 'settled') return undefined;
      const timer = setTimeout(() => this.takeThumbnail(), THUMBNAIL_DELAY_MS);
      return () => clearTimeout(timer);
    });
  }

  newAutosave(claim: Claim): Autosave {
    const autosave: Autosave = new Autosave(
      this.library,
      {
        onSaved: (isCopy) => this.#onSaved(autosave, isCopy),
        onFailure: (error) => this.#onFailure(autosave, error),
      },
      claim,
    );
    return autosave;
  }

  /** Saves what pages left unsaved as they closed. Gives the project `wanted`, if it was among them. */
  async recover(wanted: string | undefined): Promise<Kept | undefined> {
    let found: Kept | undefined;
    for (const key of journalKeys()) {
      const { readJournal } = await import('./recovery');
      const journal = await readJournal(this.library, key).catch(reportFailure);
      if (!journal) continue;
      const autosave = this.newAutosave(journal.claim);
      autosave.savedMedia = journal.savedMedia;
      if (journal.claim.id === wanted) this.autosave = autosave;
      this.#busy.add(autosave);
      await autosave.save(journal.change);
      if (journal.claim.id !== wanted) continue;
      if (autosave.unsaved) found = { document: journal.change.document, autosave, state: 'failed' };
      else found = await this.load(autosave.claim.id);
    }
    return found;
  }

  async load(id: string): Promise<Kept | undefined> {
    await this.flush();
    const found = await this.library.load(id);
    if (!found) return undefined;
    const autosave = this.newAutosave(claimOn(found.entry));
    autosave.savedMedia = found.document.project.media;
    return { document: found.document, autosave, state: stateOf(found.entry) };
  }

  /** Call this while the project that is being left is still in the preview. */
  turnTo({ autosave, state }: Kept): void {
    void this.takeThumbnail();
    this.#isThumbnailDue = false;
    this.autosave = autosave;
    this.state.value = state;
  }

  save(removals: Removal[] = []): Promise<void> {
    const { project, view } = this.workspace;
    if (this.state.peek() !== 'failed') this.state.value = 'saving';
    this.#busy.add(this.autosave);
    return this.autosave.save({ document: { project: project.peek(), view: view.peek() }, removals });
  }

  /** Waits for the writes that are under way, and tries those that failed again. */
  async flush(): Promise<void> {
    await Promise.all([...this.#busy].map((autosave) => autosave.flush()));
  }

  /** Gives up on saving the open project. */
  abandon(): void {
    this.#busy.delete(this.autosave);
    forgetJournal(this.autosave.claim);
  }

  /** Call this after changing the library. */
  announce(): void {
    this.#tabs.postMessage(null);
    this.#refresh();
  }

  async takeThumbnail(): Promise<void> {
    const { player, running } = this.workspace;
    const { autosave } = this;
    if (!this.#isThumbnailDue || player.status.shown !== running.peek()?.scene) return;
    this.#isThumbnailDue = false;
    try {
      const [image, { saveThumbnail }] = await Promise.all([player.readImage(), import('./thumbnail')]);
      if (image) await saveThumbnail(this.library, autosave.claim.id, image);
      this.announce();
    } catch {
      // The old thumbnail stays. The preview reports a lost device, and saving reports a full store.
    }
  }

  #refresh(): void {
    this.changes.value++;
    const { autosave } = this;
    if (this.state.peek() === 'unchanged') return;
    this.library.entry(autosave.claim.id).then((entry) => {
      if (autosave === this.autosave && !autosave.unsaved) this.state.value = stateOf(entry);
    }, reportFailure);
  }

  #writeJournals(): boolean {
    return [...this.#busy].map(writeJournal).every(Boolean);
  }

  #onSaved(autosave: Autosave, isCopy: boolean): void {
    const isOpen = autosave === this.autosave;
    if (isCopy) notify('Another tab changed this project, so yours is now a copy. Both are in your library.');
    if (isCopy && isOpen) this.events.onMoved();
    if (autosave.unsaved) return;
    this.#busy.delete(autosave);
    forgetJournal(autosave.claim);
    if (isOpen) this.state.value = 'saved';
    this.announce();
  }

  #onFailure(autosave: Autosave, error: Error): void {
    const problem = `this browser’s storage is ${error.name === 'QuotaExceededError' ? 'full' : 'blocked'}`;
    if (autosave === this.autosave) {
      if (this.state.peek() === 'failed') return;
      this.state.value = 'failed';
      const text = `Your work is not being saved: ${problem}. Export the project file to keep it.`;
      this.#warning = notify(text, { kind: 'error' });
    } else if (autosave.unsaved) {
      const { document } = autosave.unsaved;
      const run = () => this.events.reopen({ document, autosave, state: 'failed' });
      const text = `The last changes to “${document.project.title}” are not saved: ${problem}.`;
      notify(text, { kind: 'error', action: { label: 'Open it', run } });
    }
  }
}
