// The channels of the open tab that are in use, and the others on request.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoaded } from '../widgets/hooks';
import { type ChannelUse, channelsOf } from '../workspace/channels';
import type { Workspace } from '../workspace/workspace';

const showsAll = signal(false);

function openChannels(workspace: Workspace): ChannelUse[] {
  return workspace.file.value ? [] : channelsOf(workspace, workspace.tab.value);
}

function isInUse({ slot, chosen }: ChannelUse): boolean {
  return slot !== undefined || (chosen?.input.kind ?? 'none') !== 'none';
}

/** The button that shows the channels which are not in use, where there are any. */
export function ChannelsSwitch({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const channels = openChannels(workspace);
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
  const shown = openChannels(workspace).filter(
    (use) => isInUse(use) || use.index === editing || (use.isDeclared && showsAll.value),
  );
  const hasTiles = shown.length > 0;
  const { value: tiles, error } = useLoaded(
    () => (hasTiles ? import('./ChannelTiles') : undefined),
    [hasTiles],
  );
  if (error) return <p class="empty error">The channels could not be shown: {error.message}</p>;
  if (!hasTiles || !tiles) return null;
  return <tiles.ChannelTiles workspace={workspace} channels={shown} editing={editing} onEdit={setEditing} />;
}
