// One compile in wasm. WGSL comes in by way of the second module.
import { loadCompiler, loadTranslator } from './modules';
import type { Request, Summary } from './types';
import type { Compilation } from './wasm/shaderscope_wasm';

/** The caller frees the compilation. */
export interface Compiled {
  compilation: Compilation;
  summary: Summary;
}

export async function startCompilation(request: Request): Promise<Compiled> {
  const { Compilation } = await loadCompiler();
  const direct = new Compilation(request);
  const summary = direct.summary();
  const main = request.sources.at(-1);
  if (summary.lang !== 'wgsl' || !main) return { compilation: direct, summary };

  const { spirv, diagnostics } = (await loadTranslator()).wgslToSpirv(main.name, main.text);
  if (!spirv) return { compilation: direct, summary: { ...summary, diagnostics } };
  direct.free();
  const compilation = new Compilation({ ...request, options: { ...request.options, lang: 'spirv' } }, spirv);
  return { compilation, summary: { ...compilation.summary(), lang: 'wgsl' } };
}
