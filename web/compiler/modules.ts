// Loads the two wasm modules, in a browser or in Node: the compiler, and naga alone, which few visits need.
import * as compiler from './wasm/shaderscope_wasm';

export type CompilerModule = typeof compiler;
export type TranslatorModule = typeof import('./wasm/shaderscope_translate');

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

export const loadCompiler = once(async (): Promise<CompilerModule> => {
  await compiler.default({
    module_or_path: wasmAt(new URL('./wasm/shaderscope_wasm_bg.wasm', import.meta.url)),
  });
  return compiler;
});

export const loadTranslator = once(async (): Promise<TranslatorModule> => {
  const translator = await import('./wasm/shaderscope_translate');
  const url = new URL('./wasm/shaderscope_translate_bg.wasm', import.meta.url);
  await translator.default({ module_or_path: wasmAt(url) });
  return translator;
});
