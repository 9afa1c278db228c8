// What each step of the browser's history shows, so that a reload and Back both return to it.
import type { Stored } from '../../project/format';
import type { Origin } from '../../project/library';
import { forget, recall, remember } from './memory';

/** The last change of the address: the end of the fragment that it had before, and the project's id. */
const MOVE = 'move';
const fragmentEnd = (): string => location.hash.slice(-40);

/** If the library has the entry, that is what the step shows, whatever link is in its address. */
export interface Place {
  /** The id that the project has in the library, or will have after its first change. */
  id: string;
  origin?: Origin;
  /** An example or a new project that is not in the library yet. */
  unchanged?: Stored;
  /** The user has agreed to load the file on another site that the address names. */
  isAllowed?: boolean;
}

export function currentPlace(): Partial<Place> {
  return history.state ?? {};
}

/** `fragment` starts with its `#`. */
export function markPlace(place: Place, fragment = ''): void {
  if (fragment !== location.hash) remember('sessionStorage', MOVE, { from: fragmentEnd(), id: place.id });
  history.replaceState(place, '', location.pathname + location.search + fragment);
}

/** A reload that overtakes a change of the address loads the old address, with no place. This gives it one. */
export function mendPlace(): void {
  const move = recall('sessionStorage', MOVE) as { from: string; id: string } | null;
  forget('sessionStorage', MOVE);
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (navigation?.type === 'reload' && !history.state && move?.from === fragmentEnd()) {
    history.replaceState({ id: move.id }, '');
  }
}
