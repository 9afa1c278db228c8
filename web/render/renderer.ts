// Draws a scene, a frame at a time. It has no clock and no canvas.
import type { Member } from '../compiler/types';
import type { PassName } from '../project/model';
import { Feeds } from './channels/feeds';
import { Keyboard } from './channels/keyboard';
import {
  type Backend,
  type BufferPlan,
  bindingsOf,
  type Call,
  entryPoint,
  type Program,
  type ProgramSource,
  type Sampling,
  type Size,
  type Store,
  type Texture,
} from './core/backend';
import { type Frame, inputFor, restingValue, type Surroundings } from './core/inputs';
import { pack } from './core/layout';
import {
  BACKBUFFER,
  isPlain,
  numberedChannel,
  pictureOfPass,
  readsBackbuffer,
  remembers,
  type Scene,
  type ScenePass,
} from './core/scene';
import { coveringTriangle } from './geometry';
import type { HostRun } from './host-run';
import { openReadings, type PreparedPass, prepare, type Reading } from './prepare';
import { type Order, RecentPrograms } from './recent';
import { Target, targetShape } from './targets';

interface LoadedPass extends PreparedPass {
  /** One for each kernel that runs, and then one for the draw, if there is one. */
  programs: Program[];
  readings: Reading[];
  vertices?: Float32Array<ArrayBuffer>;
}

const running = ({ kernels = [] }: ScenePass) => kernels.filter(({ runs }) => runs !== 'never');
const draws = ({ shader }: ScenePass) => entryPoint(shader, 'fragment') !== undefined;

async function ordersFor(pass: PreparedPass): Promise<Order[]> {
  const { source } = pass;
  const sources = running(pass).map(({ shader, dispatch }): ProgramSource => {
    return { shader, dispatch, format: source.format, unfiltered: source.unfiltered };
  });
  const hosts = pass.hosting && (await import('./host-run'));
  if (draws(pass)) sources.push(...(hosts?.sourcesOf(pass) ?? [source]));
  return sources.map((each, index) => ({ user: pass.name + index, source: each }));
}

/** All that decides what storage holds at the end of frame 0, apart from the code that runs in every frame. */
function startOf({ store, passes }: Scene): string {
  return JSON.stringify([store, passes.flatMap(running).filter(({ runs }) => runs === 'once')]);
}

interface Inputs {
  at: Surroundings;
  valuesOf(member: Member): readonly number[];
  call: Pick<Call, 'vertices' | 'uniforms' | 'sampling' | 'store'>;
}

export interface Replay extends Inputs {
  backend: Backend;
  source: ProgramSource;
  /** What the draw made. */
  target: Texture;
  /** Whether row 0 of that is the lowest. The Image is always stored as the screen shows it. */
  isBottomUp: boolean;
}

/** Unlike `Promise.all`, this rejects only once all the work has ended. */
async function allOrFirstFailure<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

export class Renderer {
  /** Missing while the buffers are empty. */
  lastFrame?: Frame;
  /** The values of the uniforms that have controls. */
  uniforms = new Map<string, readonly number[]>();
  readonly feeds: Feeds;
  /** Made for the first scene that has a host. */
  host?: HostRun;
  /** Where this is the scene that runs, one that is still loading does not take its place. */
  wanted?: Scene;
  readonly #programs: RecentPrograms;
  #scene?: Scene;
  #store?: Store;
  #passes: LoadedPass[] = [];
  readonly #targets = new Map<PassName, Target>();
  #size: Size = { width: 1, height: 1 };

  constructor(
    readonly backend: Backend,
    private readonly keyboard = new Keyboard(),
  ) {
    this.feeds = new Feeds(backend, keyboard);
    this.#programs = new RecentPrograms(backend);
  }

  get scene(): Scene | undefined {
    return this.#scene;
  }

  get store(): Store | undefined {
    return this.#store;
  }

  /** Gives nothing once another scene has loaded, in whose store the buffer may be smaller. */
  storeOf(buffer: BufferPlan): Store | undefined {
    return this.#scene?.store?.buffers.includes(buffer) ? this.#store : undefined;
  }

