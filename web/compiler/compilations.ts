// The latest compilations, kept so that a question about one is cheap.
import { isTrap, loadFirst, loadFull, prefersFull } from './modules';
import type { Request, Summary } from './types';
import type { FindInclude } from './wasm/shaderscope_wasm';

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

/** For what only the full module can answer. Compiling is deterministic, so both modules give the same. */
export const compiledInFull = keeping(
  async (request) => new (await loadFull()).Compilation(request, await finderFor(request)),
);

const compileInFirst = async (request: Request) =>
  new (await loadFirst()).Compilation(request, await finderFor(request));
let compiledInFirst = keeping(compileInFirst);

/** The first module traps on what it lacks, such as another language or the words of an error. */
export async function compiled(request: Request): ReturnType<typeof compiledInFirst> {
  if (prefersFull()) return compiledInFull(request);
  try {
    return await compiledInFirst(request);
  } catch (error) {
    if (!isTrap(error)) throw error;
    // It starts afresh, since it must go on serving if the full one cannot be loaded.
    (await loadFirst()).__wbg_reset_state();
    compiledInFirst = keeping(compileInFirst);
    return compiledInFull(request);
  }
}
