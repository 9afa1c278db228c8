// What passes draw into. Each has two textures, so that a pass can read what it last wrote.
import type { PassName } from '../project/model';
import { type Backend, flat, type Shape, type Size, type Texture } from './core/backend';

const CUBE: Shape = { dimension: 'cube', width: 1024, height: 1024, layers: 6, format: 'rgba16float' };
export const SOUND_BLOCK: Size = { width: 512, height: 128 };

export function targetShape(pass: PassName, size: Size): Shape {
  if (pass === 'Cube A') return CUBE;
  if (pass === 'Sound') return flat(SOUND_BLOCK, 'rgba32float');
  return flat(size, pass === 'Image' ? 'rgba8unorm' : 'rgba32float');
}

export class Target {
  /** The texture that holds the last finished frame. */
  front: Texture;
  back: Texture;

  constructor(
    private readonly backend: Backend,
    shape: Shape,
  ) {
    this.front = backend.createTexture(shape);
    this.back = backend.createTexture(shape);
  }

  swap(): void {
    [this.front, this.back] = [this.back, this.front];
  }

  /** The image is stored from its top row, but `backbuffer` is read as in GL, from the bottom. */
  turnOver(): void {
    this.back.copyFrom(this.front, 'flipped');
    this.swap();
  }

  /** Keeps what fits of the contents, at the same coordinates. */
  reshape(shape: Shape): void {
    if (shape.width === this.front.shape.width && shape.height === this.front.shape.height) return;
    const moved = (old: Texture) => {
      const texture = this.backend.createTexture(shape);
      texture.copyFrom(old, 'corner');
      old.destroy();
      return texture;
    };
    this.front = moved(this.front);
    this.back = moved(this.back);
  }

  destroy(): void {
    this.front.destroy();
    this.back.destroy();
  }
}
