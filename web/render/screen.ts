// The canvas that a preview is shown on.
import type { Backend, Texture } from './core/backend';
import type { Scene } from './core/scene';

export class Screen {
  #canvas: HTMLCanvasElement;
  #api?: Backend['api'];

  /** `onReplaced` hears of each canvas that takes the place of the one before. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly onReplaced: (canvas: HTMLCanvasElement) => void,
  ) {
    this.#canvas = canvas;
  }

  get canvas(): HTMLCanvasElement {
    return this.#canvas;
  }

  show(backend: Backend, texture: Texture, alpha: Scene['alpha']): void {
    if (this.#api && this.#api !== backend.api) this.#replaceCanvas();
    this.#api = backend.api;
    const { width, height } = texture.shape;
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
    }
    backend.present(texture, this.#canvas, alpha);
  }

  /** A canvas keeps its first kind of context for good, so the other API needs a new one. */
  #replaceCanvas(): void {
    const old = this.#canvas;
    const hadFocus = old.matches(':focus');
    this.#canvas = old.cloneNode() as HTMLCanvasElement;
    old.replaceWith(this.#canvas);
    if (hadFocus) this.#canvas.focus();
    this.onReplaced(this.#canvas);
  }
}
