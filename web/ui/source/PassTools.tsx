// Adding and removing a project's tabs.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Language } from '../../compiler/types';
import { addPass, findPass, removeFile, removePass } from '../../project/edit';
import { MESH_NAMES, PASS_NAMES, type PassName } from '../../project/model';
import { templateFor } from '../../project/templates';
import { optionsOf, Select } from '../widgets/fields';
import { Icon, IconButton } from '../widgets/Icon';
import { Menu, type MenuItem } from '../widgets/Menu';
import { reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { ChannelsSwitch } from './Channels';

const HINTS: Partial<Record<PassName, string>> = {
  Vertex: 'Draws a mesh',
  Common: 'Shared code',
  'Cube A': 'A cube map',
  Sound: 'Plays on request',
  'Compute A': 'Kernels that run first',
};

/** The languages that have `#include`. */
const INCLUDING: (Language | undefined)[] = ['shadertoy', 'glsl', 'hlsl'];

function isLoneVertexShader({ project, build }: Workspace): boolean {
  if (findPass(project.value, 'Vertex')) return false;
  const summary = build.value?.passes.get('Image')?.summary;
  const stages = summary?.reflection?.entryPoints.map(({ stage }) => stage) ?? [summary?.stage];
  return stages.join() === 'vertex';
}

/** What the + menu offers. */
function additions(workspace: Workspace): MenuItem[] {
  const project = workspace.project.value;
  if (isLoneVertexShader(workspace)) {
    const add = async () => {
      const { addFragmentShader } = await import('../../project/pairs');
      workspace.edit((old) => addFragmentShader(old, workspace.language.value));
    };
    return [
      { label: 'Fragment shader', hint: 'Draws this on a mesh', run: () => add().catch(reportFailure) },
    ];
  }
  const language = workspace.language.value;
  const add = (name: PassName, code: string) => {
    // Unless its language is set, a project with Common or a buffer is read as Shadertoy's.
    workspace.edit((old) =>
      addPass(language === 'wgsl' ? { ...old, language } : old, { name, code, channels: [] }),
    );
    workspace.look({ tab: name, highlight: undefined });
  };
  return PASS_NAMES.flatMap((name) => {
    const code = templateFor(name, language);
    if (code === undefined || findPass(project, name)) return [];
    return { label: name, hint: HINTS[name], run: () => add(name, code) };
  });
}

export function PassTools({ workspace }: { workspace: Workspace }): JSX.Element {
  const project = workspace.project.value;
  const tab = workspace.tab.value;
  const file = workspace.file.value;
  const [dialog, setDialog] = useState<typeof import('./FilesDialog') | undefined>(undefined);
  const showFiles = () => import('./FilesDialog').then(setDialog, reportFailure);
  const items = additions(workspace);
  if (INCLUDING.includes(workspace.language.value))
    items.push({ label: 'File…', hint: 'For #include', run: showFiles });
  // The button goes with the tab, so the focus moves to the first tab, which is the one that opens.
  const remove = () => {
    document.querySelector<HTMLElement>('.source-pane [role="tab"]')?.focus();
    if (file) workspace.edit((old) => removeFile(old, file));
    else if (tab !== 'Image') workspace.edit((old) => removePass(old, tab));
    workspace.look({ tab: 'Image', highlight: undefined });
  };
  return (
    <>
      {items.length > 0 && (
        <Menu label="Add a tab" class="icon-button" items={items}>
          <Icon name="plus" />
        </Menu>
      )}
      <span class="spacer" />
      {Boolean(project.files?.length) && (
        <button type="button" class="quiet" onClick={showFiles}>
          Files
        </button>
      )}
      {dialog && <dialog.FilesDialog workspace={workspace} onClose={() => setDialog(undefined)} />}
      <ChannelsSwitch workspace={workspace} />
      {findPass(project, 'Vertex') && (
        <Select
          label="Mesh"
          options={optionsOf(MESH_NAMES)}
          value={project.mesh ?? workspace.running.value?.scene.passes.find(({ draw }) => draw)?.draw?.mesh}
          onChange={(mesh) => workspace.edit((old) => ({ ...old, mesh }))}
        />
      )}
      {(file || tab !== 'Image') && (
        <IconButton icon="trash" label={`Remove ${file ?? tab}`} onClick={remove} />
      )}
    </>
  );
}
