// The projects saved in this browser, and the trash.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { writeBackup } from '../../project/backup';
import type { Entry } from '../../project/library';
import {
  duplicate,
  erase,
  explained,
  isFull,
  matches,
  moveToTrash,
  searchTexts,
  takeFromTrash,
} from '../../project/shelves';
import { restoreFrom } from '../session/importing';
import type { DialogProps } from '../session/props';
import { putBack } from '../session/putting-back';
import { Dialog } from '../widgets/Dialog';
import { chooseFiles, saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { TabPanel, Tabs } from '../widgets/Tabs';
import { EraseQuestion, Footer, type Message } from './LibraryFooter';
import { DeletedRow, markOf, nameOf, ProjectRow, TrashRow } from './LibraryRows';

type Shelf = 'projects' | 'trash';

const NOTES: Record<Shelf, string> = {
  projects: 'Saved as you type, in this browser only.',
  trash: 'Deleted projects, tabs and files stay here until you delete them for good.',
};
const EMPTY: Record<Shelf, string> = {
  projects: 'A project appears here when you first change it.',
  trash: 'The trash is empty.',
};

/** The second click of a double click would land on whatever the first put under the pointer. */
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

/** When the control with the focus goes away, the focus moves to the row that is now at its place. */
function useKeptFocus() {
  const root = useRef<HTMLDivElement>(null);
  const row = useRef(-1);
  const rows = () => [...(root.current?.querySelectorAll('li') ?? [])];
  useLayoutEffect(() => {
    if (row.current < 0 || document.activeElement !== document.body) return;
    const nearest = rows()[row.current] ?? rows().at(-1);
    const fallback = root.current?.querySelector<HTMLElement>('[role="tab"][aria-selected="true"]');
    (nearest?.querySelector('button') ?? fallback)?.focus();
  });
  const onFocusIn = ({ target }: FocusEvent) => {
    const index = rows().findIndex((item) => item.contains(target as Node));
    row.current = index >= 0 ? index : Math.max(0, row.current);
  };
  return { ref: root, onFocusIn };
}

export function LibraryDialog({ session, onClose }: DialogProps): JSX.Element {
  const { keeper } = session;
  const { library } = keeper;
  const [shelf, setShelf] = useState<Shelf>('projects');
  const [query, setQuery] = useState('');
  const [justDeleted, setJustDeleted] = useState<string[]>([]);
  const [question, setQuestion] = useState<{ text: string; doomed: Entry[] } | undefined>(undefined);
  const [message, setMessage] = useState<Message | undefined>(undefined);
  const { value: entries, error } = useLoaded(() => library.list(), [keeper.changes.value]);
  const isSearching = query.trim() !== '';
  const { value: texts } = useLoaded(
    () => (isSearching ? searchTexts(library) : undefined),
    [isSearching, entries],
  );
  const focus = useKeptFocus();
  useEffect(() => void keeper.takeThumbnail(), [keeper]);

  /** Runs a command on a library that has the latest edit. What it gives, or throws, is shown at the foot. */
  const attempt = async (command: () => Promise<unknown>) => {
    setQuestion(undefined);
    setMessage(undefined);
    try {
      await keeper.flush();
      const text = await command();
      if (typeof text === 'string') setMessage({ text });
    } catch (failure) {
      setMessage({ text: explained(failure as Error).message, isError: true });
    }
    keeper.announce();
  };
  const open = async ({ id }: Entry) => {
    if (await session.openEntry(id)) onClose();
  };
  const remove = async (entry: Entry) => {
    setJustDeleted((ids) => [...ids, entry.id]);
    try {
      await moveToTrash(library, entry.id);
    } catch (failure) {
      if (!isFull(failure as Error)) throw failure;
      const text = `There is no room even to move “${nameOf(entry)}” to the trash. Delete it for good?`;
      setQuestion({ text, doomed: [entry] });
    }
  };
  const restore = async ({ id, part }: Entry) => {
    if (!part) return takeFromTrash(library, id);
    const found = await library.load(id);
    if (found) await putBack(session, { id, part, document: found.document }, part.of);
    onClose();
  };
  const answer = async (doomed: Entry[]) => {
    await erase(library, doomed);
    // There may now be room for what could not be saved.
    await keeper.flush();
  };
  const backUp = async () => {
    const day = new Date().toISOString().slice(0, 10);
    saveFile(`shaderscope library ${day}`, 'json', await writeBackup(library));
    if (keeper.state.value === 'failed')
      return 'The backup lacks your unsaved changes. Export the project file too.';
    return 'The backup holds every project, and the trash.';
  };
  const restoreBackup = async () => {
    const [file] = await chooseFiles({ accept: '.json' });
    if (file) await attempt(() => restoreFrom(keeper, file));
  };

  const all = entries ?? [];
  const trash = all
    .filter(({ trashedAt }) => trashedAt)
    .sort((a, b) => Number(b.trashedAt) - Number(a.trashedAt));
  const projects = all.filter(({ id, trashedAt }) => !trashedAt || justDeleted.includes(id));
  const shown = (shelf === 'trash' ? trash : projects).filter((entry) =>
    matches(query, `${nameOf(entry)} ${markOf(entry)} ${texts?.get(entry.id) ?? ''}`),
  );
  const rowOf = (entry: Entry) => {
    const onRestore = () => attempt(() => restore(entry));
    if (shelf === 'trash') {
      const onErase = () => setQuestion({ text: `Delete “${nameOf(entry)}” for good?`, doomed: [entry] });
      return <TrashRow key={entry.id} entry={entry} onRestore={onRestore} onErase={onErase} />;
    }
    if (entry.trashedAt) return <DeletedRow key={entry.id} entry={entry} onUndo={onRestore} />;
    return (
      <ProjectRow
        key={entry.id}
        entry={entry}
        isOpen={entry.id === session.entryId}
        onOpen={() => attempt(() => open(entry))}
        onDuplicate={() => attempt(async () => `Added “${await duplicate(library, entry.id)}”.`)}
        onDelete={() => attempt(() => remove(entry))}
      />
    );
  };
  const tabs = [
    { id: 'projects' as const, label: 'Projects' },
    { id: 'trash' as const, label: trash.length > 0 ? `Trash (${trash.length})` : 'Trash' },
  ];
  const turnTo = (next: Shelf) => {
    setShelf(next);
    setJustDeleted([]);
    setQuestion(undefined);
    setMessage(undefined);
  };
  const emptyTrash = () =>
    setQuestion({ text: `Delete ${counted(trash.length, 'item')} for good?`, doomed: trash });

  if (error) {
    return (
      <Dialog title="Library" onClose={onClose}>
        <p class="note">This browser’s storage is blocked, so there is no library.</p>
      </Dialog>
    );
  }
  return (
    <Dialog title="Library" onClose={onClose}>
      <div class="library" onClickCapture={ignoreRepeat} {...focus}>
        <div class="bar">
          <Tabs name="library" label="Parts of the library" tabs={tabs} selected={shelf} onSelect={turnTo} />
          <input
            type="search"
            aria-label="Search"
            placeholder="Search names and code"
            value={query}
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          />
        </div>
        <TabPanel name="library" selected={shelf}>
          {shown.length > 0 && <ul>{shown.map(rowOf)}</ul>}
          {entries && shown.length === 0 && (
            <p class="empty">{isSearching ? 'Nothing matches.' : EMPTY[shelf]}</p>
          )}
        </TabPanel>
        {question ? (
          <EraseQuestion
            text={question.text}
            onAnswer={(erases) => (erases ? attempt(() => answer(question.doomed)) : setQuestion(undefined))}
          />
        ) : (
          <Footer message={message ?? { text: NOTES[shelf] }}>
            {shelf === 'trash' ? (
              <button type="button" class="quiet" disabled={trash.length === 0} onClick={emptyTrash}>
                Empty the trash
              </button>
            ) : (
              <>
                <button type="button" class="quiet" onClick={restoreBackup}>
                  Restore a backup
                </button>
                <button
                  type="button"
                  class="quiet"
                  disabled={all.length === 0}
                  onClick={() => attempt(backUp)}
                >
                  Back up everything
                </button>
              </>
            )}
          </Footer>
        )}
      </div>
    </Dialog>
  );
}
