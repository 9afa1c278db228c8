// The picture, its clock, and what feeds it.
import { useComputed } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import type { Workspace } from '../workspace/workspace';
import { Controls } from './Controls';
import { Stage } from './Stage';
import { Storage } from './Storage';
import { Transport } from './Transport';

/** Notes under the picture: its author and licence, and why it may differ from what the author saw. */
function Footnotes({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const text = useComputed(() => {
    const { title, author, licence, passes } = workspace.project.value;
    const { api, refusal, channelProblems } = workspace.status.value;
    const hasStandIns = passes.some(({ channels }) => channels.some((channel) => channel?.standInFor));
    const notes = [
      author && `“${title}” by ${author}`,
      licence,
      hasStandIns && 'Shadertoy’s media are replaced by stand-ins',
      ...channelProblems,
      api === 'WebGL2' && !refusal && 'No WebGPU here: drawn with WebGL2',
    ];
    return notes.filter(Boolean).join(' · ');
  }).value;
  return text ? <p class="footnotes">{text}</p> : null;
}

function Refusal({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const refusal = useComputed(() => workspace.status.value.refusal).value;
  if (!refusal) return null;
  return (
    <details class="footnotes refusal">
      <summary>This browser’s WebGPU refused: drawn with WebGL2</summary>
      <pre>{refusal}</pre>
    </details>
  );
}

/** The children go over the picture. */
export function PreviewPane({
  workspace,
  children,
}: {
  workspace: Workspace;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <section class="pane preview-pane" aria-label="Picture">
      <div class="picture">
        <Stage workspace={workspace} />
        <Storage workspace={workspace} />
        {children}
      </div>
      <Transport workspace={workspace} />
      <Controls workspace={workspace} />
      <Footnotes workspace={workspace} />
      <Refusal workspace={workspace} />
    </section>
  );
}
