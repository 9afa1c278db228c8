// Loads the wasm modules, in a browser or in Node. The first is small, and takes ordinary GLSL and SkSL to a
// picture. The full one is the whole compiler, built for speed. The third writes GLSL for WebGL2.
import * as first from './wasm/shaderscope_wasm';

export type FirstModule = typeof first;
export type FullModule = typeof import('./wasm/shaderscope_wasm_full');

function wasmAt(url: URL): Promise<Response | Uint8Array> {
  if (url.protocol !== 'file:') return fetch(url);
  return process.getBuiltinModule('node:fs/promises').readFile(url);
}

/** Remembers a load that succeeds. One that fails, on a bad network say, is tried again. */
function once<T>(label: string, load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((cause: Error) => {
      loading = undefined;
      throw new Error(`${label} could not be loaded (${cause.message}).`, { cause });
    });
    return loading;
  };
}

export const loadFirst = once('The compiler', async (): Promise<FirstModule> => {
  const url = new URL('./wasm/shaderscope_wasm_bg.wasm', import.meta.url);
  await first.default({ module_or_path: wasmAt(url) });
  return first;
});

let hasFull = false;

const FULL = 'The part of the compiler that explains errors and reads or writes other languages';

export const loadFull = once(FULL, async (): Promise<FullModule> => {
  const full = await import('./wasm/shaderscope_wasm_full');
  const url = new URL('./wasm/shaderscope_wasm_full_bg.wasm', import.meta.url);
  await full.default({ module_or_path: wasmAt(url) });
  hasFull = true;
  return full;
});

export const loadWebgl = once('The translator', async () => {
  const webgl = await import('./wasm/shaderscope_wasm_webgl');
  const url = new URL('./wasm/shaderscope_wasm_webgl_bg.wasm', import.meta.url);
  await webgl.default({ module_or_path: wasmAt(url) });
  return webgl;
});

/** The first module only saves a download, so it is of no use once the full one is here, or on the disk. */
export const prefersFull = (): boolean => hasFull || import.meta.url.startsWith('file:');

/** Whether the wasm was stopped short. A RangeError is the engine's own stack running out. */
export const isTrap = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;

/** A trap leaves the instance's memory in no known state, so the next call gets a new one. */
export function resettingOnTrap<Module extends Pick<FirstModule, '__wbg_reset_state'>, Result>(
  module: Module,
  work: (module: Module) => Result,
): Result {
  try {
    return work(module);
  } catch (error) {
    if (isTrap(error)) module.__wbg_reset_state();
    throw error;
  }
}

/**
 * Gives nothing where the full module must do the work. The first traps on what it lacks, such as another language
 * or the words of an error, and goes on serving in case the full one cannot be loaded.
 */
export async function tryFirst<Result>(work: (module: FirstModule) => Result): Promise<Result | undefined> {
  if (prefersFull()) return undefined;
  const module = await loadFirst();
  try {
    return resettingOnTrap(module, work);
  } catch (error) {
    if (isTrap(error)) return undefined;
    throw error;
  }
}
