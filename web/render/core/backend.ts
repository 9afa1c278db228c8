// What the renderer needs of a graphics API. WebGPU and WebGL2 each provide it, with the same
// layout in memory: row 0 of a texture is where `gl_FragCoord.y` and the v coordinate are 0.
import type { Binding, EntryPoint, Reflection, Varying } from '../../compiler/types';
import type { BufferSettings, Channel, Drawing, Media, MeshName } from '../../project/model';

export type Dimension = '2d' | '3d' | 'cube';
export type Format = 'rgba8unorm' | 'rgba8unorm-srgb' | 'rgba16float' | 'rgba32float';

export interface Size {
  width: number;
  height: number;
}

export interface Shape extends Size {
  dimension: Dimension;
  /** 6 for a cube, 1 for a flat texture. */
  layers: number;
  format: Format;
}

export type Picture = ImageBitmap | HTMLImageElement | HTMLVideoElement | OffscreenCanvas;

/** Bytes, or floats for a flat texture of `rgba32float`. */
export type Texels = Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;

/** How a picture is stored in a texture. */
export interface Storing {
  flip: boolean;
  /** Whether colours are multiplied by alpha. An `ImageBitmap` must have been made that way. */
  premultiply: boolean;
}

/** Starts as zeros. Its mipmaps are made when something first samples them after a change. */
export interface Texture {
  readonly shape: Shape;
  writeTexels(rgba: Texels): void;
  writePicture(picture: Picture, how: Storing): void;
  /** Copies the corner that both textures have, or else the whole of one as large, upside down. */
  copyFrom(source: Texture, how: 'corner' | 'flipped'): void;
  /** The texels of a flat `rgba8unorm` or `rgba32float` texture, from row 0. */
  read(): Promise<ArrayBuffer>;
  destroy(): void;
}

/** GLSL ES 3.00 for WebGL2, or else why there is none. */
export type Translation = { glsl: string } | { problem: string };

export interface Shader {
  wgsl: string;
  reflection: Reflection;
  /** The group and the number of each resource that the WGSL declares and never uses. */
  unusedBindings?: [number, number][];
  /** The values to give WGSL's overrides, each by its id or its name. */
  constants?: Record<string, number>;
  /** Set where the reflection has been narrowed to this entry point and to what it uses. */
  entry?: string;
  /** Of the entry point that draws. It is made only when WebGL2 needs it. */
  webgl?: Translation;
}

/** What a mesh gives to an attribute: something of the vertex, or the same four numbers to all. */
export type Attribute = 'position' | 'normal' | 'uv' | 'uv from the top' | 'rainbow' | readonly number[];

/** What a vertex function is given to draw. */
export interface Draw extends Required<Pick<Drawing, 'instances' | 'topology' | 'blend'>> {
  mesh: MeshName;
  attributes: Attribute[];
  /** Set where each vertex of the mesh is an instance. */
  isPerInstance?: boolean;
  /** Without it, as many as the mesh has, or 3 where there are no attributes. */
  vertices?: number;
}

/** A kernel's invocations along each axis, or one for each pixel of the picture or of a texture. */
export type Dispatch = [number, number, number] | 'picture' | { texture: string };

export interface BufferPlan extends Pick<BufferSettings, 'length' | 'start' | 'range' | 'file'> {
  binding: Binding;
  bytes: number;
}

export interface StorePlan {
  buffers: BufferPlan[];
  /** Pairs of buffers that trade contents, by name. */
  swaps: [string, string][];
  /** Of storage textures, where that is not the picture's. */
  size?: Size;
  /** Textures that get a copy of a storage texture after each dispatch that writes it. */
  copies?: { name: string; of: Binding }[];
  /** Whether a kernel's picture must be encoded as sRGB. */
  isLinear?: boolean;
}

/** Holds the resources that outlast a frame and are shared by a scene's programs. */
export interface Store {
  /** Of storage textures. */
  readonly size: Size;
  /** A `repeat` starts from what the frame before it started from, if that was drawn while paused. */
  beginFrame(pictureSize: Size, kind: 'first' | 'next' | 'repeat', isPaused: boolean): void;
  /** Swaps each pair of buffers that the kernel uses both of. */
  swap(kernel: Shader): void;
  /** Copies a storage texture into a target. */
  show(picture: Binding, target: Texture): void;
  /** The offset and the length are multiples of 4. */
  read(buffer: string, offset: number, length: number): Promise<ArrayBuffer>;
  clone(): Store;
  /** Frees everything. Each resource starts afresh when it is next needed. */
  clear(): void;
}

