// Takes the edits that only change a number. The first makes a scene that reads the number from uniforms, each further
// one only writes those, and at a pause the project is compiled as ever.
import { unlessHeldUp } from '../../compiler/client';
import type { Project } from '../../project/model';
import { buildLive, type LiveOrder, type LiveScene } from '../../scene/live';
import { needsCompile, type Workspace } from '../workspace/workspace';
import {
  findNumber,
  type NumberPlace,
  numberAt,
  readNumber,
  textAt,
  type WrittenNumber,
} from './number-edits';

/** Longer than the time between two keys of a number. */
const PAUSE_MS = 400;

/** A number that has been changed. It outlasts the pause, so that going on with it needs no compile. */
interface Tuned {
  place: NumberPlace;
  /** The number's sign when it was last compiled as ever. */
  sign: number;
  live?: LiveScene | 'constant';
  /** -1 where `live` was compiled with a minus before the number. */
  compiledSign: number;
}

interface Change {
  tuned: Tuned;
  project: Project;
  text: string;
}

const startTuning = (place: NumberPlace): Tuned => ({
  place,
  sign: Math.sign(place.number.value),
  compiledSign: 1,
});

const byteLength = (text: string) => new TextEncoder().encode(text).length;

const hasTypeOf = ({ number }: NumberPlace, { isWhole, suffix }: WrittenNumber) =>
  number.isWhole === isWhole && number.suffix === suffix;

/** Fast math rounds otherwise when a number is no longer constant, and so may a pipeline of the user's own. */
const roundsAlike = ({ fastMath, passes }: Project) => !fastMath && !passes.some(({ pipeline }) => pipeline);

export class Tuner {
  #tuned?: Tuned;
  /** Until the pause. */
  #latest?: Change;
  #isBusy = false;
  #pause?: ReturnType<typeof setTimeout>;

  constructor(private readonly workspace: Workspace) {}

  /** Readies the number at this range of a tab, which the user may be about to change. The picture is left alone. */
  async expect(tab: string, from: number, to: number): Promise<void> {
    const { running, player } = this.workspace;
    const project = this.workspace.project.peek();
    const place = numberAt(project, tab, from, to);
    const text = place && textAt(place, project);
    // WebGL2 would link the program on the main thread.
    if (!place || !text || !roundsAlike(project) || player.status.api !== 'WebGPU') return;

    const isRunning = () => {
      const shown = running.peek()?.project;
      const isCurrent = shown !== undefined && !needsCompile(shown, project);
      return isCurrent && !this.#latest && this.workspace.project.peek() === project;
    };
    const known = this.#tuned?.place;
    if (!isRunning() || (known?.before === place.before && textAt(known, project) === text)) return;

    const tuned = startTuning(place);
    const live = await this.#compile({ tuned, project, text });
    if (typeof live === 'string' || !isRunning()) return;
    this.#tuned = tuned;
    await player.renderer?.expect(live.scene);
  }

  /** Gives whether it sees to the edit. If not, the workspace compiles it. */
  take(before: Project, project: Project): boolean {
    let text = this.#tuned && textAt(this.#tuned.place, project);
    if (text === undefined) {
      const place = roundsAlike(project) ? findNumber(before, project) : undefined;
      this.#tuned = place && startTuning(place);
      text = place && textAt(place, project);
    }
    // A float is often typed by way of an integer, but an integer that gets a point is another number.
    if (text === undefined || (this.#tuned?.place.number.isWhole && text.includes('.')))
      this.#tuned = undefined;
    const tuned = this.#tuned;
    if (!tuned || text === undefined || tuned.live === 'constant') return false;

    clearTimeout(this.#pause);
    this.#latest = { tuned, project, text };
    this.workspace.isTuning.value = true;
    if (!this.#isBusy) void this.#catchUp();
    return true;
  }

  /** The workspace calls this as it compiles. */
  stop(): void {
    clearTimeout(this.#pause);
    const number = this.#latest && readNumber(this.#latest.text);
    if (number && this.#tuned && this.#tuned === this.#latest?.tuned) {
      this.#tuned.sign = Math.sign(number.value);
      // The other type was meant, so the next change starts from that.
      if (!hasTypeOf(this.#tuned.place, number)) this.#tuned = undefined;
    }
    this.#latest = undefined;
    this.workspace.isTuning.value = false;
  }

  /** Changes that come during a compile are taken together. */
  async #catchUp(): Promise<void> {
    this.#isBusy = true;
    let done: Change | undefined;
    while (this.#latest && this.#latest !== done) {
      done = this.#latest;
      // After a failure the ordinary compile still makes the picture, or says why it cannot.
      const isFed = await this.#feed(done).catch((error: unknown) => reportError(error));
      if (!isFed && this.#latest) void this.workspace.compile();
    }
    this.#isBusy = false;
    if (this.#latest) this.#pause = setTimeout(() => void this.workspace.compile(), PAUSE_MS);
  }

  /** Gives false where the change needs the ordinary compile now. A number that is half typed waits for the pause. */
  async #feed(change: Change): Promise<boolean> {
    const { tuned, project, text } = change;
    const { player } = this.workspace;
    const number = readNumber(text);
    if (!number || !hasTypeOf(tuned.place, number)) return true;

    const known = typeof tuned.live === 'object' && tuned.live.write ? tuned.live : undefined;
    const live = known ?? (await this.#compile(change));
    // The project has been compiled meanwhile, or the user has gone on to another number.
    if (this.#latest?.tuned !== tuned) return true;
    if (typeof live === 'string') return false;
    // A step on its way to `0.05` or dragged too far would hang the GPU, so it must be meant.
    if (live.steersLoop && tuned.sign !== 0 && Math.sign(number.value) !== tuned.sign) return true;

    live.write?.(number.value * tuned.compiledSign);
    if (player.renderer?.scene === live.scene) player.drawAgain();
    this.workspace.live.value = { project, scene: live.scene };
    if (known) return true;
    await player.loading;
    // The GPU may take the true code and refuse this, which has one more uniform and less that is folded.
    if (player.status.problem !== undefined) tuned.live = 'constant';
    return tuned.live !== 'constant';
  }

  async #compile({ tuned, project, text }: Change): Promise<LiveScene | 'constant' | 'error'> {
    const { environment, build, running, player } = this.workspace;
    const [previous, scene] = [build.peek(), running.peek()?.scene];
    if (!previous || !scene) return 'error';
    const { tab: file, before, number } = tuned.place;
    const isNegative = text.startsWith('-');
    const start = byteLength(before);
    const order: LiveOrder = {
      project,
      number: { file, start: isNegative ? start + 1 : start, end: start + text.length },
      isWhole: number.isWhole,
      previous,
      running: scene,
    };
    // The ordinary compile tells the user of a slow download, and lets later edits go ahead of it.
    const live = await unlessHeldUp(
      environment.ask,
      (ask) => buildLive(ask, order),
      () => true,
    );
    if (!live || live === 'error') return 'error';
    // Should WebGPU refuse this scene, a change to WebGL2 would empty the buffers.
    if (live !== 'constant' && player.status.api === 'WebGPU') live.scene.passesForWebGl = undefined;
    tuned.live = live;
    tuned.compiledSign = isNegative ? -1 : 1;
    return live;
  }
}
