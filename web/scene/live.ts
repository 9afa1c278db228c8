// Builds a scene in which one number of the source is fed from uniforms, so that it can change with no new pipeline.
import type { Ask } from '../compiler/service';
import type { LiveFeed, LiveNumber, Request } from '../compiler/types';
import type { Project } from '../project/model';
import { bindingsOf } from '../render/core/backend';
import { inputFor } from '../render/core/inputs';
import type { Scene, ScenePass } from '../render/core/scene';
import { type Build, buildProject, compiledBehind } from './build';

const PREFIX = 'shaderscope_live';

export interface LiveScene {
  scene: Scene;
  /** Whether the number is in a loop's start, test or step. */
  steersLoop: boolean;
  /** Gives the number another value. It is missing where only the compiler can work out what that means. */
  write?(value: number): void;
}

export interface LiveOrder {
  project: Project;
  number: Omit<LiveNumber, 'prefix'>;
  isWhole: boolean;
  /** The last build. Its passes that do not have the number are kept. */
  previous: Build;
  /** The scene that runs now, whose buffers and controls must carry on. */
  running: Scene;
}

const hasFile = ({ sources, files = [] }: Request, file: string) =>
  [...sources, ...files].some(({ name }) => name === file);

/** A scene may have the same source compiled in several ways, and each needs names of its own for its uniforms. */
function askingLive(ask: Ask, number: LiveOrder['number'], feeds: Map<string, LiveFeed>): Ask {
  const ways: string[] = [];
  return (async (name: 'summary' | 'translate', request: Request, ...rest: unknown[]) => {
    if (!hasFile(request, number.file)) return Reflect.apply(ask, undefined, [name, request, ...rest]);
    const way = JSON.stringify([request.sources.at(-1)?.name, request.options]);
    if (!ways.includes(way)) ways.push(way);
    const prefix = `${PREFIX}${ways.indexOf(way)}_`;
    const liveRequest = { ...request, live: { ...number, prefix } };
    if (name !== 'summary') return Reflect.apply(ask, undefined, [name, liveRequest, ...rest]);
    const summary = await ask(name, liveRequest);
    if (summary.live) feeds.set(prefix, summary.live);
    return summary;
  }) as Ask;
}

/** What a pass reads that the preview does not feed by its name. */
function namesRead(pass: ScenePass): string[] {
  return bindingsOf(pass).flatMap(({ kind, name, members = [] }) => {
    if (kind !== 'uniform-buffer') return name;
    const controlled = members.filter((each) => !each.name.startsWith(PREFIX) && !inputFor(each));
    return controlled.map((each) => each.name);
  });
}

/** All about how a scene runs but its code, and but the places of its bindings, which one more uniform may move. */
function planOf({ store, passes }: Scene): string {
  const plan = [store, passes.map((pass) => [pass.name, pass.draw, pass.kernels, namesRead(pass)])];
  const isLeftOut = (key: string, value: unknown) =>
    key === 'shader' || key === 'slots' || (/^(group|binding)$/.test(key) && typeof value === 'number');
  return JSON.stringify(plan, (key, value) => (isLeftOut(key, value) ? undefined : value));
}

/** Storage starts afresh whenever the code that fills it changes, as it would again at the swap. */
function startsStorage({ passes }: Scene, build: Build): boolean {
  const starters = passes.flatMap(({ kernels = [] }) => kernels.filter(({ runs }) => runs === 'once'));
  const compiles = [...build.passes.values()];
  return starters.some(({ shader }) => compiledBehind(shader, compiles)?.summary.live?.uniforms.length);
}

/** `constant` means that no value of the number can be fed, and `error` that the source has one. */
export async function buildLive(ask: Ask, order: LiveOrder): Promise<LiveScene | 'constant' | 'error'> {
  const { project, number, isWhole, previous, running } = order;
  const feeds = new Map<string, LiveFeed>();
  const kept = new Map([...previous.passes].filter(([, { request }]) => !hasFile(request, number.file)));
  const build = await buildProject(askingLive(ask, number, feeds), project, { ...previous, passes: kept });
  if (build.diagnostics.some(({ severity }) => severity === 'error')) return 'error';

  const uniforms = [...feeds].flatMap(([prefix, feed]) =>
    feed.uniforms.map((uniform, index) => ({ ...uniform, name: prefix + index })),
  );
  const { scene } = build;
  if (!scene || uniforms.length === 0) return 'constant';
  if (planOf(scene) !== planOf(running) || startsStorage(scene, build)) return 'constant';

  const numbers = new Map(uniforms.map(({ name, values }) => [name, values]));
  const write = (value: number) => {
    // An integer has no negative zero, even where it becomes a float.
    for (const { name, sign } of uniforms) numbers.set(name, [isWhole && value === 0 ? 0 : sign * value]);
  };
  const all = [...feeds.values()];
  return {
    scene: { ...scene, store: running.store, numbers },
    steersLoop: all.some(({ steersLoop }) => steersLoop),
    write: all.some(({ needsCompiler }) => needsCompiler) ? undefined : write,
  };
}
