// Saves a tab's project as it changes, with one write under way at a time.
import { type Claim, type Library, newId } from './library';
import type { Document } from './model';

export interface AutosaveEvents {
  /** `isCopy`: another tab had changed the entry, so this went into a new one. */
  onSaved(claim: Claim, isCopy: boolean): void;
  onFailure(error: Error): void;
}

/** Saves to one library entry. Each project that is opened gets a new `Autosave`. */
export class Autosave {
  #next?: Document;
  #writing?: Promise<void>;

  constructor(
    private readonly library: Library,
    private readonly events: AutosaveEvents,
    public claim: Claim = { id: newId(), revision: 0 },
  ) {}

  /** Settles when this document, or a later one, has been written or has failed. */
  save(document: Document): Promise<void> {
    this.#next = document;
    this.#writing ??= this.#drain();
    return this.#writing;
  }

  async #drain(): Promise<void> {
    for (let document = this.#next; document; document = this.#next) {
      this.#next = undefined;
      try {
        const { id } = this.claim;
        this.claim = await this.library.save(this.claim, document);
        this.events.onSaved(this.claim, this.claim.id !== id);
      } catch (error) {
        this.events.onFailure(error as Error);
      }
    }
    this.#writing = undefined;
  }
}
