// The npm package's entry: the compiler as one function, for Node and for browsers.
import { startCompilation } from './compilation';
import { loadCompiler } from './modules';
import type { Diagnostic, Language, Reflection, Stage } from './types';

export type { Diagnostic, Language, Reflection, Stage };

export interface CompileOptions {
  /** By default it follows from the text. */
  lang?: Language;
  /** By default it follows from the text. */
  stage?: Stage;
  /** 2 by default. */
  opt?: 0 | 1 | 2;
}

/** After an error in the source, only `diagnostics` is there. */
export interface CompileResult {
  diagnostics: Diagnostic[];
  /** The SPIR-V that the WGSL was translated from. */
  spirv?: Uint32Array;
  wgsl?: string;
  reflection?: Reflection;
}

/** Compiles a shader for WebGPU. A fault in the source is a diagnostic; only wrong arguments reject. */
export async function compile(
  source: string,
  { lang, stage, opt = 2 }: CompileOptions = {},
): Promise<CompileResult> {
  const compiler = await loadCompiler();
  const options = { lang, stage, opt };
  try {
    const result = compiler.compile(source, options);
    return result.wgsl === undefined ? await withBothModules(source, options) : result;
  } catch (error) {
    // A trap leaves the instance's memory in no known state, so the next call gets a new one.
    if (error instanceof WebAssembly.RuntimeError) compiler.__wbg_reset_state();
    throw error;
  }
}

/** What the first module refuses may be WGSL, which only the second can read. */
async function withBothModules(text: string, options: CompileOptions): Promise<CompileResult> {
  const { compilation, summary } = await startCompilation({ sources: [{ name: 'source', text }], options });
  const { diagnostics, wgsl, reflection } = summary;
  const result =
    wgsl === undefined ? { diagnostics } : { diagnostics, spirv: compilation.spirv(), wgsl, reflection };
  compilation.free();
  return result;
}
