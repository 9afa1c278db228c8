// Remembers which project is in the middle of a compile or a first frame. If that never ends, the mark
// is still there after a reload, and the project opens paused instead of hanging again.
import { recall, remember } from './memory';

const KEY = 'unfinished';
/** If the user leaves sooner than this after work began, the project does not count as hung. */
const PATIENCE_MS = 5000;

export class HangGuard {
  #marked?: string;
  #workingSince?: number;

  constructor() {
    addEventListener('pagehide', () => {
      if (performance.now() - (this.#workingSince ?? -Infinity) < PATIENCE_MS) this.#clear();
    });
  }

  /** Work that this page has under way is no hang: a lesson opens its step again for a fresh start. */
  suspects(project: string): boolean {
    const isUnderWay = this.#marked === project && this.#workingSince !== undefined;
    return !isUnderWay && recall('localStorage', KEY) === project;
  }

  note(progress: 'working' | 'stopped' | 'settled', project: string): void {
    this.#workingSince = progress === 'working' ? (this.#workingSince ?? performance.now()) : undefined;
    if (progress === 'settled') {
      this.#clear();
      return;
    }
    this.#marked = project;
    remember('localStorage', KEY, project);
  }

  /** Clears the mark only if it is still the one that this tab set. */
  #clear(): void {
    if (recall('localStorage', KEY) === this.#marked) remember('localStorage', KEY, null);
    this.#marked = undefined;
  }
}
