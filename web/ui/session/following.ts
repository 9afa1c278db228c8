// Keeps a project in step with its files on disk, which another editor saves.
import { findFile, includesIn } from '../../compiler/includes';
import { addPass, codeIn, removeFile, setCode, tabsOf, withPlainBreaks } from '../../project/edit';
import { claimOn } from '../../project/library';
import type { Project } from '../../project/model';
import { putFiles } from '../../project/named-files';
import { explained } from '../../project/shelves';
import { notify } from '../widgets/notices';
import type { Session } from './session';

/** The text of each pass and file as it was last read from the disk. Only by this can an edit in the page be told. */
export type DiskTexts = Map<string, string>;

export function textsOf(project: Project): DiskTexts {
  return new Map(tabsOf(project).map((tab) => [tab.name, withPlainBreaks(tab).code]));
}

/** The files of the open project that `fresh` still includes, and that the disk no longer has. */
function deletedFiles(open: Project, fresh: Project, known: DiskTexts): string[] {
  const deleted = new Set<string>();
  for (const tab of tabsOf(fresh)) {
    for (const { path } of includesIn(tab.code)) {
      const name = findFile(open.files ?? [], path, tab.name)?.name;
      if (name !== undefined && known.has(name) && codeIn(fresh, name) === undefined) deleted.add(name);
    }
  }
  return [...deleted];
}

/**
 * Takes what has changed on disk into the open project, whose settings stay. Where the page has an edit of its own
 * in such a file, the project is first copied in the library.
 */
export async function takeChanges(session: Session, known: DiskTexts, fresh: Project): Promise<void> {
  const { workspace, keeper } = session;
  const opened = workspace.opened.value;
  const changed = new Map([...textsOf(fresh)].filter(([name, code]) => known.get(name) !== code));
  const isEdited = ([name, code]: [string, string]): boolean =>
    ![undefined, known.get(name), code].includes(codeIn(workspace.project.value, name));
  const [contested] = [...changed].find(isEdited) ?? [];
  let copied: Project | undefined;
  // The user may go on typing while the copy is written.
  while (contested !== undefined && copied !== workspace.project.value) {
    copied = workspace.project.value;
    const change = { document: workspace.document, removals: [] };
    await keeper.library.save(claimOn({ origin: 'copy' }), change).catch((error: Error) => {
      throw new Error(
        `${contested} has changed on disk, and your edits to it here could not be kept. ${explained(error).message}`,
      );
    });
    if (opened !== workspace.opened.value) return;
  }
  if (copied)
    notify(`${contested} has changed on disk. Your edits to it here are in a copy, in the library.`);

  let project = workspace.project.value;
  for (const name of deletedFiles(project, fresh, known)) {
    project = removeFile(project, name);
    known.delete(name);
  }
  for (const [name, code] of changed) {
    const pass = fresh.passes.find((each) => each.name === name);
    project = pass ? setCode(addPass(project, pass), name, code) : putFiles(project, [{ name, code }]);
    known.set(name, code);
  }
  workspace.edit(() => project);
}
