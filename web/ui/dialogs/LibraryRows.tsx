// The rows of the library's two lists.
import type { JSX } from 'preact';
import type { Entry, Origin } from '../../project/library';
import type { Part } from '../../project/removals';
import { Icon, IconButton, type IconName } from '../widgets/Icon';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const ORIGIN_MARKS: Record<Origin, string> = {
  example: 'Copy of an example',
  link: 'Copy of a link',
  file: 'From a file',
  copy: 'Copy',
  conflict: 'Copy from a second tab',
  backup: 'Copy from a backup',
};

function isTab({ channel, buffer, isNamedFile }: Part): boolean {
  return channel === undefined && buffer === undefined && !isNamedFile;
}

export function nameOf({ part, title }: Entry): string {
  return part?.name ?? (title || 'Untitled');
}

/** What sets the entry apart from others of its name. */
export function markOf({ part, title, origin }: Entry): string {
  if (part) return `${isTab(part) ? 'A tab' : 'A file'} of “${title}”`;
  return origin ? ORIGIN_MARKS[origin] : '';
}

function iconOf({ part }: Entry): IconName {
  if (!part) return 'letter';
  return isTab(part) ? 'layers' : 'file';
}

function Description({ entry, when }: { entry: Entry; when: string }): JSX.Element {
  const mark = markOf(entry);
  return (
    <>
      {entry.thumbnail ? (
        <img class="thumbnail" src={entry.thumbnail} alt="" />
      ) : (
        <span class="thumbnail">
          <Icon name={iconOf(entry)} />
        </span>
      )}
      <span class="about">
        <strong>{nameOf(entry)}</strong>
        <small>{when}</small>
        {mark && <small class="mark">{mark}</small>}
      </span>
    </>
  );
}

interface ProjectRowProps {
  entry: Entry;
  isOpen: boolean;
  onOpen(): void;
  onDuplicate(): void;
  onDelete(): void;
}

export function ProjectRow({ entry, isOpen, onOpen, onDuplicate, onDelete }: ProjectRowProps): JSX.Element {
  return (
    <li data-id={entry.id}>
      <button type="button" class="entry" onClick={onOpen}>
        <Description entry={entry} when={`${isOpen ? 'Open now · ' : ''}${WHEN.format(entry.savedAt)}`} />
      </button>
      <IconButton icon="copy" label={`Duplicate ${nameOf(entry)}`} onClick={onDuplicate} />
      <IconButton icon="trash" label={`Delete ${nameOf(entry)}`} onClick={onDelete} />
    </li>
  );
}

/** Holds the place of a project that was just deleted, so that the next does not move under the pointer. */
export function DeletedRow({ entry, onUndo }: { entry: Entry; onUndo(): void }): JSX.Element {
  return (
    <li class="removed" data-id={entry.id}>
      <span role="status">“{nameOf(entry)}” is in the trash.</span>
      <button type="button" class="quiet undo" onClick={onUndo}>
        Undo
      </button>
    </li>
  );
}

interface TrashRowProps {
  entry: Entry;
  onRestore(): void;
  onErase(): void;
}

export function TrashRow({ entry, onRestore, onErase }: TrashRowProps): JSX.Element {
  return (
    <li data-id={entry.id}>
      <span class="entry">
        <Description entry={entry} when={`Deleted ${WHEN.format(entry.trashedAt)}`} />
      </span>
      <button type="button" class="quiet undo" aria-label={`Restore ${nameOf(entry)}`} onClick={onRestore}>
        Restore
      </button>
      <IconButton icon="close" label={`Delete ${nameOf(entry)} for good`} onClick={onErase} />
    </li>
  );
}
