// The question before a project that could not be saved is left.
import { render } from 'preact';
import { projectFile } from '../../project/files';
import { Dialog } from '../widgets/Dialog';
import { saveFile } from '../widgets/files';
import type { Workspace } from '../workspace/workspace';
import type { Keeper } from './keeper';

function askToLeave({ document: unsaved }: Workspace): Promise<boolean> {
  const { title } = unsaved.project;
  const host = document.body.appendChild(document.createElement('div'));
  return new Promise((resolve) => {
    const answer = (leaves: boolean) => {
      render(null, host);
      host.remove();
      resolve(leaves);
    };
    const download = () => {
      saveFile(title, 'shaderscope.json', projectFile(unsaved));
      answer(true);
    };
    render(
      <Dialog title="Your changes are not saved" onClose={() => answer(false)}>
        <p>
          This browser’s storage would not take the changes to “{title}”. They will be lost if you open
          something else.
        </p>
        <div class="actions">
          <button type="button" class="quiet" onClick={() => answer(true)}>
            Discard them
          </button>
          <button type="button" class="quiet" onClick={() => answer(false)}>
            Stay here
          </button>
          <button type="button" class="primary" onClick={download}>
            Download and go on
          </button>
        </div>
      </Dialog>,
      host,
    );
  });
}

/** Tries to save once more, and asks only if that fails too. */
export async function mayLeave(keeper: Keeper, workspace: Workspace): Promise<boolean> {
  await keeper.flush();
  if (keeper.state.value !== 'failed') return true;
  const leaves = await askToLeave(workspace);
  if (leaves) keeper.abandon();
  return leaves;
}
