// One version of a step's project, the student's or the solution, and all that checks can learn about it.
// It compiles and draws for itself, away from the page, so that a check never sees an older version's output.
import type { Ask } from '../compiler/service';
import type { Listing } from '../compiler/types';
import { InputError, type PassName, type Project } from '../project/model';
import { recordEach, type Take } from '../render/offline';
import { type Build, buildProject, type CompiledPass } from '../scene/build';
import { controlsOf, controlValue } from '../scene/controls';
import { stepKeys } from '../ui/workspace/steps';

/** The work cannot meet a check, for a reason that the student can mend. */
export class Unmet extends Error {}

export class Attempt {
  #build?: Promise<Build>;
  readonly #pictures = new Map<string, ImageData[]>();

  constructor(
    readonly ask: Ask,
    readonly project: Project,
  ) {}

  async build(): Promise<Build> {
    this.#build ??= buildProject(this.ask, this.project);
    try {
      return await this.#build;
    } catch (error) {
      // The fault may be the network's, so the next check tries again.
      this.#build = undefined;
      throw error;
    }
  }

  /** Each is written `line N: message`. */
  async errors(): Promise<string[]> {
    const errors = (await this.build()).diagnostics.filter(({ severity }) => severity === 'error');
    return errors.map(({ location, message }) =>
      location ? `line ${location.start.line}: ${message}` : message,
    );
  }

  async unmetForErrors(): Promise<Unmet> {
    return new Unmet(`The code does not compile: ${(await this.errors())[0]}`);
  }

  /** A tab that has no output of its own, such as Common, stands for the Image. */
  async compiled(tab: string): Promise<CompiledPass> {
    const { passes } = await this.build();
    const compiled = passes.get(tab as PassName) ?? passes.get('Image');
    if (!compiled?.summary.steps.length) throw await this.unmetForErrors();
    return compiled;
  }

  /** The index of a pass, or without one, of the last that optimizes. */
  async stepOf(tab: string, pass?: string): Promise<number> {
    const { steps } = (await this.compiled(tab)).summary;
    if (!pass) return steps.findLastIndex(({ phase }) => phase === 'read' || phase === 'optimize');
    const index = stepKeys(steps).indexOf(pass);
    if (index < 0) throw new Unmet(`The pass \`${pass}\` must run.`);
    return index;
  }

  async ir(tab: string, pass?: string): Promise<Listing> {
    return this.ask('ir', (await this.compiled(tab)).request, await this.stepOf(tab, pass));
  }

  async pictures(takes: Take[]): Promise<ImageData[]> {
    const key = JSON.stringify(takes);
    const known = this.#pictures.get(key);
    if (known) return known;
    const { scene } = await this.build();
    if (!scene) throw await this.unmetForErrors();
    const controls = controlsOf(this.project, scene);
    const uniforms = new Map(controls.map((control) => [control.name, controlValue(control, this.project)]));
    const pictures = await recordEach(scene, uniforms, takes);
    this.#pictures.set(key, pictures);
    return pictures;
  }
}

/** What is wrong with a solution is the lesson's fault, and must not be put down to the student. */
export async function ofSolution<T>(finding: Promise<T>): Promise<T> {
  try {
    return await finding;
  } catch (error) {
    if (error instanceof Unmet) throw new InputError(`The lesson’s own solution fails. ${error.message}`);
    throw error;
  }
}
