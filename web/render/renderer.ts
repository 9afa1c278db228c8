// Draws a scene, a frame at a time. It has no clock and no canvas.
import type { Member } from '../compiler/types';
import type { PassName } from '../project/model';
import { Feeds } from './channels/feeds';
import { Keyboard } from './channels/keyboard';
import {
  type Backend,
  bindingsOf,
  type Call,
  entryPoint,
  type Program,
  type ProgramSource,
  type Sampling,
  type Size,
  type StorageContents,
  type Texture,
} from './core/backend';
import { type Frame, inputFor, restingValue, type Surroundings } from './core/inputs';
import { pack } from './core/layout';
import { BACKBUFFER, numberedChannel, type Scene } from './core/scene';
import { coveringTriangle, meshVertices } from './geometry';
import { openReadings, type PreparedPass, prepare, type Reading } from './prepare';
import { Target, targetShape } from './targets';

interface LoadedPass extends PreparedPass {
  /** All that the program was made from. */
  key: string;
  program: Program;
  readings: Reading[];
  vertices?: Float32Array<ArrayBuffer>;
}

interface Inputs {
  at: Surroundings;
  valuesOf(member: Member): readonly number[];
  call: Pick<Call, 'vertices' | 'uniforms' | 'sampling'>;
}

export interface Replay extends Inputs {
  backend: Backend;
  source: ProgramSource;
  /** What the draw made. */
  target: Texture;
  /** Whether row 0 of that is the lowest. Only the Image is stored as the screen shows it. */
  isBottomUp: boolean;
}

export class Renderer {
  lastFrame?: Frame;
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
      const translated = this.backend.api === 'WebGL2' ? await scene.passesForWebGl?.() : undefined;
      const prepared = (translated ?? scene.passes).map((pass) => prepare(pass, scene.origin));
      const results = await Promise.allSettled(prepared.map((pass) => this.#withProgram(pass)));
      loaded.push(...results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
      const failure = results.find((result) => result.status === 'rejected');
      if (failure) throw failure.reason;
      // Feeds come last, so that no camera starts for a scene that this backend then refuses.
      for (const pass of loaded) pass.readings = await openReadings(pass, scene, this.feeds);
      this.#passes = loaded;
      this.#scene = scene;
    } finally {
      this.#releaseUnused([...before, ...loaded]);
    }
  }

  async #withProgram(pass: PreparedPass): Promise<LoadedPass> {
    const key = JSON.stringify([pass.name, pass.source]);
    const known = this.#passes.find((old) => old.key === key);
    if (known) return { ...known, channels: pass.channels, readings: [], vertices: undefined };
    return { ...pass, key, program: await this.backend.createProgram(pass.source), readings: [] };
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
    this.feeds.forgetAwaited();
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
    this.lastFrame = frame;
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

  /** The last frame's draw of a pass, with all that it read, for another program to be given. */
  replay(name: PassName, part: number): Replay | undefined {
    const index = this.#passes.findIndex((pass) => pass.name === name);
    const pass = this.#passes[index];
    if (!pass || !this.lastFrame) return undefined;
    // Since it was drawn, the pass itself and those after it have swapped their textures.
    const swapped = this.#passes.slice(index).map(({ name }) => name);
    const { front, back } = this.#target(name);
    const previous: Sampling = { texture: back, filter: 'nearest', wrap: 'clamp' };
    const inputs = this.#inputs(pass, this.lastFrame, part, this.#samplings(pass, swapped), previous);
    return {
      ...inputs,
      backend: this.backend,
      source: pass.source,
      target: front,
      isBottomUp: name !== 'Image',
    };
  }

  #run(pass: LoadedPass, frame: Frame, layer: number, part: number): void {
    const target = this.#target(pass.name);
    const { call } = this.#inputs(
      pass,
      frame,
      part,
      this.#samplings(pass),
      this.#previousFrame(pass, target),
    );
    // As in Shadertoy, a buffer's discarded pixels keep what they held.
    pass.program.run({ ...call, target: target.back, layer, clear: pass.name === 'Image' });
  }

  #inputs(pass: LoadedPass, frame: Frame, part: number, samplings: Sampling[], previous?: Sampling): Inputs {
    const isTopLeft = this.#scene?.origin === 'top-left';
    const channels = pass.readings.map(({ channel, feed }, index) => {
      const { width = 0, height = 0, layers = 0, dimension = '2d' } = samplings[index]?.texture.shape ?? {};
      const size =
        channel.input.kind === 'none' ? [0, 0, 0] : [width, height, dimension === '3d' ? layers : 1];
      return { size, time: feed.time ?? 0 };
    });
    const at: Surroundings = { ...frame, ...this.#target(pass.name).back.shape, isTopLeft, channels, part };
    const inputOf = (member: Member) =>
      pass.inputs.has(member) ? pass.inputs.get(member) : inputFor(member);
    const valuesOf = (member: Member) =>
      inputOf(member)?.(at) ?? this.uniforms.get(member.name) ?? restingValue(member);

    pass.vertices ??= pass.vertex
      ? meshVertices(this.#scene?.mesh ?? 'sphere', entryPoint(pass.vertex, 'vertex')?.inputs ?? [])
      : coveringTriangle(entryPoint(pass.shader, 'fragment')?.inputs ?? [], at, isTopLeft);
    const call: Inputs['call'] = {
      vertices: pass.vertices,
      uniforms: (buffer) => pack(buffer, valuesOf),
      sampling(name) {
        const slot = pass.slots.find(({ texture }) => texture.name === name);
        const channel = slot?.channel ?? numberedChannel(name) ?? pass.slots[0]?.channel ?? 0;
        return (name === BACKBUFFER ? previous : undefined) ?? (samplings[channel] as Sampling);
      },
    };
    return { at, valuesOf, call };
  }

  #samplings(pass: LoadedPass, swapped: PassName[] = []): Sampling[] {
    return pass.readings.map(({ channel: { input, filter, wrap }, feed }) => {
      const isDrawn = input.kind === 'pass' && this.#passes.some(({ name }) => name === input.pass);
      if (!isDrawn) return { texture: feed.texture, filter, wrap };
      return {
        texture: this.#target(input.pass)[swapped.includes(input.pass) ? 'back' : 'front'],
        filter,
        wrap,
      };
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
