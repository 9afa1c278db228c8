// Draws a scene, a frame at a time. It has no clock and no canvas.
import type { Member } from '../compiler/types';
import type { PassName } from '../project/model';
import {
  type Backend,
  bindingsOf,
  entryPoint,
  type Program,
  type Sampling,
  type Size,
  type StorageContents,
  type Texture,
} from './backend';
import { Feeds } from './channels/feeds';
import { Keyboard } from './channels/keyboard';
import { coveringTriangle, meshVertices } from './geometry';
import { type Frame, restingValue, type Surroundings } from './inputs';
import { pack } from './layout';
import { type PreparedPass, prepare } from './prepare';
import { BACKBUFFER, type Scene } from './scene';
import { Target, targetShape } from './targets';

interface LoadedPass extends PreparedPass {
  /** All that the program was made from. */
  key: string;
  program: Program;
  vertices?: Float32Array<ArrayBuffer>;
}

export class Renderer {
  /** The values of the uniforms that the preview does not feed. */
  uniforms = new Map<string, readonly number[]>();
  readonly feeds: Feeds;
  #scene?: Scene;
  #passes: LoadedPass[] = [];
  readonly #targets = new Map<PassName, Target>();
  #size: Size = { width: 1, height: 1 };

  constructor(
    readonly backend: Backend,
    private readonly keyboard = new Keyboard(),
  ) {
    this.feeds = new Feeds(backend, keyboard);
  }

  get scene(): Scene | undefined {
    return this.#scene;
  }