  /**
   * Changes to a scene once all of it is ready; if it fails, the old one stays. Buffers keep their
   * contents unless storage would now start otherwise, and code that has run lately keeps its programs.
   * One load must end before the next.
   */
  async load(scene: Scene): Promise<void> {
    try {
      const translated = this.backend.api === 'WebGL2' ? await scene.passesForWebGl?.() : undefined;
      const prepared = (translated ?? scene.passes).map((pass) => prepare(pass, scene));
      const loaded = await allOrFirstFailure(prepared.map((pass) => this.#withPrograms(pass)));
      if (this.#scene && this.#scene === this.wanted && scene !== this.wanted) return;
      const needsStore =
        !scene.passes.flatMap(bindingsOf).every(isPlain) || scene.passes.flatMap(running).length > 0;
      const isStoreKept = this.#store && this.#scene && startOf(this.#scene) === startOf(scene);
      const plan = needsStore ? scene.store : undefined;
      const store = plan && (isStoreKept ? this.#store : await this.backend.createStore?.(plan, scene.media));
      // Feeds come last, so that no camera starts for a scene that this backend then refuses.
      for (const pass of loaded) pass.readings = await openReadings(pass, scene, this.feeds);
      if (store !== this.#store) this.clearBuffers();
      this.#store = store;
      this.#passes = loaded;
      this.#scene = scene;
    } finally {
      this.#releaseUnused();
    }
  }

  /** Begins the programs of a scene that may be loaded soon, and settles once they are made. */
  async expect(scene: Scene): Promise<void> {
    const orders = await Promise.all(scene.passes.map((pass) => ordersFor(prepare(pass, scene))));
    await this.#programs.expect(orders.flat());
  }

  async #withPrograms(pass: PreparedPass): Promise<LoadedPass> {
    const { draw } = pass;
    if (pass.hosting) {
      const { HostRun } = await import('./host-run');
      this.host ??= new HostRun(this.backend);
    }
    const orders = await ordersFor(pass);
    const programs = await allOrFirstFailure(orders.map((order) => this.#programs.get(order)));
    const vertices = draw && (await import('./meshes')).meshVertices(draw.mesh, draw.attributes);
    return { ...pass, programs, vertices, readings: [] };
  }

  #releaseUnused(spareCount?: number): void {
    const inUse = this.#passes.flatMap((pass) => pass.programs);
    this.#programs.trim(inUse, spareCount);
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
    this.clearBuffers();
    this.#store = undefined;
    this.feeds.forgetAwaited();
    this.#passes = [];
    this.#releaseUnused(0);
  }

  resize({ width, height }: Size): void {
    if (width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    for (const [name, target] of this.#targets) target.reshape(targetShape(name, this.#size));
    for (const pass of this.#passes) if (!pass.vertex) pass.vertices = undefined;
  }

  clearBuffers(): void {
    this.lastFrame = undefined;
    for (const target of this.#targets.values()) target.destroy();
    this.#targets.clear();
    this.#store?.clear();
    this.host?.clear();
  }

  /**
   * Draws the buffers in order, each reading every buffer as last written, and then the image. A frame with the
   * last one's index is drawn in its place, from what the buffers held before it.
   */
  draw(frame: Frame, isPlaying: boolean): Texture {
    this.feeds.update(frame.time, isPlaying);
    this.#drawPasses(frame, !isPlaying, () => true);
    this.keyboard.endFrame();
    return this.#target('Image').front;
  }

  /** Draws only as much of a frame as later frames can read. */
  skip(frame: Frame): void {
    this.feeds.update(frame.time, false);
    this.#drawPasses(frame, false, (pass) => pass.name !== 'Image' || remembers(pass));
  }

  #drawPasses(frame: Frame, mayBeRepeated: boolean, isNeeded: (pass: LoadedPass) => boolean): void {
    const passes = this.#passes.filter((pass) => pass.name !== 'Sound' && isNeeded(pass));
    const isRepeat = frame.index === this.lastFrame?.index;
    const isFirst = !this.lastFrame || frame.index === 0;
    this.#store?.beginFrame(this.#size, isRepeat ? 'repeat' : isFirst ? 'first' : 'next', mayBeRepeated);
    this.lastFrame = frame;
    const hasTarget = ({ name }: LoadedPass) => !name.startsWith('Compute');
    for (const pass of passes.filter(hasTarget)) {
      if (isRepeat) this.#target(pass.name).swap();
      else if (readsBackbuffer(pass)) this.#target(pass.name).turnOver();
    }
    for (const pass of passes) {
      if (pass.hosting) this.host?.beginFrame(pass, isRepeat);
      this.#runKernels(pass, frame, isFirst);
      if (hasTarget(pass)) this.#fillTarget(pass, frame);
    }
  }

  #runKernels(pass: LoadedPass, frame: Frame, isFirstFrame: boolean): void {
    for (const [index, { shader, runs, repeats }] of running(pass).entries()) {
      if (runs === 'once' && !isFirstFrame) continue;
      for (let turn = 0; turn < repeats; turn++) {
        if (turn > 0) this.#store?.swap(shader);
        this.#run(pass, pass.programs[index], frame, 0, turn);
      }
    }
  }

  #fillTarget(pass: LoadedPass, frame: Frame): void {
    const target = this.#target(pass.name);
    if (pass.show) {
      const run = (program: Program | undefined, part: number) => this.#run(pass, program, frame, 0, part);
      this.host?.draw(pass, target.back, this.uniforms, run);
    } else if (draws(pass)) {
      for (let layer = 0; layer < target.back.shape.layers; layer++)
        this.#run(pass, pass.programs.at(-1), frame, layer, layer);
    } else {
      const picture = pictureOfPass(pass);
      if (picture) this.#store?.show(picture, target.back);
    }
    target.swap();
  }

  /** A block of the Sound pass: left, right and two unused numbers for each sample. */
  async drawSound(frame: Frame, firstSample: number): Promise<Float32Array | undefined> {
    const pass = this.#passes.find(({ name }) => name === 'Sound');
    if (!pass) return undefined;
    this.#run(pass, pass.programs.at(-1), frame, 0, firstSample);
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

  /** A Compute tab draws nothing, but it sees the size of the Image. */
  #target(tab: PassName): Target {
    const name = tab.startsWith('Compute') ? 'Image' : tab;
    const target = this.#targets.get(name) ?? new Target(this.backend, targetShape(name, this.#size));
    this.#targets.set(name, target);
    return target;
  }

  /** The last frame's draw of a pass, with all that it read, for another program to be given. */
  replay(name: PassName, chosenPart?: number): Replay | undefined {
    const index = this.#passes.findIndex((pass) => pass.name === name);
    const pass = this.#passes[index];
    if (!pass || !this.lastFrame) return undefined;
    const part = chosenPart ?? (pass.hosting?.passes.length || 1) - 1;
    // Since it was drawn, the pass itself and those after it have swapped their textures.
    const swapped = this.#passes.slice(index).map(({ name }) => name);
    const { front, back } = this.#target(name);
    const previous: Sampling = { texture: back, filter: 'nearest', wrap: 'clamp' };
    const inputs = this.#inputs(pass, this.lastFrame, part, this.#samplings(pass, swapped), previous);
    return {
      ...inputs,
      backend: this.backend,
      source: pass.source,
      target: this.host?.canvasOf(pass, part) ?? front,
      isBottomUp: name !== 'Image' && !inputs.at.isTopLeft,
    };
  }

  #run(pass: LoadedPass, program: Program | undefined, frame: Frame, layer: number, part: number): void {
    const target = this.#target(pass.name);
    const previous: Sampling = { texture: target.front, filter: 'nearest', wrap: 'clamp' };
    const { call } = this.#inputs(pass, frame, part, this.#samplings(pass), previous);
    // As in Shadertoy, a buffer's discarded pixels keep what they held.
    program?.run({
      ...call,
      target: this.host?.canvasOf(pass, part) ?? target.back,
      layer,
      clear: pass.name === 'Image' || pass.vertex !== undefined,
    });
  }

  #inputs(pass: LoadedPass, frame: Frame, part: number, samplings: Sampling[], previous: Sampling): Inputs {
    const isTopLeft = this.#scene?.origin === 'top-left';
    const channels = pass.readings.map(({ channel, feed }, index) => {
      const { width = 0, height = 0, layers = 0, dimension = '2d' } = samplings[index]?.texture.shape ?? {};
      const size =
        channel.input.kind === 'none' ? [0, 0, 0] : [width, height, dimension === '3d' ? layers : 1];
      return { size, time: feed.time ?? 0 };
    });
    const { host } = this;
    const { back } = this.#target(pass.name);
    const { shape } = host?.canvasOf(pass, part) ?? back;
    const screen = this.#store?.size ?? back.shape;
    const heldKeys = () => this.keyboard.heldBits();
    const at: Surroundings = { ...frame, ...shape, isTopLeft, channels, part, screen, heldKeys };
    const inputOf = (member: Member) =>
      pass.inputs.has(member) ? pass.inputs.get(member) : inputFor(member);
    const valuesOf = (member: Member) => {
      const fed = member.feed ? host?.valuesOf(member, at, pass) : inputOf(member)?.(at);
      const chosen = this.#scene?.numbers?.get(member.name) ?? this.uniforms.get(member.name);
      // Two uniforms may share a name and differ in type, and then a control suits only one of them.
      if (fed && (member.feed || chosen?.length !== restingValue(member).length)) return fed;
      return chosen ?? restingValue(member);
    };

    const isYDown = isTopLeft || pass.hosting?.isYDown === true;
    pass.vertices ??= coveringTriangle(entryPoint(pass.shader, 'fragment')?.inputs ?? [], at, isYDown);
    const call: Inputs['call'] = {
      vertices: pass.vertices,
      store: this.#store,
      uniforms: (buffer) => pack(buffer, valuesOf),
      sampling(name) {
        const slot = pass.slots.find(({ texture }) => texture.name === name);
        const channel = slot?.channel ?? numberedChannel(name) ?? pass.slots[0]?.channel ?? 0;
        const own = name === BACKBUFFER ? previous : (samplings[channel] as Sampling);
        return (pass.hosting && host?.sampling(pass, name, part)) ?? own;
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
}
