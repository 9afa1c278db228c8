// A button for each channel, under the editor. Many shaders have none, so this loads when one is needed.
import type { JSX } from 'preact';
import { channelFor } from '../../render/prepare';
import { useLoaded } from '../widgets/hooks';
import type { ChannelUse } from '../workspace/channels';
import type { Workspace } from '../workspace/workspace';
import { InputSwatch, inputLabel } from './InputTile';

interface ChannelTilesProps {
  workspace: Workspace;
  channels: ChannelUse[];
  /** The channel whose dialog is open. */
  editing?: number;
  onEdit(index: number | undefined): void;
}

export function ChannelTiles({ workspace, channels, editing, onEdit }: ChannelTilesProps): JSX.Element {
  const dialog = useLoaded(
    () => (editing === undefined ? undefined : import('./ChannelDialog')),
    [editing],
  ).value;
  const tiles = channels.map(({ index, name, chosen, slot }) => {
    const channel = chosen ?? channelFor(undefined, slot);
    const isStandIn = chosen ? chosen.standInFor !== undefined : channel.input.kind === 'texture';
    return { index, name, channel, isStandIn };
  });
  const edited = tiles.find(({ index }) => index === editing);
  // What is dropped on the open dialog goes to its channel.
  return (
    <div class="channels" data-channel={editing}>
      {tiles.map(({ index, name, channel: { input }, isStandIn }) => (
        <button key={index} type="button" class="channel" data-channel={index} onClick={() => onEdit(index)}>
          <InputSwatch input={input} />
          <span>
            <code>{name}</code>
            <small>{inputLabel(input, workspace.project.value) + (isStandIn ? ' · stand-in' : '')}</small>
          </span>
        </button>
      ))}
      {edited && dialog && (
        <dialog.ChannelDialog workspace={workspace} {...edited} onClose={() => onEdit(undefined)} />
      )}
    </div>
  );
}
