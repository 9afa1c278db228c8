// The npm package's entry: the compiler as one function, for Node and for browsers.
import { type FirstModule, isTrap, loadFirst, loadFull } from './modules';
import type { Diagnostic, HostName, Language, Reflection, Request, Stage } from './types';

export type { Diagnostic, HostName, Language, Reflection, Stage };

export interface CompileOptions {
  /** By default it follows from the text. */
  lang?: Language;
  /** By default it follows from the text. */
  stage?: Stage;
  /** By default one is recognised only in text that would otherwise be refused. */
  host?: HostName;
  /** Of HLSL. Without it, `main` or else the only entry point. */
  entry?: string;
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
  { lang, stage, host, entry, opt = 2 }: CompileOptions = {},
): Promise<CompileResult> {
  const request = { sources: [{ name: 'source', text: source }], options: { lang, stage, host, entry, opt } };
  // The full module always answers.
  return compileWith(await loadFirst(), request) ?? (compileWith(await loadFull(), request) as CompileResult);
}

function compileWith(
  compiler: Pick<FirstModule, 'compile' | '__wbg_reset_state'>,
  request: Request,
): CompileResult | undefined {
  try {
    return compiler.compile(request);
  } catch (error) {
    // A trap leaves the instance's memory in no known state, so the next call gets a new one.
    if (isTrap(error)) compiler.__wbg_reset_state();
    throw error;
  }
}
