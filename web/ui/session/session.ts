// Which project this tab has open, and how it gets there.
import { effect, untracked } from '@preact/signals';
import { CompilerCrash } from '../../compiler/client';
import { restore, store } from '../../project/format';
import { claimOn, type Origin } from '../../project/library';
import { decodeLink, STEP_LINK } from '../../project/link';
import { type Document, FIRST_VIEW, InputError, type Project } from '../../project/model';
import { removalsBetween } from '../../project/removals';
import { notify, reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { HangGuard } from './guard';
import { Keeper, type Kept } from './keeper';
import { recall, remember } from './memory';
import { currentPlace, markPlace, mendPlace, type Place } from './place';

const HELD =
  'This project did not finish compiling or drawing last time, so it is paused. Press play to try again.';
/** The library entry that this tab had open last. */
const CURRENT = 'current';
/** How many characters of a project a step of the history may hold. Browsers refuse large ones. */
const HISTORY_ROOM = 500_000;

interface Arrival {
  /** The link that the project came from, with its `#`. */
  link?: string;
  isAllowed?: boolean;
  /** The address holds a link that has not opened, which a reload must find again. */
  leavesAddress?: boolean;
  /** Set for a step of a lesson, whose edits are answers and stay out of the library. */
  onLeaveLesson?(): void;
}

/** A download that is slow, or that fails, is no hang of the project's. */
function progressOfProject({ progress, isDownloading, failure }: Workspace): Workspace['progress']['value'] {
  const isNetworkAtFault =
    isDownloading.value || (failure.value && !(failure.value instanceof CompilerCrash));
  return isNetworkAtFault ? 'settled' : progress.value;
}

export class Session {
  readonly keeper: Keeper;
  readonly #guard = new HangGuard();
  /** The project as it was opened or last saved. Only a change to it makes an entry in the library. */
  #seen?: Project;
  /** The link that the open project came from, until it is changed. */
  #link?: string;
  /** The address as it was when it last stood for the open project. */
  #address = '';
  #onLeaveLesson?: () => void;

  /** `followStepLink` opens the step that a fragment names, and gives whether it did. */
  constructor(
    readonly workspace: Workspace,
    private readonly followStepLink: (fragment: string) => Promise<boolean>,
  ) {
    this.keeper = new Keeper(workspace, {
      onMoved: () => this.#markKept(),
      reopen: (kept) => this.#open(kept),
    });
    workspace.openAnother = (document) => this.#open(this.#unchanged(document, { origin: 'copy' }));
  }

  async start(): Promise<void> {
    mendPlace();
    const recovered = await this.keeper.recover(currentPlace().id);
    if (recovered) this.#show(recovered, {});
    else if (!(await this.#followAddress())) await this.#openLast();
    addEventListener('popstate', () => this.#travel());
    effect(() => {
      const project = this.workspace.project.value;
      untracked(() => this.#saveChanges(project));
      // This comes after the save, which may change the identity from a link to a library entry.
      this.#guard.note(progressOfProject(this.workspace), this.#identity());
    });
  }

  get entryId(): string {
    return this.keeper.autosave.claim.id;
  }

  /** Whatever was open before stays in the library, untouched by this. */
  openProject(project: Project, origin?: Origin): void {
    void this.#open(this.#unchanged({ project, view: FIRST_VIEW }, { origin }));
  }

  /** Gives false where the user chooses to stay. */
  async openEntry(id: string): Promise<boolean> {
    if (id === this.entryId && this.keeper.state.value === 'failed') return true;
    const kept = await this.keeper.load(id);
    if (!kept) throw new InputError('That project is no longer in the library.');
    return this.#open(kept);
  }

  /** Opens a document and keeps it in the library. Gives false where the user chooses to stay. */
  async openAndKeep(document: Document, origin: Origin): Promise<boolean> {
    if (!(await this.#open(this.#unchanged(document, { origin })))) return false;
    this.#markKept();
    await this.keeper.save();
    return true;
  }

  /** Sources and projects open. Media go on channels, the first of them on `channel` if that is given. */
  async openFiles(files: File[], channel?: number): Promise<void> {
    const { openFiles } = await import('./importing');
    await openFiles(this, files, channel);
  }

  /** Shows a step of a lesson, with its link. `onLeaveLesson` is called before a project takes its place. */
  showStep(document: Document, link: string, onLeaveLesson: () => void): void {
    this.#show(this.#unchanged(document, { origin: 'copy' }), { link, onLeaveLesson });
  }

  /** Asks the user, where leaving the open project would lose work. */
  async mayLeave(): Promise<boolean> {
    if (this.keeper.state.peek() !== 'failed') return true;
    return (await import('./leaving')).mayLeave(this.keeper, this.workspace);
  }

  /** Puts a link to the open project in the address bar. A reload still opens the project, and no copy. */
  showLink(fragment: string, isWhole: boolean): void {
    if (!isWhole && this.keeper.state.value === 'unchanged') {
      this.#markKept();
      void this.keeper.save();
    }
    this.#mark({}, `#${fragment}`);
  }

  #unchanged(document: Document, { id, origin }: Partial<Place>): Kept {
    return { document, autosave: this.keeper.newAutosave(claimOn({ id, origin })), state: 'unchanged' };
  }

  /** Asks first if that would lose work, and otherwise opens at once. Gives whether it opened. */
  async #open(kept: Kept, arrival: Arrival = {}): Promise<boolean> {
    if (this.keeper.state.peek() === 'failed' && !(await this.mayLeave())) return false;
    this.#show(kept, arrival);
    return true;
  }

  #show(kept: Kept, { link, isAllowed, leavesAddress, onLeaveLesson }: Arrival): void {
    const { workspace } = this;
    const { document, state } = kept;
    if (this.#onLeaveLesson && !onLeaveLesson) {
      this.#onLeaveLesson();
      // The step keeps its entry of the history, so that Back returns to it.
      if (location.hash.startsWith(STEP_LINK)) history.pushState(null, '');
    }
    this.#onLeaveLesson = onLeaveLesson;
    this.#seen = undefined;
    this.#link = link;
    this.keeper.turnTo(kept);
    const fitsHistory = state === 'unchanged' && !link && JSON.stringify(document).length < HISTORY_ROOM;
    if (!leavesAddress) this.#mark({ isAllowed, unchanged: fitsHistory ? store(document) : undefined }, link);
    if (state !== 'unchanged') remember('sessionStorage', CURRENT, this.entryId);
    const isSuspect = this.#guard.suspects(this.#identity());
    workspace.open(document, !isSuspect);
    if (!onLeaveLesson) this.#seen = workspace.project.peek();
    if (isSuspect) workspace.player.hold(HELD);
  }

  /** A blocked library gives nothing. It is reported at the first save, where it starts to matter. */
  async #load(id: unknown): Promise<Kept | undefined> {
    try {
      return typeof id === 'string' ? await this.keeper.load(id) : undefined;
    } catch (error) {
      if (error instanceof InputError) reportFailure(error);
      return undefined;
    }
  }

  async #openLast(): Promise<void> {
    let last = await this.#load(recall('sessionStorage', CURRENT));
    if (last?.state !== 'saved') {
      const entries = await this.keeper.library.list().catch(() => []);
      last = await this.#load(entries.find((entry) => !entry.trashedAt)?.id);
    }
    if (!last) {
      const { FIRST_EXAMPLE } = await import('../../examples/first');
      last = this.#unchanged({ project: FIRST_EXAMPLE, view: FIRST_VIEW }, { origin: 'example' });
    }
    this.#show(last, { leavesAddress: location.hash !== '' });
  }

  /** The user went back, went forward, or gave another link. */
  async #travel(): Promise<void> {
    const { id } = currentPlace();
    if (id === undefined && location.href === this.#address) this.#mark({}, location.hash);
    else if (id !== this.entryId) await this.#followAddress();
  }

  /** Opens what this step of the history stands for, and gives whether it opened. */
  async #followAddress(): Promise<boolean> {
    const place = currentPlace();
    const fragment = location.hash;
    try {
      if (fragment.startsWith(STEP_LINK)) return await this.followStepLink(fragment);
      const link = await decodeLink(fragment.slice(1));
      const kept = await this.#load(place.id);
      // The user has moved on meanwhile.
      if (currentPlace().id !== place.id || location.hash !== fragment) return false;
      if (kept) {
        if (link?.kind === 'document') kept.document.view = link.document.view;
        return await this.#open(kept);
      }
      if (link?.kind === 'file') return await this.#openHosted(link.address, fragment, place);
      if (link) {
        const copy = this.#unchanged(link.document, { origin: 'link', ...place });
        return await this.#open(copy, { link: fragment });
      }
      if (place.unchanged) return await this.#open(this.#unchanged(restore(place.unchanged), place));
    } catch (error) {
      reportFailure(error as Error);
    }
    return false;
  }

  /** A file from another site is fetched only after a click, which then holds for this step of the history. */
  async #openHosted(address: string, link: string, place: Partial<Place>): Promise<boolean> {
    const url = new URL(address, location.href);
    const load = async () => {
      const { readHosted } = await import('./importing');
      const copy = this.#unchanged(await readHosted(url), { id: place.id, origin: 'link' });
      return this.#open(copy, { link, isAllowed: true });
    };
    if (url.origin === location.origin || place.isAllowed) return load();
    const action = { label: 'Load it', run: () => load().catch(reportFailure) };
    notify(`This link names a file on another site: ${url}`, { kind: 'question', action });
    return false;
  }

  #mark(details: Partial<Place>, fragment?: string): void {
    const { id, origin } = this.keeper.autosave.claim;
    markPlace({ id, origin, ...details }, fragment);
    this.#address = location.href;
  }

  /** From now on a reload must bring back the library's entry, and not the link or the example. */
  #markKept(): void {
    const { id, unchanged } = currentPlace();
    this.#link = undefined;
    // Browsers limit how often the history may be written.
    if (id !== this.entryId || unchanged || location.hash) this.#mark({});
    remember('sessionStorage', CURRENT, this.entryId);
  }

  #identity(): string {
    return this.#link?.slice(-40) ?? this.entryId;
  }

  #saveChanges(project: Project): void {
    if (!this.#seen || project === this.#seen) return;
    const removals = removalsBetween(this.#seen, project);
    const { autosave } = this.keeper;
    this.#seen = project;
    this.#markKept();
    void this.keeper.save(removals);
    for (const removal of removals) {
      const undo = async () => (await import('./putting-back')).putBack(this, removal, autosave.claim.id);
      const action = { label: 'Undo', run: () => undo().catch(reportFailure) };
      notify(`${removal.part.name} is in the library’s trash.`, { action });
    }
  }
}
