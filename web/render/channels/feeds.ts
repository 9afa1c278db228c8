// The feeds of a scene. Each lasts for as long as some channel reads it, across edits.
import type { Channel, Input } from '../../project/model';
import type { Backend, Dimension } from '../backend';
import type { Scene } from '../scene';
import type { Feed } from './feed';
import { type Keyboard, keyboardFeed } from './keyboard';

export interface OpenFeed extends Feed {
  problem?: string;
  /** As of the last update. */
  time?: number;
}

export class Feeds {
  /** Set by a click. Until then the camera and the microphone have stand-ins. */
  areDevicesAllowed = false;
  readonly #feeds = new Map<string, OpenFeed>();

  constructor(
    private readonly backend: Backend,
    private readonly keyboard: Keyboard,
  ) {}

  get all(): OpenFeed[] {
    return [...this.#feeds.values()];
  }

  /** A channel that reads a pass gets zeros here, for when that pass is missing. */
  async open(channel: Channel, dimension: Dimension, scene: Scene): Promise<OpenFeed> {
    const input = this.#permitted(channel.input);
    const flip = channel.flip === (scene.origin === 'lower-left');
    const format = channel.srgb ? 'rgba8unorm-srgb' : 'rgba8unorm';
    const key = JSON.stringify([input, dimension, flip, format]);
    let feed = this.#feeds.get(key);
    if (feed) return feed;

    const { backend } = this;
    if (input.kind === 'none' || input.kind === 'pass') {
      const layers = dimension === 'cube' ? 6 : 1;
      feed = { texture: backend.createTexture({ dimension, width: 1, height: 1, layers, format }) };
    } else if (input.kind === 'keyboard') {
      feed = keyboardFeed(backend, this.keyboard);
    } else {
      feed = await (await import('./open')).openFeed({ backend, format, flip }, input, scene.media);
    }
    this.#feeds.set(key, feed);
    return feed;
  }

  #permitted(input: Input): Input {
    if (this.areDevicesAllowed) return input;
    if (input.kind === 'camera') return { kind: 'texture', texture: 'grid' };
    return input.kind === 'microphone' ? { kind: 'beat' } : input;
  }

  update(time: number, isPlaying: boolean): void {
    for (const feed of this.#feeds.values()) feed.time = feed.update?.(time, isPlaying);
  }

  keepOnly(wanted: OpenFeed[]): void {
    for (const [key, feed] of this.#feeds) {
      if (wanted.includes(feed)) continue;
      feed.close?.();
      feed.texture.destroy();
      this.#feeds.delete(key);
    }
  }
}
