// Shrinks each tab of a project for as long as a fault still shows.
import { CompilerCrash } from '../../compiler/client';
import { loadFull } from '../../compiler/modules';
import { ask } from '../../compiler/shared';
import type { Language, Options } from '../../compiler/types';
import { setCode, setLevel, setPipeline, tabsOf } from '../../project/edit';
import type { PassName, Project } from '../../project/model';
import { PreviewError } from '../../render/core/backend';
import { loadWithFallback } from '../../render/fallback';
import { Renderer } from '../../render/renderer';
import { buildProject, CompileError, requestOf } from '../../scene/build';
import { analyze } from './analyze';
import { differenceOf } from './difference';
import { type Moment, photograph, sceneOf } from './photograph';

export type Fault =
  | { kind: 'crash' }
  | { kind: 'refusal' }
  | { kind: 'difference'; tab: PassName; pipelines: [Options, Options]; moment: Moment };

export interface Progress {
  project: Project;
  tries: number;
}

async function crashOf(project: Project): Promise<string | undefined> {
  try {
    await buildProject(ask, project);
    return undefined;
  } catch (error) {
    if (error instanceof CompilerCrash) return error.message;
    throw error;
  }
}

/** Nothing is drawn: the browser refuses a shader when it is given it. */
async function refusalOf(project: Project): Promise<string | undefined> {
  const scene = await sceneOf(project);
  try {
    const { renderer, refusal } = await loadWithFallback(scene, (backend) => new Renderer(backend));
    renderer.unload();
    return refusal;
  } catch (error) {
    if (error instanceof PreviewError) return error.message;
    throw error;
  }
}

/** A level goes for the whole project, and a list of passes for one tab. */
function withPipeline(project: Project, tab: PassName, { opt, passes, fastMath }: Options): Project {
  if (!passes) return { ...setLevel(project, (opt ?? project.opt) as Project['opt']), fastMath };
  const pipeline = passes.map((name) => ({ name }));
  return setPipeline(project, tab, pipeline);
}

async function differenceIn(project: Project, fault: Fault & { kind: 'difference' }): Promise<boolean> {
  const draw = async (options: Options) => {
    const variant = withPipeline(project, fault.tab, options);
    return (await photograph(variant, await sceneOf(variant), fault.moment)).picture;
  };
  return differenceOf(await draw(fault.pipelines[0]), await draw(fault.pipelines[1]), true).count > 0;
}

/** How the fault shows, if it does. Names and numbers are left out, since they change as the source shrinks. */
async function symptomOf(project: Project, fault: Fault): Promise<string | undefined> {
  try {
    if (fault.kind === 'difference') return (await differenceIn(project, fault)) ? 'differs' : undefined;
    const message = await (fault.kind === 'crash' ? crashOf(project) : refusalOf(project));
    return message?.split('\n')[0]?.replace(/\d+|'[^']*'|`[^`]*`/g, '');
  } catch (error) {
    // A candidate may fail in some other way, and is then no smaller case of this fault.
    if ([CompileError, CompilerCrash, PreviewError].some((kind) => error instanceof kind)) return undefined;
    throw error;
  }
}

/** A candidate that will be drawn is first run on the CPU, where an endless loop does no harm. */
async function complaintsOf(project: Project, { kind }: Fault): Promise<string[]> {
  const complaints: string[] = [];
  for (const { name } of project.passes) {
    const request = requestOf(setLevel(project, 0), name);
    const found = await analyze('complaints', request, kind === 'difference').catch((error: unknown) => {
      if (error instanceof CompilerCrash) return [];
      throw error;
    });
    complaints.push(...found.map((complaint) => `${name}: ${complaint}`));
  }
  return complaints;
}

/** Gives the smallest project so far after each try. Rejects if the fault does not show at all. */
export async function* reduce(whole: Project, language: Language, fault: Fault): AsyncGenerator<Progress> {
  // The reducer runs on this thread, since the compiler's is replaced each time that it crashes.
  const { Reducer } = await loadFull();
  let project: Project = { ...whole, pinned: undefined };
  const symptom = await symptomOf(project, fault);
  if (symptom === undefined) throw new Error('The fault does not show when the project is run afresh.');
  const allowed = await complaintsOf(project, fault);
  const showsFault = async (candidate: Project) => {
    const isValid = (await complaintsOf(candidate, fault)).every((each) => allowed.includes(each));
    return isValid && (await symptomOf(candidate, fault)) === symptom;
  };

  let tries = 0;
  // What the passes no longer use can then go from Common and from the files.
  const tabs = tabsOf(project).toSorted((a, b) => Number(a.name === 'Common') - Number(b.name === 'Common'));
  for (const { name, code } of tabs) {
    const reducer = new Reducer(code, language);
    try {
      for (let text = reducer.candidate(); text !== undefined; text = reducer.candidate()) {
        const candidate = setCode(project, name, text);
        if (await showsFault(candidate)) {
          project = candidate;
          reducer.accept();
        }
        yield { project, tries: ++tries };
      }
    } finally {
      reducer.free();
    }
  }
}
