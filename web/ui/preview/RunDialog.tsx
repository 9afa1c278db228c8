// How the project runs: each tab's draw and kernels, and the storage buffers.
import type { JSX } from 'preact';
import { withTodaysDefaults } from '../../scene/legacy';
import { Dialog } from '../widgets/Dialog';
import type { Workspace } from '../workspace/workspace';
import { BufferFields } from './BufferFields';
import { DrawFields } from './DrawFields';
import { KernelFields } from './KernelFields';
import { OverrideFields } from './OverrideFields';

export function RunDialog({ workspace, onClose }: { workspace: Workspace; onClose(): void }): JSX.Element {
  const scene = workspace.running.value?.scene;
  const { problem } = workspace.status.value;
  const store = scene?.store;
  return (
    <Dialog title="Run settings" onClose={onClose}>
      {workspace.project.value.legacy && (
        <p class="note">
          As in the version that made this project, only a module’s first fragment function or first kernel
          runs.{' '}
          <button type="button" class="link" onClick={() => workspace.edit(withTodaysDefaults)}>
            Use today’s defaults
          </button>
        </p>
      )}
      {scene?.passes.map((pass) => (
        <div key={pass.name} class="run-settings">
          <h3>{pass.name}</h3>
          {pass.kernels?.map((kernel) => (
            <KernelFields key={kernel.name} workspace={workspace} pass={pass} kernel={kernel} />
          ))}
          <DrawFields workspace={workspace} pass={pass} />
        </div>
      ))}
      {scene && store && store.buffers.length > 0 && (
        <div class="run-settings">
          <h3>Storage buffers</h3>
          {store.buffers.map((buffer) => (
            <BufferFields
              key={buffer.binding.name}
              workspace={workspace}
              scene={scene}
              store={store}
              buffer={buffer}
            />
          ))}
        </div>
      )}
      <OverrideFields workspace={workspace} />
      <p class={problem ? 'note warning' : 'note'} role="status">
        {problem ?? 'An empty box follows the code. The settings are kept in the project and in its link.'}
      </p>
    </Dialog>
  );
}
