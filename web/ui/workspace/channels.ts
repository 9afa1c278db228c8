// A tab's channels: what the user chose for each, and what the running shader makes of it.
import { findPass } from '../../project/edit';
import { CHANNEL_COUNT, type Channel, type PassName } from '../../project/model';
import { type Slot, slotsOf } from '../../render/core/scene';
import type { Workspace } from './workspace';

export interface ChannelUse {
  index: number;
  name: string;
  chosen?: Channel | null;
  /** Missing where the shader does not read the channel. */
  slot?: Slot;
  /** Whether the language declares it for the shader, as Shadertoy does. */
  isDeclared: boolean;
}

export function channelsOf(workspace: Workspace, tab: PassName): ChannelUse[] {
  if (tab === 'Common' || tab === 'Vertex') return [];
  const running = workspace.running.value?.scene.passes.find(({ name }) => name === tab);
  const slots = running ? slotsOf(running) : [];
  const isDeclared = (workspace.language.value ?? 'shadertoy') === 'shadertoy';
  return Array.from({ length: CHANNEL_COUNT }, (_, index) => {
    const slot = slots.find(({ channel }) => channel === index);
    const name = slot?.texture.name ?? (isDeclared ? `iChannel${index}` : `Channel ${index}`);
    return { index, name, chosen: findPass(workspace.project.value, tab)?.channels[index], slot, isDeclared };
  });
}
