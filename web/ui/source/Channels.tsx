// The channels of the open tab that are in use, and the others on request.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { channelFor } from '../../render/prepare';
import { useLoaded } from '../widgets/hooks';
import { type ChannelUse, channelsOf } from '../workspace/channels';
import type { Workspace } from '../workspace/workspace';
import { InputSwatch, inputLabel } from './InputTile';

const showsAll = signal(false);

function isInUse({ slot, chosen }: ChannelUse): boolean {
  return slot !== undefined || (chosen?.input.kind ?? 'none') !== 'none';
}

/** The button that shows the channels which are not in use, where there are any. */
export function ChannelsSwitch({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const channels = channelsOf(workspace, workspace.tab.value);
  if (!channels.some((channel) => channel.isDeclared && !isInUse(channel))) return null;
  const toggle = () => {
    showsAll.value = !showsAll.value;
  };
  return (
    <button
      type="button"
      class="quiet"
      title="Show the channels that are not in use"
      aria-pressed={showsAll.value}
      onClick={toggle}
    >
      Channels
    </button>
  );
}

export function Channels({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const [editing, setEditing] = useState<number | undefined>(undefined);
  const dialog = useLoaded(
    () => (editing === undefined ? undefined : import('./ChannelDialog')),
    [editing],
  ).value;
  const tiles = channelsOf(workspace, workspace.tab.value)
    .filter((use) => isInUse(use) || use.index === editing || (use.isDeclared && showsAll.value))
    .map(({ index, name, chosen, slot }) => {
      const channel = chosen ?? channelFor(undefined, slot);
      const isStandIn = chosen ? chosen.standInFor !== undefined : channel.input.kind === 'texture';
      return { index, name, channel, isStandIn };
    });
  if (tiles.length === 0) return null;

  const edited = tiles.find(({ index }) => index === editing);
  // What is dropped on the open dialog goes to its channel.
  return (
    <div class="channels" data-channel={editing}>
      {tiles.map(({ index, name, channel: { input }, isStandIn }) => (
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
            <small>{inputLabel(input, workspace.project.value) + (isStandIn ? ' · stand-in' : '')}</small>
          </span>
        </button>
      ))}
      {edited && dialog && (
        <dialog.ChannelDialog workspace={workspace} {...edited} onClose={() => setEditing(undefined)} />
      )}
    </div>
  );
}
