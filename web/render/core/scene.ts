// A compiled project: all that the renderer is given.
import type { Binding } from '../../compiler/types';
import { CHANNEL_COUNT, type Channel, type Media, type MeshName, type PassName } from '../../project/model';
import { bindingsOf, type Shader } from './backend';

export interface ScenePass {
  name: PassName;
  shader: Shader;
  vertex?: Shader;
  channels: (Channel | null)[];
}

export interface Scene {
  /** In the order in which a frame draws them, and then any Sound pass. */
  passes: ScenePass[];
  /** Where the source has y = 0, which pictures and the mouse follow. */
  origin: 'lower-left' | 'top-left';
  alpha: 'opaque' | 'premultiplied';
  mesh: MeshName;
  media: Media[];
  /** Gives the passes with GLSL for WebGL2 added. That needs the full compiler, so it is made only on demand. */
  passesForWebGl?(): Promise<ScenePass[]>;
}

/** glslsandbox's name for the frame before. */
export const BACKBUFFER = 'backbuffer';

export function numberedChannel(name: string): number | undefined {
  return /^(iChannel|u_buffer)[0-3]$/.test(name) ? Number(name.at(-1)) : undefined;
}

export interface Slot {
  texture: Binding;
  channel: number;
}

/**
 * `iChannelN` and glslCanvas's `u_bufferN` read channel N. Other textures take the channels that are left, in
 * order, except beside an `iChannelN`: Shadertoy leaves those on channel 0, and its authors use that in Common.
 */
export function slotsOf(pass: Pick<ScenePass, 'shader' | 'vertex'>): Slot[] {
  const textures = bindingsOf(pass).filter(({ kind, name }) => kind === 'texture' && name !== BACKBUFFER);
  const isShadertoy = textures.some(({ name }) => /^iChannel[0-3]$/.test(name));
  const first = textures.find(({ name }) => name === 'iChannel0')?.dimension ?? '2d';
  const numbered = textures.map(
    ({ name, dimension }) => numberedChannel(name) ?? (isShadertoy && dimension === first ? 0 : -1),
  );
  const free = Array.from({ length: textures.length + CHANNEL_COUNT }, (_, i) => i).filter(
    (i) => !numbered.includes(i),
  );
  const names = [...new Set(textures.filter((_, i) => numbered[i] === -1).map(({ name }) => name))];
  return textures.map((texture, i) => ({
    texture,
    channel: free[names.indexOf(texture.name)] ?? numbered[i] ?? 0,
  }));
}

export function usesDevices({ passes }: Scene): boolean {
  const kinds = passes.flatMap(({ channels }) => channels.map((channel) => channel?.input.kind));
  return kinds.includes('camera') || kinds.includes('microphone');
}

export function hasSound({ passes, media }: Scene): boolean {
  return passes.some(({ name }) => name === 'Sound') || media.some(({ type }) => type.startsWith('audio/'));
}
