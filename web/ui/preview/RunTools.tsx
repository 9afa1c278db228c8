// The buttons for a project with kernels, storage or a vertex function of its own.
import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';

interface RunToolsProps {
  workspace: Workspace;
  hasTables: boolean;
  /** What the user chose, if they have. */
  wantsTables: Signal<boolean | undefined>;
}

export function RunTools({ workspace, hasTables, wantsTables }: RunToolsProps): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const dialog = useLoaded(() => (isOpen ? import('./RunDialog') : undefined), [isOpen]).value;
  const store = workspace.running.value?.scene.store;
  if (!store) return null;
  const toggleTables = () => {
    wantsTables.value = !hasTables;
  };
  return (
    <>
      {store.buffers.length > 0 && (
        <IconButton icon="layers" label="Show the buffers" pressed={hasTables} onClick={toggleTables} />
      )}
      <IconButton icon="settings" label="Run settings" onClick={() => setOpen(true)} />
      {isOpen && dialog && <dialog.RunDialog workspace={workspace} onClose={() => setOpen(false)} />}
    </>
  );
}
