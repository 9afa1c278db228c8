// Which project this tab has open: how it gets there, and how it is kept.
import { effect, signal } from '@preact/signals';
import { ask } from '../../compiler/shared';
import { Autosave } from '../../project/autosave';
import { download, readFile, readFiles } from '../../project/files';
import { type Claim, Library } from '../../project/library';
import { decodeLink } from '../../project/link';
import { type Document, FIRST_VIEW, type Project } from '../../project/model';
import { notify, reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { HangGuard } from './guard';
import { recall, remember } from './memory';

const HELD =
  'This project did not finish compiling or drawing last time, so it is paused. Press play to try again.';
/** The library entry that this tab has open. */
const CURRENT = 'current';

export class Session {
  readonly library = new Library();
  readonly saveState = signal<'unchanged' | 'saving' | 'saved' | 'failed'>('unchanged');
  readonly #guard = new HangGuard();
  #autosave = this.#newAutosave();
  /** The project as it was opened or last saved. Only a change to it makes an entry in the library. */
  #kept?: Project;

  constructor(private readonly workspace: Workspace) {
    workspace.openAnother = (document) => {
      this.#forgetLink();
      this.#open(document);
    };
  }

  async start(): Promise<void> {
    const isOpen = (await this.#openLink()) || (await this.#openLast().catch(() => false));
    if (!isOpen) this.openProject((await import('../../examples/first')).FIRST_EXAMPLE);
    addEventListener('hashchange', () => this.#openLink());
    effect(() => {
      this.#saveChanges();
      // This comes after the save, which may change the identity from a link to a library entry.
      this.#guard.note(this.workspace.progress.value, this.#identity());
    });
    addEventListener('beforeunload', (event) => this.saveState.value === 'failed' && event.preventDefault());
  }

  get entryId(): string {
    return this.#autosave.claim.id;
  }

  /** Whatever was open before stays in the library, untouched by this. */
  openProject(project: Project): void {
    this.#forgetLink();
    this.#open({ project, view: FIRST_VIEW });
  }

  async openEntry(id: string): Promise<boolean> {
    const found = await this.library.load(id);
    if (!found) return false;
    this.#forgetLink();
    this.#open(found.document, found.claim);
    return true;
  }

  /** Keeps them all in the library, and opens the first. */
  async import(documents: Document[]): Promise<void> {
    const [first, ...others] = documents;
    if (!first) return;
    this.#forgetLink();
    this.#open(first);
    for (const document of others) await this.library.save(this.#newAutosave().claim, document);
    await this.#autosave.save(first);
    if (others.length > 0)
      notify(`The first of ${documents.length} projects is open. All are in your library.`);
  }

  async openFiles(files: File[]): Promise<void> {
    await this.import(await readFiles(ask, files));
  }

  #open(document: Document, claim?: Claim): void {
    const { workspace } = this;
    this.#autosave = this.#newAutosave(claim);
    remember('sessionStorage', CURRENT, this.entryId);
    const isSuspect = this.#guard.suspects(this.#identity());
    this.#kept = undefined;
    workspace.open(document, !isSuspect);
    this.#kept = workspace.project.peek();
    this.saveState.value = claim ? 'saved' : 'unchanged';
    if (isSuspect) workspace.player.hold(HELD);
  }

  async #openLast(): Promise<boolean> {
    const current = recall('sessionStorage', CURRENT);
    const id = typeof current === 'string' ? current : (await this.library.list())[0]?.id;
    return id !== undefined && this.openEntry(id);
  }

  async #openLink(): Promise<boolean> {
    try {
      const link = await decodeLink(location.hash.slice(1));
      if (link?.kind === 'file') return await this.#openHosted(new URL(link.address, location.href));
      if (link) this.#open(link.document);
      return link !== undefined;
    } catch (error) {
      reportFailure(error as Error);
      return false;
    }
  }

  /** A file from another site is fetched only after a click. */
  async #openHosted(url: URL): Promise<boolean> {
    const load = async () => {
      const [document] = await readFile(ask, await download(url));
      if (document) this.#open(document);
      return document !== undefined;
    };
    if (url.origin === location.origin) return load();
    const action = { label: 'Load it', run: () => load().catch(reportFailure) };
    notify(`This link names a file on another site: ${url}`, { kind: 'question', action });
    return false;
  }

  /** Once the project differs from the link, a reload must bring back the project. */
  #forgetLink(): void {
    if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  }

  #identity(): string {
    return location.hash.slice(-40) || this.entryId;
  }

  #newAutosave(claim?: Claim): Autosave {
    const autosave: Autosave = new Autosave(
      this.library,
      {
        onSaved: ({ id }, isCopy) => {
          if (autosave !== this.#autosave) return;
          this.saveState.value = 'saved';
          remember('sessionStorage', CURRENT, id);
          if (isCopy)
            notify('Another tab changed this project, so yours is now a copy. Both are in your library.');
        },
        onFailure: ({ name }) => {
          const cause = name === 'QuotaExceededError' ? 'is full' : 'is blocked';
          if (this.saveState.peek() !== 'failed') {
            notify(
              `Your work is not being saved: this browser’s storage ${cause}. Export the project file to keep it.`,
              { kind: 'error' },
            );
          }
          this.saveState.value = 'failed';
        },
      },
      claim,
    );
    return autosave;
  }

  #saveChanges(): void {
    const project = this.workspace.project.value;
    if (!this.#kept || project === this.#kept) return;
    this.#kept = project;
    this.#forgetLink();
    if (this.saveState.peek() !== 'failed') this.saveState.value = 'saving';
    void this.#autosave.save({ project, view: this.workspace.view.peek() });
  }
}
