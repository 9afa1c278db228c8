// Whether the open project is in the library, for the foot of the page.
import type { JSX } from 'preact';
import type { Keeper, SaveState } from './keeper';

/** Each state's words, and where the work is at risk the name of a button that saves it. */
const STATES: Record<SaveState, [text: string, remedy?: string]> = {
  unchanged: [''],
  saving: ['Saving…'],
  saved: ['Saved in this browser'],
  failed: ['Not saved', 'Try again'],
  trashed: ['In the trash', 'Restore'],
  erased: ['Deleted', 'Save again'],
};

export function SaveStatus({ keeper }: { keeper: Keeper }): JSX.Element {
  const [text, remedy] = STATES[keeper.state.value];
  return (
    <span class={remedy && 'error'}>
      {text}
      {remedy && (
        <button type="button" class="quiet" onClick={() => keeper.save()}>
          {remedy}
        </button>
      )}
    </span>
  );
}
