// The npm package's entry: the compiler as one function, for Node and for browsers.
import { type FirstModule, isTrap, loadFirst, loadFull } from './modules';
import { type Include, withIncludes } from './supplied';
import type { Diagnostic, HostName, Language, Reflection, Stage } from './types';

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
  /** Macros, defined ahead of the first line. */
  defines?: Record<string, string | number>;
  /** Gives the text of a file that `#include` asks for. Its path is from the folder of `source`. */
  include?: Include;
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

/**
 * Compiles a shader for WebGPU, from its text or from the bytes of a SPIR-V module. A fault in the source is a
 * diagnostic; only wrong arguments reject.
 */
export async function compile(
  source: string | ArrayBuffer | Uint8Array | Uint32Array,
  { lang, stage, host, entry, defines = {}, include, opt = 2 }: CompileOptions = {},
): Promise<CompileResult> {
  const isText = typeof source === 'string';
  const binary = isText ? undefined : bytesOf(source);
  if (binary && lang && lang !== 'spirv') throw new TypeError(`Bytes are SPIR-V. Give ${lang} as a string.`);
  const macros = Object.fromEntries(Object.entries(defines).map(([name, value]) => [name, String(value)]));
  const request = {
    sources: [{ name: 'source', text: isText ? source : '' }],
    options: { lang, stage, host, entry, defines: macros, opt },
  };
  return withIncludes(include, async (find) => {
    const fromFirst = isText ? compileWith(await loadFirst(), request, find) : undefined;
    // The full module always answers.
    return fromFirst ?? (compileWith(await loadFull(), request, find, binary) as CompileResult);
  });
}

function bytesOf(source: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError('The source must be a string, or the bytes of a SPIR-V module.');
}

function compileWith(
  compiler: Pick<FirstModule, 'compile' | '__wbg_reset_state'>,
  ...question: Parameters<FirstModule['compile']>
): CompileResult | undefined {
  try {
    return compiler.compile(...question);
  } catch (error) {
    // A trap leaves the instance's memory in no known state, so the next call gets a new one.
    if (isTrap(error)) compiler.__wbg_reset_state();
    throw error;
  }
}
