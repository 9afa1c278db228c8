// The four channels of the open tab.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { findPass } from '../../project/edit';
import { CHANNEL_COUNT } from '../../project/model';
import { slotsOf } from '../../render/core/scene';
import { channelFor } from '../../render/prepare';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';
import { InputSwatch, inputLabel } from './InputTile';

export function Channels({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const [editing, setEditing] = useState<number | undefined>(undefined);
  const dialog = useLoaded(
    () => (editing === undefined ? undefined : import('./ChannelDialog')),
    [editing],
  ).value;
  const [project, tab] = [workspace.project.value, workspace.tab.value];
  const running = workspace.running.value?.scene.passes.find(({ name }) => name === tab);
  const slots = running ? slotsOf(running) : [];
  const isShadertoy = (workspace.language.value ?? 'shadertoy') === 'shadertoy';
  if (tab === 'Common' || tab === 'Vertex' || (!isShadertoy && slots.length === 0)) return null;

  const tiles = Array.from({ length: CHANNEL_COUNT }, (_, index) => {
    const slot = slots.find(({ channel }) => channel === index);
    const chosen = findPass(project, tab)?.channels[index];
    const channel = chosen ?? channelFor(undefined, slot);
    const isStandIn = chosen ? chosen.standInFor !== undefined : channel.input.kind === 'texture';
    const name = slot?.texture.name ?? (isShadertoy ? `iChannel${index}` : undefined);
    return { index, name, channel, isStandIn };
  });
  const edited = tiles[editing ?? -1];
  return (
    <div class={slots.length > 0 ? 'channels' : 'channels unused'}>
      {tiles.map(
        ({ index, name, channel: { input }, isStandIn }) =>
          name && (
            <button
              key={index}
              type="button"
              class="channel"
              data-channel={index}
              onClick={() => setEditing(index)}
            >
              <InputSwatch input={input} />
              <span>
                <code>{name}</code>
                <small>{inputLabel(input, project) + (isStandIn ? ' · stand-in' : '')}</small>
              </span>
            </button>
          ),
      )}
      {edited && dialog && (
        <dialog.ChannelDialog workspace={workspace} {...edited} onClose={() => setEditing(undefined)} />
      )}
    </div>
  );
}
