// The mouse and the keys on a canvas, as shaders read them.
import type { Still } from '../project/model';
import { Keyboard } from './channels/keyboard';
import { FIRST_ORBIT, type Orbit, turn, zoom } from './core/camera';

export class CanvasInput {
  /** Shadertoy's `iMouse`. z is negative once the button is up, and w after the first frame of a press. */
  mouse: [number, number, number, number] = [0, 0, 0, 0];
  pointer: [number, number] = [0.5, 0.5];
  orbit: Orbit = FIRST_ORBIT;
  readonly keyboard = new Keyboard();
  /** What the scene reads. The wheel and the keys are otherwise left to the page. */
  wants = { orbit: false, keys: false };

  constructor(
    private canvas: HTMLCanvasElement,
    private readonly onChange: () => void,
  ) {
    this.listenTo(canvas);
  }

  listenTo(canvas: HTMLCanvasElement): void {
    this.canvas = canvas;
    canvas.addEventListener('pointerdown', (event) => this.#press(event));
    canvas.addEventListener('pointermove', (event) => this.#move(event));
    canvas.addEventListener('lostpointercapture', () => this.#release());
    canvas.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener('keydown', (event) => this.#key(event));
    canvas.addEventListener('keyup', (event) => this.#key(event));
    canvas.addEventListener('blur', () => this.keyboard.releaseAll());
  }

  reset(still?: Still): void {
    this.mouse = still ? [...still.mouse] : [0, 0, 0, 0];
    this.pointer = still ? [...still.pointer] : [0.5, 0.5];
    this.orbit = still?.orbit ?? FIRST_ORBIT;
    this.keyboard.reset();
  }

  endFrame(): void {
    this.mouse[3] = -Math.abs(this.mouse[3]) || 0;
  }

  /** From 0 to 1. Both measures are taken on the screen, so this holds under any CSS scaling. */
  #place({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, bottom, width, height } = this.canvas.getBoundingClientRect();
    return [(clientX - left) / width, (bottom - clientY) / height];
  }

  #pixel(): [number, number] {
    return [
      Math.floor(this.pointer[0] * this.canvas.width),
      Math.floor(this.pointer[1] * this.canvas.height),
    ];
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointer = this.#place(event);
    this.mouse = [...this.#pixel(), ...this.#pixel()];
    this.onChange();
  }

  #move(event: PointerEvent): void {
    const [[oldX, oldY], [x, y]] = [this.pointer, this.#place(event)];
    this.pointer = [x, y];
    if (!this.canvas.hasPointerCapture(event.pointerId)) return;
    this.mouse = [...this.#pixel(), this.mouse[2], this.mouse[3]];
    if (this.wants.orbit) this.orbit = turn(this.orbit, 6 * (x - oldX), 3 * (y - oldY));
    this.onChange();
  }

  #release(): void {
    this.mouse[2] = -Math.abs(this.mouse[2]);
    this.onChange();
  }

  #wheel(event: WheelEvent): void {
    if (!this.wants.orbit) return;
    event.preventDefault();
    this.orbit = zoom(this.orbit, 1.1 ** Math.sign(event.deltaY));
    this.onChange();
  }

  #key(event: KeyboardEvent): void {
    if (!this.wants.keys) return;
    // Shaders index the keyboard by the legacy key code.
    if (event.type === 'keydown') this.keyboard.press(event.keyCode);
    else this.keyboard.release(event.keyCode);
    this.onChange();
    if (/^(Tab|Escape|F\d+)$/.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
