// A scene running on a canvas, with a clock and input. It draws a frame only when the last is finished.
import type { Still } from '../project/model';
import type { Backend, Size } from './core/backend';
import type { Frame } from './core/inputs';
import { hasCamera, readsKeys, type Scene } from './core/scene';
import { loadWithFallback } from './fallback';
import { hasMemory } from './memory';
import { CanvasInput } from './pointer';
import { Renderer } from './renderer';
import { Screen } from './screen';
import { Speaker } from './speaker';

/** A frame that takes longer counts as a hang. */
const FRAME_LIMIT_MS = 20_000;
const DEVICE_LOST =
  'The GPU stopped, perhaps on a loop that never ends. It has been replaced: press play to try again.';

const tooFarToReplay = (frame: number) =>
  `This was paused at frame ${frame}. Replaying that many would take too long here, so it starts again: press play.`;

export interface PlayerStatus extends Size {
  api?: Backend['api'];
  /** What WebGPU said, where the browser has it and WebGL2 draws all the same. */
  refusal?: string;
  isPlaying: boolean;
  /** Nothing is drawn, not even a still, until the user presses play. */
  isHeld: boolean;
  isAudible: boolean;
  areDevicesAllowed: boolean;
  time: number;
  frame: number;
  /** Counts each time that a frame is finished, even the same one. */
  framesDrawn: number;
  framesPerSecond: number;
  gpuMilliseconds?: number;
  /** The scene of the last frame that the GPU finished. */
  shown?: Scene;
  /** Why the latest scene is not running. */
  problem?: string;
  /** Why a paused picture is not at the frame that was asked for. */
  notice?: string;
  /** Why some channels have stand-ins. */
  channelProblems: string[];
}

export const FIRST_STATUS: PlayerStatus = {
  isPlaying: true,
  isHeld: false,
  isAudible: false,
  areDevicesAllowed: false,
  time: 0,
  frame: 0,
  framesDrawn: 0,
  framesPerSecond: 60,
  width: 0,
  height: 0,
  channelProblems: [],
};