  /**
   * Changes to a scene once all of it is ready; if it fails, the old one stays. Buffers keep their
   * contents, and a pass whose code is the same keeps its program. One load must end before the next.
   */
  async load(scene: Scene): Promise<void> {
    const loaded: LoadedPass[] = [];
    const before = this.#passes;
    try {
      const prepared: PreparedPass[] = [];
      for (const pass of scene.passes) prepared.push(await prepare(pass, scene, this.feeds));
      const results = await Promise.allSettled(prepared.map((pass) => this.#withProgram(pass)));
      loaded.push(...results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
      const failure = results.find((result) => result.status === 'rejected');
      if (failure) throw failure.reason;
      this.#passes = loaded;
      this.#scene = scene;
    } finally {
      this.#releaseUnused([...before, ...loaded]);
    }
  }

  async #withProgram(pass: PreparedPass): Promise<LoadedPass> {
    const key = JSON.stringify([pass.name, pass.source]);
    const known = this.#passes.find((old) => old.key === key);
    if (!known) return { ...pass, key, program: await this.backend.createProgram(pass.source) };
    return { ...known, channels: pass.channels, readings: pass.readings, vertices: undefined };
  }

  #releaseUnused(candidates: LoadedPass[]): void {
    for (const program of new Set(candidates.map((pass) => pass.program))) {
      if (!this.#passes.some((pass) => pass.program === program)) program.destroy();
    }
    this.feeds.keepOnly(this.#passes.flatMap((pass) => pass.readings.map(({ feed }) => feed)));
    for (const [name, target] of this.#targets) {
      if (this.#passes.some((pass) => pass.name === name)) continue;
      target.destroy();
      this.#targets.delete(name);
    }
  }

  /** Frees all that it holds on the GPU. It can load another scene afterwards. */
  unload(): void {
    this.#scene = undefined;
    this.#releaseUnused(this.#passes.splice(0));
  }

  resize({ width, height }: Size): void {
    if (width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    for (const [name, target] of this.#targets) target.reshape(targetShape(name, this.#size));
    for (const pass of this.#passes) if (!pass.vertex) pass.vertices = undefined;
  }

  clearBuffers(): void {
    for (const target of this.#targets.values()) target.destroy();
    this.#targets.clear();
    for (const { program } of this.#passes) program.clearStorage();
  }

  /** Draws the buffers in order, each reading every buffer as last written, and then the image. */
  draw(frame: Frame, isPlaying: boolean): Texture {
    this.feeds.update(frame.time, isPlaying);
    for (const pass of this.#passes) {
      if (pass.name === 'Sound') continue;
      const target = this.#target(pass.name);
      for (let layer = 0; layer < target.back.shape.layers; layer++) this.#run(pass, frame, layer, layer);
      target.swap();
    }
    this.keyboard.endFrame();
    return this.#target('Image').front;
  }

  /** A block of the Sound pass: left, right and two unused numbers for each sample. */
  async drawSound(frame: Frame, firstSample: number): Promise<Float32Array | undefined> {
    const pass = this.#passes.find(({ name }) => name === 'Sound');
    if (!pass) return undefined;
    this.#run(pass, frame, 0, firstSample);
    return new Float32Array(await this.#target('Sound').back.read());
  }

  /** The last frame, as the screen shows it. */
  async readImage(): Promise<ImageData> {
    const { front } = this.#target('Image');
    const isOpaque = this.#scene?.alpha !== 'premultiplied';
    const rgba = new Uint8ClampedArray(await front.read());
    for (let at = 0; at < rgba.length; at += 4) {
      const alpha = rgba[at + 3] ?? 0;
      if (isOpaque) rgba[at + 3] = 255;
      else for (let part = at; part < at + 3; part++) rgba[part] = ((rgba[part] ?? 0) * 255) / alpha;
    }
    return new ImageData(rgba, front.shape.width, front.shape.height);
  }

  async readStorage(): Promise<StorageContents[]> {
    return (await Promise.all(this.#passes.map(({ program }) => program.readStorage()))).flat();
  }

  #target(name: PassName): Target {
    const target = this.#targets.get(name) ?? new Target(this.backend, targetShape(name, this.#size));
    this.#targets.set(name, target);
    return target;
  }

  #run(pass: LoadedPass, frame: Frame, layer: number, part: number): void {
    const target = this.#target(pass.name);
    const isTopLeft = this.#scene?.origin === 'top-left';
    const samplings = this.#samplings(pass);
    const channels = pass.readings.map(({ channel, feed }, index) => {
      const { width = 0, height = 0, layers = 0, dimension = '2d' } = samplings[index]?.texture.shape ?? {};
      const size =
        channel.input.kind === 'none' ? [0, 0, 0] : [width, height, dimension === '3d' ? layers : 1];
      return { size, time: feed.time ?? 0 };
    });
    const at: Surroundings = { ...frame, ...target.back.shape, isTopLeft, channels, part };
    const valuesOf = (member: Member) =>
      pass.inputs.get(member)?.(at) ?? this.uniforms.get(member.name) ?? restingValue(member);

    pass.vertices ??= pass.vertex
      ? meshVertices(this.#scene?.mesh ?? 'sphere', entryPoint(pass.vertex, 'vertex')?.inputs ?? [])
      : coveringTriangle(entryPoint(pass.shader, 'fragment')?.inputs ?? [], at, isTopLeft);
    const previous = this.#previousFrame(pass, target);
    pass.program.run({
      target: target.back,
      layer,
      // As in Shadertoy, a buffer's discarded pixels keep what they held.
      clear: pass.name === 'Image',
      vertices: pass.vertices,
      uniforms: (buffer) => pack(buffer, valuesOf),
      sampling(name) {
        const slot = pass.slots.find(({ texture }) => texture.name === name) ?? pass.slots[0];
        return (name === BACKBUFFER ? previous : undefined) ?? (samplings[slot?.channel ?? 0] as Sampling);
      },
    });
  }

  #samplings(pass: LoadedPass): Sampling[] {
    return pass.readings.map(({ channel: { input, filter, wrap }, feed }) => {
      const isDrawn = input.kind === 'pass' && this.#passes.some(({ name }) => name === input.pass);
      return { texture: isDrawn ? this.#target(input.pass).front : feed.texture, filter, wrap };
    });
  }

  /** The image is stored from its top row, but `backbuffer` is read as in GL, from the bottom. */
  #previousFrame(pass: LoadedPass, target: Target): Sampling | undefined {
    if (!bindingsOf(pass).some(({ name }) => name === BACKBUFFER)) return undefined;
    target.back.copyFrom(target.front, 'flipped');
    target.swap();
    return { texture: target.front, filter: 'nearest', wrap: 'clamp' };
  }
}
