// What fills a channel's texture, other than a pass.
import type { Texture } from '../core/backend';

export interface Feed {
  readonly texture: Texture;
  /** Brings the texture up to the time, and gives the medium's own time, for `iChannelTime`. */
  update?(time: number, isPlaying: boolean): number;
  /** Settles when the texture can show exactly that time. */
  seek?(time: number): Promise<void>;
  /** Stops the medium until the next update. */
  rest?(): void;
  /** The sound that goes with the texture. */
  readonly audio?: AudioBuffer;
  /** The stretch of sound that the texture was last made from. */
  readonly samples?: Float32Array;
  /** Frees everything but the texture. */
  close?(): void;
}

/** Black texels for a texture of one channel, which reads as `(r, 0, 0, 1)`. */
export function redTexels(count: number): Uint8Array<ArrayBuffer> {
  const rgba = new Uint8Array(4 * count);
  for (let texel = 0; texel < count; texel++) rgba[4 * texel + 3] = 255;
  return rgba;
}