export class Player {
  status = FIRST_STATUS;
  readonly input: CanvasInput;
  readonly #screen: Screen;
  #renderer?: Renderer;
  #speaker?: Speaker;
  #scene?: Scene;
  #uniforms: Renderer['uniforms'] = new Map();
  #loading = Promise.resolve();
  #isVisible = true;
  #isFrameWanted = false;
  #isFrameUnderway = false;
  /** Starts the frame that waits for the screen's next refresh, if one does. */
  #startFrame?: (now: number) => void;
  /** When the last frame was drawn, if the clock has run since. */
  #lastFrameAt?: number;
  #hasDrawnFrame = false;
  /** Counts restarts, so that a replay can tell when it is no longer wanted. */
  #restarts = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly onStatus: (status: PlayerStatus) => void = () => {},
  ) {
    this.input = new CanvasInput(canvas, () => this.#redraw());
    this.#screen = new Screen(canvas, (replacement) => this.input.listenTo(replacement));
  }

  /** The canvas is replaced when the API changes, so do not keep it. */
  get canvas(): HTMLCanvasElement {
    return this.#screen.canvas;
  }

  #report(change: Partial<PlayerStatus>): void {
    this.status = { ...this.status, ...change };
    this.onStatus(this.status);
  }

  /** Changes scene, and keeps the clock and the buffers. Of several calls in a row, only the last need load. */
  show(scene: Scene | undefined): Promise<void> {
    this.#scene = scene;
    if (this.#renderer) this.#renderer.wanted = scene;
    this.#loading = this.#loading.then(() =>
      !scene || scene === this.#scene ? this.#load(scene) : undefined,
    );
    return this.#loading;
  }

  /** Settles once the scenes that were asked for have loaded or failed. */
  get loading(): Promise<void> {
    return this.#loading;
  }

  async #load(scene: Scene | undefined): Promise<void> {
    if (!scene) {
      this.#renderer?.unload();
      this.#speaker?.stop();
      this.#report({
        shown: undefined,
        refusal: undefined,
        channelProblems: [],
        problem: this.status.isHeld ? this.status.problem : undefined,
      });
    }
    if (!scene || this.status.isHeld) return;
    try {
      const { renderer, refusal } = await loadWithFallback(scene, (backend) => this.#rendererOn(backend));
      this.#adopt(renderer);
      this.input.wants = { keys: scene.passes.some(readsKeys), orbit: scene.passes.some(hasCamera) };
      this.#report({
        api: renderer.backend.api,
        refusal,
        problem: undefined,
        channelProblems: renderer.feeds.all.flatMap((feed) => feed.problem ?? []),
      });
      this.#syncSound();
      this.drawAgain();
    } catch (error) {
      this.#report({ problem: (error as Error).message });
    }
  }

  #rendererOn(backend: Backend): Renderer {
    const current = this.#renderer;
    const renderer = current?.backend === backend ? current : new Renderer(backend, this.input.keyboard);
    renderer.feeds.areDevicesAllowed = this.status.areDevicesAllowed;
    renderer.feeds.onDeviceReady = () => void this.show(this.#scene);
    return renderer;
  }

  #adopt(renderer: Renderer): void {
    if (renderer === this.#renderer) return;
    this.#dropRenderer();
    this.#renderer = renderer;
    // Its buffers are empty, and many shaders fill theirs only in frame 0.
    if (this.#hasDrawnFrame) this.#report({ frame: 0 });
    this.#hasDrawnFrame = false;
    const { backend } = renderer;
    void backend.lost.then(() => {
      if (this.#renderer?.backend !== backend) return;
      this.#dropRenderer();
      this.hold(DEVICE_LOST);
    });
  }

  #dropRenderer(): void {
    this.#renderer?.unload();
    this.#renderer = undefined;
    this.#isFrameUnderway = false;
  }

  #reportFailure(error: Error): void {
    // A read-back aborts where the device is lost under it, which the player learns from the backend.
    const isLoss = error.name === 'AbortError' || error.name === 'OperationError';
    if (!isLoss && !this.status.isHeld) this.#report({ problem: error.message });
  }

  setUniforms(uniforms: Renderer['uniforms']): void {
    const isSame = JSON.stringify([...uniforms]) === JSON.stringify([...this.#uniforms]);
    this.#uniforms = uniforms;
    if (!isSame) this.#redraw();
  }

  resize({ width, height }: Size): void {
    if (width === this.status.width && height === this.status.height) return;
    this.#report({ width, height });
    this.#redraw();
  }

  /** Off screen, the clock stands still. */
  setVisible(isVisible: boolean): void {
    this.#isVisible = isVisible;
    this.#clockJumped();
  }

  /** Call this only in answer to a click, since it may ask the user for the camera or the microphone. */
  allowDevices(isAllowed: boolean): void {
    this.#report({ areDevicesAllowed: isAllowed });
    void this.show(this.#scene);
  }

  /** Call this only in answer to a click, since browsers start sound only after a user's action. */
  setAudible(isAudible: boolean): void {
    if (isAudible) this.#speaker ??= new Speaker();
    this.#report({ isAudible });
    this.#syncSound();
  }

  play(): void {
    this.#report({ isPlaying: true, notice: undefined });
    if (this.status.isHeld) {
      this.#report({ isHeld: false, problem: undefined });
      void this.show(this.#scene);
    }
    this.#clockJumped();
  }

  pause(): void {
    const { isPlaying, frame } = this.status;
    // Storage is put aside only before a paused frame, so one more is drawn, which edits can then repeat.
    const needsFrame =
      isPlaying && this.#renderer?.store !== undefined && this.#renderer.lastFrame !== undefined;
    this.#report({ isPlaying: false, frame: needsFrame ? frame + 1 : frame });
    if (needsFrame) this.#isFrameWanted = true;
    this.#clockJumped();
  }

  hold(reason: string): void {
    this.#report({ isHeld: true, problem: reason });
    this.pause();
  }

  restart(): void {
    this.#renderer?.clearBuffers();
    this.#hasDrawnFrame = false;
    this.#restarts++;
    this.#report({ frame: 0, notice: undefined });
    this.seek(0);
  }

  seek(time: number): void {
    this.#report({ time });
    this.#clockJumped();
    const seeks = this.#renderer?.feeds.all.flatMap((feed) => feed.seek?.(time) ?? []) ?? [];
    Promise.all(seeks).then(
      () => this.#redraw(),
      (error: Error) => this.#reportFailure(error),
    );
  }

  /** Pauses, and moves on by one frame. */
  step(): void {
    this.#report({ isPlaying: false, frame: this.status.frame + 1, notice: undefined });
    this.seek(this.status.time + 1 / 60);
  }

  get still(): Still {
    const { time, frame, width, height } = this.status;
    const { mouse, pointer, orbit } = this.input;
    return { time, frame, width: width || 1, height: height || 1, mouse: [...mouse], pointer, orbit };
  }

  /** Readies the player for another project: at time 0 or paused at a still, with sound and devices off. */
  reset(still?: Still): void {
    this.input.reset(still);
    this.restart();
    this.#report({
      isPlaying: !still,
      isHeld: false,
      isAudible: false,
      areDevicesAllowed: false,
      problem: undefined,
      frame: still?.frame ?? 0,
    });
    this.seek(still?.time ?? 0);
  }

  get renderer(): Renderer | undefined {
    return this.#renderer;
  }

  /** Settles once a paused preview has drawn all that it was asked to. */
  async idle(): Promise<void> {
    await this.#loading;
    while (this.#isFrameUnderway && !this.status.isPlaying) await new Promise(requestAnimationFrame);
  }

  async readImage(): Promise<ImageData | undefined> {
    return this.status.shown && this.#renderer?.readImage();
  }

  get #isRunning(): boolean {
    return this.status.isPlaying && this.#isVisible;
  }

  #clockJumped(): void {
    this.#lastFrameAt = undefined;
    this.#syncSound();
    if (!this.#isRunning) for (const feed of this.#renderer?.feeds.all ?? []) feed.rest?.();
    this.#schedule();
  }

  #syncSound(): void {
    const renderer = this.#renderer;
    if (!renderer || !this.status.isAudible || !this.#isRunning) this.#speaker?.stop();
    else {
      this.#speaker?.start(renderer, this.#frame(0)).catch((error: Error) => {
        this.#speaker?.stop();
        this.#reportFailure(error);
      });
    }
  }

  #redraw(): void {
    this.#isFrameWanted = true;
    this.#schedule();
  }

  /** For a change of the code. A paused preview keeps no pace, so it need not wait for the screen's next refresh. */
  drawAgain(): void {
    this.#redraw();
    if (!this.#isRunning) this.#startFrame?.(performance.now());
  }

  #schedule(): void {
    const isDue = this.#isFrameWanted || this.#isRunning;
    if (!isDue || this.#isFrameUnderway || this.status.isHeld) return;
    if (!this.#renderer?.scene || this.status.width === 0) return;
    this.#isFrameUnderway = true;
    const renderer = this.#renderer;
    const start = async (now: number) => {
      cancelAnimationFrame(request);
      this.#startFrame = undefined;
      if (renderer.scene && !this.status.isHeld) {
        await this.#draw(renderer, renderer.scene, now).catch((error: Error) => this.#reportFailure(error));
      }
      if (renderer !== this.#renderer) return;
      this.#isFrameUnderway = false;
      this.#schedule();
    };
    const request = requestAnimationFrame(start);
    this.#startFrame = start;
  }

  #frame(delta: number): Frame {
    const { time, frame: index, framesPerSecond: rate } = this.status;
    const { mouse, pointer, orbit } = this.input;
    return { time, index, rate, delta: delta || 1 / 60, date: new Date(), mouse, pointer, orbit };
  }

  /** Moves the clock on to `now`, and gives the seconds that passed. */
  #advance({ lastFrame, scene }: Renderer, now: number): number {
    if (!this.#isRunning) return 0;
    const delta = (now - (this.#lastFrameAt ?? now)) / 1000;
    const { time, frame, framesPerSecond } = this.status;
    const weight = Math.min(1, 4 * delta);
    // Many shaders fill their buffers only in frame 0.
    const firstFrame = scene && hasMemory(scene) ? 0 : frame;
    this.#lastFrameAt = now;
    this.status = {
      ...this.status,
      time: time + delta,
      frame: lastFrame ? lastFrame.index + 1 : firstFrame,
      framesPerSecond: delta ? framesPerSecond * (1 - weight) + weight / delta : framesPerSecond,
    };
    return delta;
  }

  /** Gives whether the frame can now be drawn. If not, another has been asked for in its place. */
  async #catchUp(renderer: Renderer, frame: Frame): Promise<boolean> {
    const restarts = this.#restarts;
    const isWanted = () => restarts === this.#restarts && renderer.scene !== undefined;
    const isQuick = await (await import('./catch-up')).catchUp(renderer, frame, isWanted);
    if (!isWanted()) return false;
    if (!isQuick) {
      this.restart();
      this.#report({ notice: this.status.isPlaying ? undefined : tooFarToReplay(frame.index) });
    }
    return isQuick;
  }

  async #draw(renderer: Renderer, scene: Scene, now: number): Promise<void> {
    const { backend } = renderer;
    const frame = this.#frame(this.#advance(renderer, now));
    const width = Math.min(this.status.width, backend.maxTextureSize);
    const height = Math.min(this.status.height, backend.maxTextureSize);
    this.#isFrameWanted = false;
    this.#hasDrawnFrame = true;
    renderer.uniforms = this.#uniforms;
    renderer.resize({ width, height });

    const watchdog = setTimeout(() => backend.destroy(), FRAME_LIMIT_MS);
    try {
      const isAhead = frame.index > (renderer.lastFrame?.index ?? -1) + 1;
      const hasBuffers = scene.passes.length > 1 || hasMemory(scene);
      if (isAhead && hasBuffers && !(await this.#catchUp(renderer, frame))) return;
      const gpuMilliseconds = await backend.measure(() => {
        this.#screen.show(backend, renderer.draw(frame, this.#isRunning), scene.alpha);
        this.input.endFrame();
      });
      if (renderer !== this.#renderer) return;
      this.#report({
        gpuMilliseconds,
        shown: renderer.scene && scene,
        framesDrawn: this.status.framesDrawn + 1,
      });
    } finally {
      clearTimeout(watchdog);
    }
  }
}
