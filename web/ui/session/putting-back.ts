// Returns a removed tab or file to its project.
import { addMedia, addPass, findPass, removePass, setChannel } from '../../project/edit';
import type { Project } from '../../project/model';
import type { Removal } from '../../project/removals';
import { setBuffer } from '../../project/running';
import { erase } from '../../project/shelves';
import { notify } from '../widgets/notices';
import { withinLimit } from '../workspace/media';
import { addFiles } from '../workspace/named-files';
import type { Session } from './session';

/** Whatever has taken the part's place goes to the trash in turn, as any edit sends it there. */
function returnPart({ workspace }: Session, { part, document }: Removal): void {
  const { name, tab, channel, buffer } = part;
  if (part.isNamedFile) {
    addFiles(workspace, document.project.files?.filter((file) => file.name === name) ?? []);
    workspace.showTab(name);
    return;
  }
  const pass = findPass(document.project, tab);
  if (!pass) return;
  const withMedia = (project: Project) => withinLimit(addMedia(project, document.project.media), name);
  const hasTab = findPass(workspace.project.value, tab) !== undefined;
  if (buffer !== undefined) {
    const { file, length } = document.project.buffers?.find((old) => old.name === buffer) ?? {};
    workspace.edit((project) => setBuffer(withMedia(project), buffer, { start: 'file', file, length }));
  } else if (channel !== undefined) {
    const channels = pass.channels.map((old, index) => (index === channel ? old : null));
    workspace.edit((project) => {
      const withTab = addPass(withMedia(project), { ...pass, channels });
      return setChannel(withTab, tab, channel, channels[channel] ?? null);
    });
  } else {
    if (hasTab && tab !== 'Image') workspace.edit((project) => removePass(project, tab));
    workspace.edit((project) => addPass(withMedia(project), pass));
    if (hasTab) notify(`${tab} is back. The one that had taken its place is in the trash.`);
  }
  workspace.look({ tab, highlight: undefined });
}

/** Opens the project that has the id `home`. If that is gone for good, the part brings its own copy of it. */
export async function putBack(session: Session, removal: Removal, home: string): Promise<void> {
  const { keeper } = session;
  await keeper.flush();
  if (home === session.entryId) {
    returnPart(session, removal);
  } else if (await keeper.library.entry(home)) {
    if (!(await session.openEntry(home))) return;
    returnPart(session, removal);
  } else if (!(await session.openAndKeep(removal.document, 'copy'))) {
    return;
  }
  await keeper.flush();
  if (keeper.state.value === 'failed') return;
  const entry = await keeper.library.entry(removal.id);
  if (entry) await erase(keeper.library, [entry]);
  keeper.announce();
}
