// The latest compilations, kept so that a question about one is cheap.
import { isTrap, loadFull, prefersFull, tryFirst } from './modules';
import type { Request, Summary } from './types';
import type { FindInclude, Compilation as FirstCompilation } from './wasm/shaderscope_wasm';
import type { Compilation as FullCompilation } from './wasm/shaderscope_wasm_full';

/** A project's passes, and a few variants of the one in view. */
const KEPT_COMPILATIONS = 12;

export interface Compiled<Compilation> {
  compilation: Compilation;
  summary: Summary;
}

/** Gives a function that calls `compile` only for a request whose compilation it has not kept. */
function keeping<Compilation extends { summary(): Summary; free(): void }>() {
  const kept = new Map<string, Compiled<Compilation>>();
  const start = (compile: () => Compilation) => {
    try {
      const compilation = compile();
      return { compilation, summary: compilation.summary() };
    } catch (error) {
      // The compilations are in the memory of the instance that has trapped.
      if (isTrap(error)) kept.clear();
      throw error;
    }
  };
  return (request: Request, compile: () => Compilation): Compiled<Compilation> => {
    const key = JSON.stringify(request);
    const found = kept.get(key) ?? start(compile);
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

const NO_FILE =
  'the project has no such file. Drop it on the playground, or add or fetch it under the editor';

/** Answers each `#include` from the request's files. */
export async function finderFor({ files = [] }: Request): Promise<FindInclude> {
  if (files.length === 0) return () => NO_FILE;
  const { filesFitting } = await import('./includes');
  return (path, from) => {
    const [first, second] = filesFitting(files, path, from);
    if (first && second)
      return `it could be \`${first.name}\` or \`${second.name}\`, so write the whole path`;
    return first ?? NO_FILE;
  };
}

const keepInFirst = keeping<FirstCompilation>();
const keepInFull = keeping<FullCompilation>();

/** For what only the full module can answer. Compiling is deterministic, so both modules give the same. */
export async function compiledInFull(request: Request): Promise<Compiled<FullCompilation>> {
  const waitsForDownload = !prefersFull();
  const full = await loadFull();
  const find = await finderFor(request);
  // Many questions may have waited. In a task of its own, each is answered before the others free its compilation.
  if (waitsForDownload) await new Promise((resolve) => setTimeout(resolve));
  return keepInFull(request, () => new full.Compilation(request, find));
}

export async function compiled(request: Request): Promise<Compiled<FirstCompilation>> {
  const find = await finderFor(request);
  const found = await tryFirst((first) => keepInFirst(request, () => new first.Compilation(request, find)));
  return found ?? compiledInFull(request);
}
