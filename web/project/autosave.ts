// Saves a tab's project as it changes, with one write under way at a time.
import type { Change, Claim, Library } from './library';
import type { Media } from './model';

export interface AutosaveEvents {
  /** `isCopy`: another tab had changed the entry, so this went into a new one. */
  onSaved(isCopy: boolean): void;
  onFailure(error: Error): void;
}

/** Saves to one library entry. Each project that is opened gets a new `Autosave`. */
export class Autosave {
  /** What is being written, is waiting to be, or could not be. */
  unsaved?: Change;
  /** The media that the entry is known to hold. */
  savedMedia: Media[] = [];
  #writing?: Promise<void>;

  constructor(
    private readonly library: Library,
    private readonly events: AutosaveEvents,
    public claim: Claim,
  ) {}

  /** Settles when this change, or a later one, has been written or has failed. */
  save({ document, removals }: Change): Promise<void> {
    this.unsaved = { document, removals: [...(this.unsaved?.removals ?? []), ...removals] };
    return this.flush();
  }

  /** Waits for the write that is under way, or tries one that failed again. */
  async flush(): Promise<void> {
    if (this.unsaved) this.#writing ??= this.#drain();
    await this.#writing;
  }

  async #drain(): Promise<void> {
    let tried: Change | undefined;
    while (this.unsaved && this.unsaved !== tried) {
      tried = this.unsaved;
      try {
        this.#noteSaved(tried, await this.library.save(this.claim, tried));
      } catch (error) {
        this.events.onFailure(error as Error);
      }
    }
    this.#writing = undefined;
  }

  #noteSaved(change: Change, claim: Claim): void {
    const isCopy = claim.id !== this.claim.id;
    this.claim = claim;
    this.savedMedia = change.document.project.media;
    if (this.unsaved === change) this.unsaved = undefined;
    // A later change lists these removals first, and they are now in the trash.
    else this.unsaved?.removals.splice(0, change.removals.length);
    this.events.onSaved(isCopy);
  }
}
