// What the renderer does for a shader that has a host: it runs the host's passes, and keeps their targets.
import type { HostPass, Member } from '../compiler/types';
import {
  type Backend,
  bindingsOf,
  type Format,
  flat,
  type Program,
  type ProgramSource,
  type Sampling,
  type Shape,
  type Size,
  type Texture,
} from './core/backend';
import type { Surroundings } from './core/inputs';
import { pack } from './core/layout';
import type { ScenePass } from './core/scene';
import { coveringTriangle } from './geometry';
import { evaluate } from './host-formula';
import { hostValues } from './host-inputs';
import { SoundRow } from './host-sounds';
import type { PreparedPass, Reading } from './prepare';
import { Target } from './targets';

/** The textures of one pass. */
interface Drawn {
  /** What the shader draws into. It is stored from the top, as the Image is. */
  canvas: Texture;
  /** The same from the bottom, for the shader to read: this frame's in front, and the last one's at the back. */
  target?: Target;
}

const formatOf = ({ isFloat }: HostPass): Format => (isFloat ? 'rgba32float' : 'rgba8unorm');

const passesOf = ({ hosting }: ScenePass): HostPass[] => hosting?.passes ?? [];

const formatsOf = (pass: ScenePass): Format[] => [...new Set(passesOf(pass).map(formatOf))];

/** A program for each format that the passes draw into, and then the one that fills the picture. */
export function sourcesOf(pass: PreparedPass): ProgramSource[] {
  const { source, show } = pass;
  if (!show) return [source];
  const forPasses = formatsOf(pass).map((format) => ({ ...source, format }));
  return [...forPasses, { shader: show, format: source.format, unfiltered: [] }];
}

export class HostRun {
  #drawn: Drawn[] = [];
  /** By the feed that asks for each. */
  readonly #sounds = new Map<string, SoundRow>();
  /** What a target reads as before anything has drawn into it. */
  #blank?: Texture;
  /** The events that the next frame will see, and those that this one does. */
  #awaited = new Set<string>();
  #fired = new Set<string>();

  constructor(private readonly backend: Backend) {}

  /** Makes a control true for one frame. */
  fire(event: string): void {
    this.#awaited.add(event);
  }

  /** Nothing, for a control that is the user's to set. */
  valuesOf({ name, feed }: Member, at: Surroundings, pass: ScenePass): readonly number[] | undefined {
    if (feed && feed !== 'control') return hostValues(feed, at, pass);
    return this.#fired.has(name) ? [1] : undefined;
  }

  /** What one of the passes drew into in the last frame. */
  canvasOf(pass: ScenePass, part: number): Texture | undefined {
    return pass.show && this.#drawn[part]?.canvas;
  }

  /** For a target or a sound. Any other texture is its channel's. */
  sampling(pass: ScenePass, name: string, part: number): Sampling | undefined {
    const { feed = '' } = bindingsOf(pass).find((binding) => binding.name === name) ?? {};
    // A watch may read a target that the shader itself does not.
    const isTarget = feed === 'target' || passesOf(pass).some(({ target }) => target === name);
    const texture = isTarget ? this.#target(pass, name, part) : this.#sounds.get(feed)?.texture;
    return texture && { texture, filter: 'linear', wrap: pass.hosting?.repeats ? 'repeat' : 'clamp' };
  }

