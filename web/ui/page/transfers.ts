// What is dropped on the page, or pasted into it, and is more than code.
import { ask } from '../../compiler/shared';
import { findPass } from '../../project/edit';
import { isMedia, looksLikeJson, readJson } from '../../project/files';
import { isShadertoyAddress } from '../../project/shadertoy';
import type { Session } from '../session/session';
import { notify, reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';

const SHADERTOY_HINT =
  'Shadertoy does not let other sites read its shaders. Open it there and copy the code from its editor, or export it as JSON and drop the file here.';

function take(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/** A picture or a sound goes to the channel that it is dropped on, or else to the first that is free. */
async function dropMedia(workspace: Workspace, file: File, target: Element): Promise<void> {
  const aimed = target.closest<HTMLElement>('[data-channel]')?.dataset.channel;
  const channels = findPass(workspace.project.value, workspace.tab.value)?.channels ?? [];
  const free = [0, 1, 2, 3].find((index) => (channels[index]?.input.kind ?? 'none') === 'none');
  const index = aimed === undefined ? free : Number(aimed);
  if (index === undefined)
    throw new Error('All four channels are in use. Drop the file on the one to replace.');
  const { putFileOnChannel } = await import('../source/ChannelDialog');
  await putFileOnChannel(workspace, index, file);
  notify(`${file.name} is on channel ${index}.`);
}

export function acceptTransfers(workspace: Workspace, session: Session): void {
  const onDrop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    const [first] = files;
    if (!first) return;
    take(event);
    const done = isMedia(first)
      ? dropMedia(workspace, first, event.target as Element)
      : session.openFiles(files);
    done.catch(reportFailure);
  };
  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if ((event.target as Element).closest('input, textarea')) return;
    // An address pasted into a comment is just text, so the paste goes ahead.
    if (isShadertoyAddress(text)) notify(SHADERTOY_HINT);
    if (!looksLikeJson(text)) return;
    take(event);
    readJson(ask, text)
      .then((documents) => session.import(documents))
      .catch(reportFailure);
  };
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  addEventListener('drop', onDrop, { capture: true });
  addEventListener('paste', onPaste, { capture: true });
}
