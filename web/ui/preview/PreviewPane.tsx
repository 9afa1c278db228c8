// The picture, its clock, and what feeds it.
import { useComputed, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { hasPicture } from '../../render/core/scene';
import { withTodaysDefaults } from '../../scene/legacy';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';
import { RunTools } from './RunTools';
import { Stage } from './Stage';
import { Transport } from './Transport';

/** Notes under the picture: its author and licence, and why it may differ from what the author saw. */
function Footnotes({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const text = useComputed(() => {
    const { title, author, licence, passes } = workspace.project.value;
    const { api, refusal, channelProblems } = workspace.status.value;
    const host = workspace.running.value?.scene.passes[0]?.hosting?.label;
    const hasStandIns = passes.some(({ channels }) => channels.some((channel) => channel?.standInFor));
    const notes = [
      author && `“${title}” by ${author}`,
      licence,
      host && `Run as in ${host}`,
      hasStandIns && `${host ? 'Its textures' : 'Shadertoy’s media'} are replaced by stand-ins`,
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

function OldDefaults({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const isShown = useComputed(() => workspace.build.value && workspace.needsOldDefaults.value).value;
  if (!isShown) return null;
  return (
    <p class="footnotes old-defaults">
      This project keeps an older version’s defaults.{' '}
      <button type="button" class="link" onClick={() => workspace.edit(withTodaysDefaults)}>
        Use today’s
      </button>
    </p>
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
  const wantsTables = useSignal<boolean | undefined>(undefined);
  const hasTables = useComputed(() => {
    const scene = workspace.running.value?.scene;
    if (!scene?.store?.buffers.length) return false;
    return wantsTables.value ?? (!hasPicture(scene) || workspace.view.value.plot !== undefined);
  }).value;
  const hasControls = useComputed(() => workspace.controls.value.length > 0).value;
  const tables = useLoaded(() => (hasTables ? import('./Storage') : undefined), [hasTables]).value;
  const controls = useLoaded(() => (hasControls ? import('./Controls') : undefined), [hasControls]).value;
  return (
    <section class="pane preview-pane" aria-label="Picture">
      <div class="picture">
        <Stage workspace={workspace} />
        {hasTables && tables && <tables.Storage workspace={workspace} />}
        {children}
      </div>
      <Transport workspace={workspace}>
        <RunTools workspace={workspace} hasTables={hasTables} wantsTables={wantsTables} />
      </Transport>
      {controls && <controls.Controls workspace={workspace} />}
      <Footnotes workspace={workspace} />
      <Refusal workspace={workspace} />
      <OldDefaults workspace={workspace} />
    </section>
  );
}
