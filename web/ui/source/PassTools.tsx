// Adding and removing a project's tabs.
import type { JSX } from 'preact';
import { addPass, findPass, removePass } from '../../project/edit';
import { MESH_NAMES, PASS_NAMES, type PassName } from '../../project/model';
import { TEMPLATES } from '../../project/templates';
import { optionsOf, Select } from '../widgets/fields';
import { Icon, IconButton } from '../widgets/Icon';
import { Menu } from '../widgets/Menu';
import { notify } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';

const HINTS: Partial<Record<PassName, string>> = {
  Vertex: 'Draws a mesh',
  Common: 'Shared code',
  'Cube A': 'A cube map',
  Sound: 'Plays on request',
};

function remove(workspace: Workspace, name: Exclude<PassName, 'Image'>): void {
  const [{ media }, opened] = [workspace.project.value, workspace.opened.value];
  const pass = findPass(workspace.project.value, name);
  workspace.edit((project) => removePass(project, name));
  const undo = () => {
    if (!pass || opened !== workspace.opened.value) return;
    workspace.edit((project) =>
      addPass({ ...project, media: [...new Set([...project.media, ...media])] }, pass),
    );
    workspace.look({ tab: name });
  };
  notify(`${name} was removed.`, { action: { label: 'Undo', run: undo } });
}

export function PassTools({ workspace }: { workspace: Workspace }): JSX.Element {
  const [project, tab, language] = [workspace.project.value, workspace.tab.value, workspace.language.value];
  const suits = (name: PassName) => (name === 'Vertex' ? language === 'glsl' : language === 'shadertoy');
  const items = PASS_NAMES.filter((name) => !findPass(project, name) && suits(name)).map((name) => ({
    label: name,
    hint: HINTS[name],
    run() {
      workspace.edit((old) => addPass(old, { name, code: TEMPLATES[name], channels: [] }));
      workspace.look({ tab: name, highlight: undefined });
    },
  }));
  return (
    <>
      {items.length > 0 && (
        <Menu label="Add a tab" class="icon-button" items={items}>
          <Icon name="plus" />
        </Menu>
      )}
      <span class="spacer" />
      {findPass(project, 'Vertex') && (
        <Select
          label="Mesh"
          options={optionsOf(MESH_NAMES)}
          value={project.mesh ?? 'sphere'}
          onChange={(mesh) => workspace.edit((old) => ({ ...old, mesh }))}
        />
      )}
      {tab !== 'Image' && (
        <IconButton icon="trash" label={`Remove ${tab}`} onClick={() => remove(workspace, tab)} />
      )}
    </>
  );
}
