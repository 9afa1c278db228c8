// The latest compilations, kept so that a question about one is cheap.
import { loadFirst, loadFull } from './modules';
import type { Request, Summary } from './types';

/** A project's passes, and a few variants of the one in view. */
const KEPT_COMPILATIONS = 12;

export interface Compiled<Compilation> {
  compilation: Compilation;
  summary: Summary;
}

function keeping<Compilation extends { summary(): Summary; free(): void }>(
  compile: (request: Request) => Promise<Compilation>,
) {
  const kept = new Map<string, Compiled<Compilation>>();
  const start = async (request: Request) => {
    const compilation = await compile(request);
    return { compilation, summary: compilation.summary() };
  };
  return async (request: Request): Promise<Compiled<Compilation>> => {
    const key = JSON.stringify(request);
    const found = kept.get(key) ?? (await start(request));
    kept.delete(key);
    kept.set(key, found);
    for (const [oldest, { compilation }] of kept) {
      if (kept.size <= KEPT_COMPILATIONS) break;
      kept.delete(oldest);
      compilation.free();
    }
    return found;
  };
}

const compileInFull = async (request: Request) => new (await loadFull()).Compilation(request);

export const compiled = keeping(async (request) => {
  const compilation = new (await loadFirst()).Compilation(request);
  if (!compilation.lacksFeature()) return compilation;
  compilation.free();
  return compileInFull(request);
});

/** For what only the full module can answer. Compiling is deterministic, so both give the same. */
export const compiledInFull = keeping(compileInFull);