  /** As an earlier pass of this frame left it, or else as the last frame did, if it is kept. */
  #target(pass: ScenePass, name: string, part: number): Texture {
    const passes = passesOf(pass);
    const earlier = passes.findLastIndex(({ target }, index) => target === name && index < part);
    const isKept = passes.some(({ target, isPersistent }) => target === name && isPersistent);
    const last = isKept ? passes.findLastIndex(({ target }) => target === name) : -1;
    const found = this.#drawn[earlier]?.target?.front ?? this.#drawn[last]?.target?.back;
    this.#blank ??= this.backend.createTexture(flat({ width: 1, height: 1 }, 'rgba8unorm'));
    return found ?? this.#blank;
  }

  /** A frame that repeats the last one starts from what that one started from. */
  beginFrame(pass: ScenePass & { readings: Reading[] }, isRepeat: boolean): void {
    if (!isRepeat) {
      [this.#fired, this.#awaited] = [this.#awaited, new Set()];
      for (const { target } of this.#drawn) target?.swap();
    }
    for (const feed of new Set(bindingsOf(pass).map((binding) => binding.feed ?? ''))) {
      const [, channel, form, columns] = /^channel (\d+) as (\w+) ?(\d+)?/.exec(feed) ?? [];
      const samples = pass.readings[Number(channel)]?.feed.samples;
      const known = this.#sounds.get(feed);
      if (!form || !samples) {
        known?.texture.destroy();
        this.#sounds.delete(feed);
      } else if (!known || !isRepeat) {
        const row = known ?? new SoundRow(this.backend, form, columns ? Number(columns) : undefined);
        this.#sounds.set(feed, row);
        row.update(samples);
      }
    }
  }

  /** `programs` are those of `sourcesOf`. `run` draws the shader as one of the passes. */
  draw(
    pass: ScenePass & { programs: Program[] },
    picture: Texture,
    controls: Map<string, readonly number[]>,
    run: (program: Program | undefined, part: number) => void,
  ): void {
    const passes = passesOf(pass);
    for (const unused of this.#drawn.splice(passes.length)) destroy(unused);
    for (const [part, own] of passes.entries()) this.#fit(part, own, picture.shape, controls);
    for (const [part, { canvas, target }] of this.#drawn.entries()) {
      run(pass.programs[formatsOf(pass).indexOf(canvas.shape.format)], part);
      target?.front.copyFrom(canvas, 'flipped');
    }
    const { width, height } = picture.shape;
    const texture = this.#drawn.at(-1)?.canvas as Texture;
    pass.programs.at(-1)?.run({
      target: picture,
      layer: 0,
      clear: true,
      vertices: WHOLE_PICTURE,
      uniforms: (buffer) => pack(buffer, () => [width, height]),
      sampling: () => ({ texture, filter: 'linear', wrap: 'clamp' }),
    });
  }

  /** Gives a pass textures of the size and the format that it now asks for. */
  #fit(part: number, own: HostPass, picture: Size, controls: Map<string, readonly number[]>): void {
    const shape = this.#shapeOf(own, picture, controls);
    const old = this.#drawn[part];
    const keepsTarget = own.target !== undefined && old?.canvas.shape.format === shape.format;
    if (!keepsTarget) old?.target?.destroy();
    const kept = keepsTarget ? old?.target : undefined;
    kept?.reshape(shape);
    const target = own.target === undefined ? undefined : (kept ?? new Target(this.backend, shape));
    const fits = old && JSON.stringify(old.canvas.shape) === JSON.stringify(shape);
    if (!fits) old?.canvas.destroy();
    this.#drawn[part] = { canvas: fits ? old.canvas : this.backend.createTexture(shape), target };
  }

  #shapeOf(own: HostPass, picture: Size, controls: Map<string, readonly number[]>): Shape {
    const numberFor = (name: string) => {
      if (name === 'WIDTH') return picture.width;
      return name === 'HEIGHT' ? picture.height : (controls.get(name)?.[0] ?? 0);
    };
    const side = (key: keyof Size) => {
      const wanted = Math.floor(evaluate(own[key], numberFor) ?? picture[key]) || 1;
      return Math.max(1, Math.min(wanted, this.backend.maxTextureSize));
    };
    return flat({ width: side('width'), height: side('height') }, formatOf(own));
  }

  /** Frees every texture. Each starts afresh when it is next needed. */
  clear(): void {
    for (const drawn of this.#drawn.splice(0)) destroy(drawn);
    for (const { texture } of this.#sounds.values()) texture.destroy();
    this.#sounds.clear();
    this.#blank?.destroy();
    this.#blank = undefined;
  }
}

const WHOLE_PICTURE = coveringTriangle([], { width: 1, height: 1 }, false);

function destroy({ canvas, target }: Drawn): void {
  canvas.destroy();
  target?.destroy();
}
