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

let hasFull = false;

export const loadFull = once(async (): Promise<FullModule> => {
  const full = await import('./wasm/shaderscope_wasm_full');
  const url = new URL('./wasm/shaderscope_wasm_full_bg.wasm', import.meta.url);
  await full.default({ module_or_path: wasmAt(url) });
  hasFull = true;
  return full;
});

export const loadWebgl = once(async () => {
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
