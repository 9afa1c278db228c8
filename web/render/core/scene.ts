// A compiled project: all that the renderer is given.
import type { Binding, Hosting } from '../../compiler/types';
import {
  CHANNEL_COUNT,
  type Channel,
  type KernelSettings,
  type Media,
  type PassName,
} from '../../project/model';
import {
  bindingsOf,
  type Dimension,
  type Dispatch,
  type Draw,
  entryPoint,
  pictureOf,
  type Shader,
  type StorePlan,
} from './backend';

export interface Kernel extends Required<Omit<KernelSettings, 'size'>> {
  shader: Shader;
  dispatch: Dispatch;
}

export interface ScenePass {
  name: PassName;
  /** The fragment shader, or else the first kernel. */
  shader: Shader;
  vertex?: Shader;
  /** Goes with `vertex`. */
  draw?: Draw;
  /** They run in this order, before the pass draws. */
  kernels?: Kernel[];
  channels: (Channel | null)[];
  hosting?: Hosting;
  /** For each channel, what the host would have there. */
  usualChannels?: Channel[];
  /** Set where the host's passes run. It fills the picture from what the last of them drew. */
  show?: Shader;
}

export interface Scene {
  /** In the order in which a frame draws them, and then any Sound pass. */
  passes: ScenePass[];
  /** Where the source has y = 0, which pictures and the mouse follow. */
  origin: 'lower-left' | 'top-left';
  alpha: 'opaque' | 'premultiplied';
  store?: StorePlan;
  /** Set where textures keep their colours as they are, though the picture's are premultiplied. */
  hasStraightTextures?: boolean;
  /** Whether the code might be some host's, whether or not it runs as such. */
  resemblesHost?: boolean;
  media: Media[];
  /** The values of the uniforms that stand for a number of the source while it is being changed. */
  numbers?: Map<string, readonly number[]>;
  /** Gives the passes with GLSL for WebGL2 added. That needs the full compiler, so it is made only on demand. */
  passesForWebGl?(): Promise<ScenePass[]>;
}

/** glslsandbox's name for the frame before. */
export const BACKBUFFER = 'backbuffer';

export function readsBackbuffer(pass: ScenePass): boolean {
  return bindingsOf(pass).some(({ name }) => name === BACKBUFFER);
}

/** Whether the pass keeps something of its own from one frame to the next. */
export function remembers(pass: ScenePass): boolean {
  const startsOnce = pass.kernels?.some(({ runs }) => runs === 'once');
  return (
    startsOnce ||
    pass.hosting?.passes.some(({ isPersistent }) => isPersistent) ||
    readsBackbuffer(pass) ||
    bindingsOf(pass).some((binding) => binding.access === 'read-write' || isCopy(binding))
  );
}

/** What a pass with no fragment shader shows: the picture of the last of its kernels that has one. */
export function pictureOfPass({ kernels = [] }: ScenePass): Binding | undefined {
  return kernels.flatMap(({ shader, runs }) => (runs !== 'never' && pictureOf(shader)) || []).at(-1);
}

export function hasPicture({ passes }: Scene): boolean {
  return passes.some(
    (pass) =>
      pass.name === 'Image' && (entryPoint(pass.shader, 'fragment')?.outputs.length || pictureOfPass(pass)),
  );
}

export function numberedChannel(name: string): number | undefined {
  const [, own, hosts] = /^(?:iChannel|u_buffer)([0-3])$|^channel (\d+)/.exec(name) ?? [];
  return (own ?? hosts) ? Number(own ?? hosts) : undefined;
}

/** The kind of channel behind a texture. An array has the channel's texture as its one layer. */
export function channelDimension({ dimension = '2d' }: Binding): Dimension {
  return dimension.replace('-array', '') as Dimension;
}

const isCopy = ({ feed }: Binding): boolean => feed?.startsWith('copy') ?? false;

export function isChannel(binding: Binding): boolean {
  const { kind, sampleType = 'float', dimension } = binding;
  return (
    (kind === 'texture' || kind === 'external-texture') &&
    sampleType === 'float' &&
    dimension !== '1d' &&
    !isCopy(binding)
  );
}

/** Whether uniforms or a channel feed it. Every other resource is in the scene's store. */
export function isPlain(binding: Binding): boolean {
  return binding.kind === 'uniform-buffer' || binding.kind === 'sampler' || isChannel(binding);
}

export interface Slot {
  texture: Binding;
  channel: number;
  usual?: Channel;
}

/**
 * `iChannelN` and glslCanvas's `u_bufferN` read channel N. Other textures take the channels that are left, in
 * order, except beside an `iChannelN`: Shadertoy leaves those on channel 0, and its authors use that in Common.
 */
export function slotsOf(pass: Pick<ScenePass, 'shader' | 'vertex' | 'kernels' | 'usualChannels'>): Slot[] {
  const textures = bindingsOf(pass).filter(
    (binding) => isChannel(binding) && binding.name !== BACKBUFFER && binding.feed !== 'target',
  );
  const isShadertoy = textures.some(({ name }) => /^iChannel[0-3]$/.test(name));
  const first = textures.find(({ name }) => name === 'iChannel0')?.dimension ?? '2d';
  const numbered = textures.map(
    ({ name, dimension, feed }) =>
      numberedChannel(feed ?? name) ?? (isShadertoy && dimension === first ? 0 : -1),
  );
  const free = Array.from({ length: textures.length + CHANNEL_COUNT }, (_, i) => i).filter(
    (i) => !numbered.includes(i),
  );
  const names = [...new Set(textures.filter((_, i) => numbered[i] === -1).map(({ name }) => name))];
  return textures.map((texture, i) => {
    const channel = free[names.indexOf(texture.name)] ?? numbered[i] ?? 0;
    return { texture, channel, usual: pass.usualChannels?.[channel] };
  });
}

/** Whether a drag and the wheel should move the camera, and not be left to the page. */
export function hasCamera(pass: ScenePass): boolean {
  return (
    pass.vertex !== undefined &&
    !(pass.hosting && pass.draw?.mesh === 'quad') &&
    bindingsOf(pass).some(({ members }) =>
      members?.some(({ name, type }) => /^mat[34]$/.test(type) || /camera|eye|viewPos/i.test(name)),
    )
  );
}

export function readsKeys(pass: ScenePass): boolean {
  const members = bindingsOf(pass).flatMap((binding) => binding.members ?? []);
  return (
    pass.channels.some((channel) => channel?.input.kind === 'keyboard') ||
    members.some(({ feed }) => feed === 'keys')
  );
}

export function usesDevices({ passes }: Scene): boolean {
  const kinds = passes.flatMap(({ channels }) => channels.map((channel) => channel?.input.kind));
  return kinds.includes('camera') || kinds.includes('microphone');
}

export function hasSound({ passes, media }: Scene): boolean {
  return passes.some(({ name }) => name === 'Sound') || media.some(({ type }) => type.startsWith('audio/'));
}
