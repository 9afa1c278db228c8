// The npm package's entry: the compiler as two functions, for Node and for browsers.
import { loadFull, resettingOnTrap, tryFirst } from './modules';
import { type Include, withIncludes } from './supplied';
import type { Diagnostic, HostName, Language, PortQuestion, Reflection, Request, Stage } from './types';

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

export type PortLanguage = PortQuestion['to'];

export interface PortOptions extends Omit<CompileOptions, 'opt'> {
  to: PortLanguage;
}

/** After an error, only `diagnostics` is there. */
export interface PortResult {
  diagnostics: Diagnostic[];
  text?: string;
}

/**
 * Compiles a shader for WebGPU, from its text or from the bytes of a SPIR-V module. A fault in the source is a
 * diagnostic; only wrong arguments reject.
 */
export async function compile(
  source: string | ArrayBuffer | Uint8Array | Uint32Array,
  options: CompileOptions = {},
): Promise<CompileResult> {
  const { lang, include } = options;
  const isText = typeof source === 'string';
  const binary = isText ? undefined : bytesOf(source);
  if (binary && lang && lang !== 'spirv') throw new TypeError(`Bytes are SPIR-V. Give ${lang} as a string.`);
  const request = requestOf(isText ? source : '', options);
  return withIncludes(include, async (find) => {
    const result = isText ? await tryFirst((first) => first.compile(request, find)) : undefined;
    return result ?? resettingOnTrap(await loadFull(), (full) => full.compile(request, find, binary));
  });
}

/**
 * Writes a shader in another language, for people to read and edit. What the source has wrong, or the language
 * cannot say, is a diagnostic; only wrong arguments reject.
 */
export async function port(source: string, options: PortOptions): Promise<PortResult> {
  if (typeof source !== 'string') throw new TypeError('The source must be a string.');
  if (typeof options?.to !== 'string') throw new TypeError('Give the language to write as the option `to`.');
  const request = requestOf(source, options);
  const { diagnostics, listing } = await withIncludes(options.include, async (find) =>
    resettingOnTrap(await loadFull(), (full) => full.port(request, find, { to: options.to })),
  );
  return listing ? { diagnostics, text: listing.text } : { diagnostics };
}

function requestOf(text: string, options: CompileOptions): Request {
  const { lang, stage, host, entry, defines = {}, opt = 2 } = options;
  const macros = Object.fromEntries(Object.entries(defines).map(([name, value]) => [name, String(value)]));
  return { sources: [{ name: 'source', text }], options: { lang, stage, host, entry, defines: macros, opt } };
}

function bytesOf(source: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError('The source must be a string, or the bytes of a SPIR-V module.');
}
