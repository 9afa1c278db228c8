// What each step of the browser's history shows, so that a reload and Back both return to it.
import type { Stored } from '../../project/format';
import type { Origin } from '../../project/library';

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
  history.replaceState(place, '', location.pathname + location.search + fragment);
}
