// What the renderer needs of a graphics API. WebGPU and WebGL2 each provide it, with the same
// layout in memory: row 0 of a texture is where `gl_FragCoord.y` and the v coordinate are 0.
import type { Binding, EntryPoint, Reflection } from '../../compiler/types';
import type { Channel } from '../../project/model';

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

/** How a picture is stored in a texture. */
export interface Storing {
  flip: boolean;
  /** Whether colours are multiplied by alpha. An `ImageBitmap` must have been made that way. */
  premultiply: boolean;
}

/** Starts as zeros. Its mipmaps are made when something first samples them after a change. */
export interface Texture {
  readonly shape: Shape;
  writeBytes(rgba: Uint8Array<ArrayBuffer>): void;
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
  /** Of the entry point that draws. It is made only when WebGL2 needs it. */
  webgl?: Translation;
}

export interface ProgramSource {
  /** A fragment or a compute shader. */
  shader: Shader;
  /** Without one, the vertices hold a clip position and then each input of the fragment shader. */
  vertex?: Shader;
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
  /** Triangles, with four floats for each attribute of each vertex. */
  vertices: Float32Array<ArrayBuffer>;
  uniforms(buffer: Binding): ArrayBuffer;
  /** For a texture, or for a sampler, by its name. */
  sampling(name: string): Sampling;
}

export interface StorageContents {
  binding: Binding;
  bytes: ArrayBuffer;
}

export interface Program {
  run(call: Call): void;
  readStorage(): Promise<StorageContents[]>;
  clearStorage(): void;
  destroy(): void;
}

export interface Backend {
  readonly api: 'WebGPU' | 'WebGL2';
  readonly maxTextureSize: number;
  /** Settles when the device is gone, and all that was made from it. */
  readonly lost: Promise<unknown>;
  createTexture(shape: Shape): Texture;
  createProgram(source: ProgramSource): Promise<Program>;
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

export function bindingsOf({ shader, vertex }: Pick<ProgramSource, 'shader' | 'vertex'>): Binding[] {
  return [...shader.reflection.bindings, ...(vertex?.reflection.bindings ?? [])];
}

/** The location of each attribute in a call's vertices. */
export function attributeLocations({ shader, vertex }: ProgramSource): number[] {
  if (vertex) return entryPoint(vertex, 'vertex')?.inputs.map((input) => input.location) ?? [];
  const inputs = entryPoint(shader, 'fragment')?.inputs ?? [];
  return [0, ...inputs.map((_, index) => index + 1)];
}

/** Without attributes, a vertex shader makes one triangle from the vertex index. */
export function vertexCount(vertices: Float32Array, attributes: number): number {
  return attributes === 0 ? 3 : vertices.length / (4 * attributes);
}
