// All that the page can ask of the compiler. Each question carries its whole request, so that a new
// worker can answer for one that died; the latest compilations are kept, so that asking is cheap.
import { type Compiled, startCompilation } from './compilation';
import { exploring } from './explore';
import { loadCompiler, loadTranslator } from './modules';
import type { Request } from './types';

/** A project's passes, and a few variants of the one in view. */
const KEPT_COMPILATIONS = 12;
const kept = new Map<string, Compiled>();

async function compiled(request: Request): Promise<Compiled> {
  const key = JSON.stringify(request);
  const found = kept.get(key) ?? (await startCompilation(request));
  kept.delete(key);
  kept.set(key, found);
  for (const [oldest, { compilation }] of kept) {
    if (kept.size <= KEPT_COMPILATIONS) break;
    kept.delete(oldest);
    compilation.free();
  }
  return found;
}

async function spirv(request: Request): Promise<Uint32Array> {
  const { compilation, summary } = await compiled(request);
  const words = compilation.spirv();
  if (words) return words;
  throw new Error(summary.diagnostics.find(({ severity }) => severity === 'error')?.message);
}

export const service = {
  summary: async (request: Request) => (await compiled(request)).summary,
  spirv,
  disassembly: async (request: Request) => (await compiled(request)).compilation.disassembly(),
  /** After `summary.steps[step]`. */
  ir: async (request: Request, step: number) => (await compiled(request)).compilation.ir(step),

  ...exploring(compiled),

  async translate(request: Request, to: 'glsl' | 'webgl' | 'msl' | 'hlsl') {
    return (await loadTranslator()).translate(await spirv(request), to);
  },

  /** The names that can start at a place in a source, or just the one called `only`. */
  async meanings(request: Request, file: string, offset: number, only?: string) {
    return (await compiled(request)).compilation.meanings(file, offset, only);
  },

  passes: async () => (await loadCompiler()).passes(),
  disassemble: async (binary: Uint8Array) => (await loadCompiler()).disassemble(binary),
  readShadertoy: async (json: string) => (await loadCompiler()).readShadertoy(json),
};

export type Service = typeof service;

/** Asks the service, directly or through a worker. */
export type Ask = <Name extends keyof Service>(
  name: Name,
  ...args: Parameters<Service[Name]>
) => Promise<Awaited<ReturnType<Service[Name]>>>;

export const askDirectly: Ask = (name, ...args) => Reflect.apply(service[name], undefined, args);
