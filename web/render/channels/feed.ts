// What fills a channel's texture, other than a pass.
import type { Texture } from '../backend';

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
  /** Lets go of all but the texture. */
  close?(): void;
}
