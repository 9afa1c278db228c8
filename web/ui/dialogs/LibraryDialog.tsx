// The projects saved in this browser.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entry } from '../../project/library';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import { reportFailure } from '../widgets/notices';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function LibraryDialog({ session, onClose }: DialogProps): JSX.Element {
  const [doomed, setDoomed] = useState<string | undefined>(undefined);
  const { value: entries, error } = useLoaded(() => session.library.list(), [doomed]);
  const open = ({ id }: Entry) => session.openEntry(id).catch(reportFailure).finally(onClose);
  const remove = ({ id }: Entry) =>
    session.library
      .remove(id)
      .catch(reportFailure)
      .finally(() => setDoomed(undefined));
  return (
    <Dialog title="Library" onClose={onClose}>
      <p class="note">
        {error
          ? 'This browser’s storage is blocked, so there is no library.'
          : 'Whatever you change is saved here as you type, in this browser only.'}
      </p>
      <ul class="library">
        {entries?.map((entry) => (
          <li key={entry.id}>
            <button type="button" class="entry" onClick={() => open(entry)}>
              <strong>{entry.title || 'Untitled'}</strong>
              <small>{entry.id === session.entryId ? 'Open now' : WHEN.format(entry.savedAt)}</small>
            </button>
            {doomed === entry.id ? (
              <button type="button" class="danger" onClick={() => remove(entry)}>
                Delete for good
              </button>
            ) : (
              <IconButton icon="trash" label={`Delete ${entry.title}`} onClick={() => setDoomed(entry.id)} />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