export interface ProgramSource {
  /** A fragment or a compute shader. */
  shader: Shader;
  /** Without one, the vertices hold a clip position and then each input of the fragment shader. */
  vertex?: Shader;
  draw?: Draw;
  dispatch?: Dispatch;
  format: Format;
  /** Textures that are never interpolated, so that 32-bit floats can be bound on any device. */
  unfiltered: string[];
  /** Set where the shader counts rows from the bottom, and its target is stored from the top. */
  isFlipped?: boolean;
}

export interface Sampling extends Pick<Channel, 'filter' | 'wrap'> {
  texture: Texture;
}

export interface Call {
  target: Texture;
  layer: number;
  /** Whether pixels that are discarded or not covered become zero, or else stay as they were. */
  clear: boolean;
  /** Four floats for each attribute of each vertex. */
  vertices: Float32Array<ArrayBuffer>;
  uniforms(buffer: Binding): ArrayBuffer;
  /** For a texture, or for a sampler, by its name. */
  sampling(name: string): Sampling;
  store?: Store;
}

export interface Program {
  run(call: Call): void;
  /** Frees whatever is as large as the picture, until it next runs. */
  rest?(): void;
  destroy(): void;
}

export interface Backend {
  readonly api: 'WebGPU' | 'WebGL2';
  readonly maxTextureSize: number;
  /** Settles when the device is gone, and all that was made from it. */
  readonly lost: Promise<unknown>;
  createTexture(shape: Shape): Texture;
  createProgram(source: ProgramSource): Promise<Program>;
  /** WebGL2 has no storage. */
  createStore?(plan: StorePlan, media: Media[]): Promise<Store>;
  /** Shows a texture with row 0 at the top. */
  present(texture: Texture, canvas: HTMLCanvasElement, alpha: 'opaque' | 'premultiplied'): void;
  /**
   * Runs `work`, waits for the GPU, and gives the milliseconds that it spent, where it can tell.
   * Rejects if the API refused any of the work.
   */
  measure(work: () => void): Promise<number | undefined>;
  destroy(): void;
}

/** The shader is valid, but this preview or this device cannot run it. The message says why. */
export class PreviewError extends Error {}

/** The browser has WebGPU, and it said no. WebGL2 may yet say yes. */
export class WebGpuRefusal extends PreviewError {
  constructor(reason: string) {
    super(`WebGPU: ${reason}`);
  }
}

/** How many mipmaps a texture has, counting the whole one. */
export function levelCount({ width, height }: Size): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export function flat({ width, height }: Size, format: Format): Shape {
  return { dimension: '2d', width, height, layers: 1, format };
}

export function entryPoint({ reflection }: Shader, stage: string): EntryPoint | undefined {
  return reflection.entryPoints.find((entry) => entry.stage === stage);
}

export function narrowed(shader: Shader, name: string): Shader {
  const { reflection } = shader;
  const entry = reflection.entryPoints.find((each) => each.name === name);
  const bindings = reflection.bindings.filter((_, index) => entry?.bindings.includes(index));
  const entryPoints = entry ? [{ ...entry, bindings: [...bindings.keys()] }] : [];
  return { ...shader, entry: name, reflection: { ...reflection, entryPoints, bindings } };
}

interface Stages extends Pick<ProgramSource, 'shader' | 'vertex'> {
  kernels?: { shader: Shader }[];
}

/** A binding that several entry points of a module use is listed once. */
export function bindingsOf({ shader, vertex, kernels = [] }: Stages): Binding[] {
  const shaders = [shader, vertex, ...kernels.map((kernel) => kernel.shader)];
  return [...new Set(shaders.flatMap((each) => each?.reflection.bindings ?? []))];
}

/** The storage texture that is a kernel's picture. */
export function pictureOf({ reflection }: Shader): Binding | undefined {
  return reflection.bindings.find(
    ({ kind, access, dimension, sampleType }) =>
      kind === 'storage-texture' && access !== 'read-only' && dimension === '2d' && sampleType === 'float',
  );
}

/** Each attribute in a call's vertices. */
export function attributesOf({ shader, vertex }: ProgramSource): Pick<Varying, 'location' | 'type'>[] {
  if (vertex) return entryPoint(vertex, 'vertex')?.inputs ?? [];
  const count = 1 + (entryPoint(shader, 'fragment')?.inputs.length ?? 0);
  return Array.from({ length: count }, (_, location) => ({ location, type: 'vec4' }));
}

/** How many vertices and instances a call draws. A mesh has no more to give than it holds. */
export function countsOf(source: ProgramSource, data: Float32Array): [vertices: number, instances: number] {
  const { vertices, instances = 1, isPerInstance } = source.draw ?? {};
  const attributes = attributesOf(source).length;
  if (attributes === 0) return [vertices ?? 3, instances];
  const inMesh = data.length / (4 * attributes);
  return isPerInstance ? [vertices ?? 3, inMesh] : [Math.min(vertices ?? inMesh, inMesh), instances];
}
