// Shadertoy's keyboard texture: a column for each key code, and rows for held, just pressed and toggled.
import { type Backend, flat } from '../core/backend';
import { type Feed, redTexels } from './feed';

const KEYS = 256;
const [HELD, PRESSED, TOGGLED] = [0, 1, 2];

export class Keyboard {
  readonly rgba = redTexels(KEYS * 3);

  #get(row: number, key: number): boolean {
    return this.rgba[4 * (row * KEYS + key)] === 255;
  }

  #set(row: number, key: number, isOn: boolean): void {
    if (key < KEYS) this.rgba[4 * (row * KEYS + key)] = isOn ? 255 : 0;
  }

  #clear(row: number): void {
    for (let key = 0; key < KEYS; key++) this.#set(row, key, false);
  }

  /** A bit for each key that is held, 32 to a number. */
  heldBits(): number[] {
    const words: number[] = Array(KEYS / 32).fill(0);
    for (let key = 0; key < KEYS; key++) {
      if (this.#get(HELD, key)) words[key >> 5] = (words[key >> 5] ?? 0) + 2 ** (key & 31);
    }
    return words;
  }

  press(key: number): void {
    if (this.#get(HELD, key)) return;
    this.#set(HELD, key, true);
    this.#set(PRESSED, key, true);
    this.#set(TOGGLED, key, !this.#get(TOGGLED, key));
  }

  release(key: number): void {
    this.#set(HELD, key, false);
  }

  releaseAll(): void {
    this.#clear(HELD);
  }

  endFrame(): void {
    this.#clear(PRESSED);
  }

  reset(): void {
    for (const row of [HELD, PRESSED, TOGGLED]) this.#clear(row);
  }
}

export function keyboardFeed(backend: Backend, keyboard: Keyboard): Feed {
  const texture = backend.createTexture(flat({ width: KEYS, height: 3 }, 'rgba8unorm'));
  return {
    texture,
    update() {
      texture.writeTexels(keyboard.rgba);
      return 0;
    },
  };
}
