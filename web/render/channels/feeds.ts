// The feeds of a scene. Each lasts for as long as some channel reads it, across edits.
import type { Channel, Input } from '../../project/model';
import type { Backend, Dimension } from '../core/backend';
import type { Scene } from '../core/scene';
import { type Feed, redTexels } from './feed';
import { type Keyboard, keyboardFeed } from './keyboard';
import type { Upload } from './upload';

export interface OpenFeed extends Feed {
  problem?: string;
  /** The medium's own time at the last update. */
  time?: number;
}

/** What a device's channel reads until the device may be used. */
function standInFor(input: Input): Input | undefined {
  if (input.kind === 'camera') return { kind: 'texture', texture: 'grid' };
  return input.kind === 'microphone' ? { kind: 'beat' } : undefined;
}

function close(feed: Feed): void {
  feed.close?.();
  feed.texture.destroy();
}

export class Feeds {
  /** Set by a click. Until then the camera and the microphone have stand-ins. */
  areDevicesAllowed = false;
  /** Called when a device has opened. The next load of the scene takes it in place of its stand-in. */
  onDeviceReady = (): void => {};
  readonly #feeds = new Map<string, OpenFeed>();
  /** The keys of the devices that have been asked for, and have not yet opened. */
  readonly #awaited = new Set<string>();

  constructor(
    private readonly backend: Backend,
    private readonly keyboard: Keyboard,
  ) {}

  get all(): OpenFeed[] {
    return [...this.#feeds.values()];
  }

  async open(channel: Channel, dimension: Dimension, scene: Scene): Promise<OpenFeed> {
    const { input } = channel;
    const upload: Upload = {
      backend: this.backend,
      format: channel.srgb ? 'rgba8unorm-srgb' : 'rgba8unorm',
      flip: channel.flip === (scene.origin === 'lower-left'),
      // An SkSL shader writes premultiplied colours, and expects its textures to hold them too.
      premultiply: scene.alpha === 'premultiplied' && !scene.hasStraightTextures,
    };
    const key = JSON.stringify([input, dimension, upload.format, upload.flip, upload.premultiply]);
    const create = () => this.#create(upload, input, dimension, scene);

    const standIn = standInFor(input);
    if (standIn && !(this.areDevicesAllowed && this.#feeds.has(key))) {
      if (this.areDevicesAllowed) void this.#openDevice(key, create);
      return this.open({ ...channel, input: standIn }, dimension, scene);
    }
    const feed = this.#feeds.get(key) ?? (await create());
    this.#feeds.set(key, feed);
    return feed;
  }

  async #create(upload: Upload, input: Input, dimension: Dimension, scene: Scene): Promise<OpenFeed> {
    const { backend, format, premultiply } = upload;
    if (input.kind === 'keyboard') return keyboardFeed(backend, this.keyboard);
    if (input.kind !== 'none' && input.kind !== 'pass') {
      return (await import('./open')).openFeed(upload, input, scene.media);
    }
    const layers = dimension === 'cube' ? 6 : 1;
    const texture = backend.createTexture({ dimension, width: 1, height: 1, layers, format });
    // WebGL reads opaque black where no texture is bound. A pass that is missing, and SkSL's child, read zeros.
    if (input.kind === 'none' && !premultiply) texture.writeTexels(redTexels(layers));
    return { texture };
  }

  /** Opens in the background, because the user may never answer the browser's request for permission. */
  async #openDevice(key: string, create: () => Promise<OpenFeed>): Promise<void> {
    if (this.#awaited.has(key)) return;
    this.#awaited.add(key);
    const feed = await create();
    if (this.#awaited.delete(key)) {
      this.#feeds.set(key, feed);
      this.onDeviceReady();
    } else {
      close(feed);
    }
  }

  /** Gives up on the devices that are still opening. Each is closed as soon as it opens. */
  forgetAwaited(): void {
    this.#awaited.clear();
  }

  update(time: number, isPlaying: boolean): void {
    for (const feed of this.#feeds.values()) feed.time = feed.update?.(time, isPlaying);
  }

  keepOnly(wanted: OpenFeed[]): void {
    for (const [key, feed] of this.#feeds) {
      if (wanted.includes(feed)) continue;
      close(feed);
      this.#feeds.delete(key);
    }
  }
}
