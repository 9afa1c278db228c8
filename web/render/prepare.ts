// Readies one pass of a scene: the source of its program, and then a feed for each of its channels.
import type { Binding, Member } from '../compiler/types';
import { channelOf } from '../project/edit';
import { BUFFER_NAMES, CHANNEL_COUNT, type Channel } from '../project/model';
import type { Feeds, OpenFeed } from './channels/feeds';
import { bindingsOf, entryPoint, PreviewError, type ProgramSource } from './core/backend';
import { inputFor } from './core/inputs';
import { BACKBUFFER, channelDimension, type Scene, type ScenePass, type Slot, slotsOf } from './core/scene';
import { targetShape } from './targets';
import { dimensionOf, standIn } from './textures/catalog';

export interface PreparedPass extends ScenePass {
  /** Of the draw, or else of the first kernel. */
  source: ProgramSource;
  slots: Slot[];
  /** With a stand-in wherever the user's choice will not do. */
  channels: Channel[];
  inputs: Map<Member, ReturnType<typeof inputFor>>;
}

export interface Reading {
  channel: Channel;
  feed: OpenFeed;
}

function slotOn(slots: Slot[], channel: number): Slot | undefined {
  return slots.find((slot) => slot.channel === channel);
}

/** The user's choice where it is of the type that the code reads, else a stand-in. */
export function channelFor(chosen: Channel | null | undefined, slot: Slot | undefined): Channel {
  if (!slot) return chosen ?? channelOf({ kind: 'none' });
  const dimension = channelDimension(slot.texture);
  if (chosen && (dimensionOf(chosen.input) ?? dimension) === dimension) return chosen;
  if (slot.usual && dimension === '2d') return slot.usual;
  const buffer = slot.texture.name === `u_buffer${slot.channel}` ? BUFFER_NAMES[slot.channel] : undefined;
  return channelOf(buffer ? { kind: 'pass', pass: buffer } : standIn(dimension, slot.channel));
}

/** A `sampler2D` that is only fetched from still declares its sampler. */
function isUsed({ group, binding }: Binding, { shader, vertex }: ScenePass): boolean {
  const unused = [...(shader.unusedBindings ?? []), ...(vertex?.unusedBindings ?? [])];
  return !unused.some((place) => place[0] === group && place[1] === binding);
}

function unfilteredTextures(pass: ScenePass, slots: Slot[], channels: Channel[]): string[] {
  const samplers = bindingsOf(pass).filter((binding) => binding.kind === 'sampler' && isUsed(binding, pass));
  const sampled = samplers.map(({ name }) => name);
  // A sampler declared apart may be used with any texture.
  if (sampled.some((name) => name !== BACKBUFFER && !slots.some(({ texture }) => texture.name === name)))
    return [];
  return slots
    .filter(
      ({ texture, channel }) => channels[channel]?.filter === 'nearest' || !sampled.includes(texture.name),
    )
    .map(({ texture }) => texture.name);
}

export function prepare(pass: ScenePass, { origin, store }: Scene): PreparedPass {
  const { shader, vertex, draw, kernels } = pass;
  if (!entryPoint(shader, 'fragment') && !entryPoint(shader, 'compute')) {
    const stage = shader.reflection.entryPoints[0]?.stage;
    throw new PreviewError(
      stage === 'vertex'
        ? 'A vertex shader draws nothing alone. Open it together with a fragment shader, or choose + and then “Fragment shader”.'
        : 'There is no fragment or compute shader to preview.',
    );
  }
  const slots = slotsOf(pass);
  const length = Math.max(CHANNEL_COUNT, ...slots.map(({ channel }) => channel + 1));
  const channels = Array.from({ length }, (_, index) =>
    channelFor(pass.channels[index], slotOn(slots, index)),
  );
  const { format } = targetShape(pass.name, { width: 1, height: 1 });
  const members = bindingsOf(pass).flatMap((binding) => binding.members ?? []);
  const dispatch = kernels?.find((kernel) => kernel.shader === shader)?.dispatch;
  const exactCopies = store?.copies?.filter(({ of }) => of.format === 'rgba32f') ?? [];
  const unfiltered = [...unfilteredTextures(pass, slots, channels), ...exactCopies.map(({ name }) => name)];
  const isFlipped = pass.name === 'Image' && origin === 'lower-left';
  return {
    ...pass,
    source: {
      shader,
      vertex,
      draw,
      dispatch,
      format,
      isFlipped,
      unfiltered,
    },
    slots,
    channels,
    inputs: new Map(members.map((member) => [member, inputFor(member)])),
  };
}

/** Opens a feed for each of the pass's channels. */
export async function openReadings(pass: PreparedPass, scene: Scene, feeds: Feeds): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const [index, channel] of pass.channels.entries()) {
    const read = slotOn(pass.slots, index)?.texture;
    const dimension = read ? channelDimension(read) : (dimensionOf(channel.input) ?? '2d');
    readings.push({ channel, feed: await feeds.open(channel, dimension, scene) });
  }
  return readings;
}
