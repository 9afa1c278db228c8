// Loads the two wasm modules, in a browser or in Node. The first takes GLSL and SkSL to a picture, and is
// all that most visits download. The full one is the whole compiler.
import * as first from './wasm/shaderscope_wasm';

export type FirstModule = typeof first;
export type FullModule = typeof import('./wasm/shaderscope_wasm_full');

function wasmAt(url: URL): Promise<Response | Uint8Array> {
  if (url.protocol !== 'file:') return fetch(url);
  return process.getBuiltinModule('node:fs/promises').readFile(url);
}

/** Remembers a load that succeeds. One that fails, on a bad network say, is tried again. */
function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

export const loadFirst = once(async (): Promise<FirstModule> => {
  const url = new URL('./wasm/shaderscope_wasm_bg.wasm', import.meta.url);
  await first.default({ module_or_path: wasmAt(url) });
  return first;
});

export const loadFull = once(async (): Promise<FullModule> => {
  const full = await import('./wasm/shaderscope_wasm_full');
  const url = new URL('./wasm/shaderscope_wasm_full_bg.wasm', import.meta.url);
  await full.default({ module_or_path: wasmAt(url) });
  return full;
});

/** Whether the wasm was stopped short. A RangeError is the engine's own stack running out. */
export const isTrap = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
