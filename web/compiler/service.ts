// All that the page can ask of the compiler. Each question carries its whole request, so that a new
// worker can answer for one that died.
import type { Analyses } from './analyses';
import { compiled, compiledInFull, finderFor } from './compilations';
import { trace, watch } from './debug';
import { exploring } from './explore';
import { loadFirst, loadFull, loadWebgl } from './modules';
import type { PortQuestion, Request } from './types';

export type GlslStage = 'vertex' | 'fragment' | 'compute';

async function spirv(request: Request): Promise<Uint32Array> {
  const { compilation, summary } = await compiled(request);
  const words = compilation.spirv();
  if (words) return words;
  throw new Error(summary.diagnostics.find(({ severity }) => severity === 'error')?.message);
}

export const service = {
  summary: async (request: Request) => (await compiled(request)).summary,
  spirv,
  disassembly: async (request: Request) => (await compiledInFull(request)).compilation.disassembly(),
  /** After `summary.steps[step]`. */
  ir: async (request: Request, step: number) => (await compiled(request)).compilation.ir(step),

  ...exploring,
  /** `ui/workspace/analyze.ts` gives these their types. */
  async analyze(name: keyof Analyses, args: unknown[]): Promise<unknown> {
    return Reflect.apply((await import('./analyses')).analyses[name], undefined, args);
  },
  trace,
  watch,

  /** GLSL has room for one entry point, which `stage` picks where the module has several. */
  async translate(request: Request, to: 'glsl' | 'webgl' | 'msl' | 'hlsl', stage?: GlslStage) {
    const words = await spirv({ ...request, webgl: to === 'webgl', translated: true });
    if (to === 'webgl') return (await loadWebgl()).toWebgl(words, stage);
    return (await loadFull()).translate(words, to, stage);
  },

  port: async (request: Request, question: PortQuestion) =>
    (await loadFull()).port(request, await finderFor(request), question),

  /** The names that can start at a place in a source, or just the one called `only`. */
  async meanings(request: Request, file: string, offset: number, only?: string) {
    return (await compiledInFull(request)).compilation.meanings(file, offset, only);
  },

  passes: async () => (await loadFirst()).passes(),
  disassemble: async (binary: Uint8Array) => (await loadFull()).disassemble(binary),
  readShadertoy: async (json: string) => (await loadFull()).readShadertoy(json),
};

export type Service = typeof service;

/** Asks the service, directly or through a worker. */
export type Ask = <Name extends keyof Service>(
  name: Name,
  ...args: Parameters<Service[Name]>
) => Promise<Awaited<ReturnType<Service[Name]>>>;

export const askDirectly: Ask = (name, ...args) => Reflect.apply(service[name], undefined, args);
