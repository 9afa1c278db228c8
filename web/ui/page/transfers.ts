// What is dropped on the page, or pasted into it, and is more than code.
import { isShadertoyAddress, looksLikeJson } from '../../project/pasted';
import type { Session } from '../session/session';
import { notify, reportFailure } from '../widgets/notices';

const SHADERTOY_HINT =
  'Shadertoy does not let other sites read its shaders. Open it there and copy the code from its editor, or export it as JSON and drop the file here.';

function take(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function acceptTransfers(session: Session): void {
  const onDrop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    take(event);
    // The browser gives these only during the event.
    const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.some(({ isDirectory }) => isDirectory)) {
      import('../session/dropped')
        .then(async ({ filesOf }) => session.openFiles(await filesOf(entries)))
        .catch(reportFailure);
      return;
    }
    const channel = (event.target as Element).closest<HTMLElement>('[data-channel]')?.dataset.channel;
    session.openFiles(files, channel === undefined ? undefined : Number(channel)).catch(reportFailure);
  };
  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if ((event.target as Element).closest('input, textarea')) return;
    // An address pasted into a comment is just text, so the paste goes ahead.
    if (isShadertoyAddress(text)) notify(SHADERTOY_HINT);
    if (!looksLikeJson(text)) return;
    take(event);
    session.openFiles([new File([text], 'the pasted text')]).catch(reportFailure);
  };
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  addEventListener('drop', onDrop, { capture: true });
  addEventListener('paste', onPaste, { capture: true });
}
