// The compiler as the page asks it, made anew after a trap as the page's worker is.
import { vi } from 'vitest';
import type { Ask } from '../../web/compiler/service';
import type { Options, Request, Summary } from '../../web/compiler/types';

export const ask = (async (name, ...args) => {
  const { askDirectly } = await import('../../web/compiler/service');
  try {
    return await askDirectly(name, ...args);
  } catch (error) {
    if (isTrap(error)) vi.resetModules();
    throw error;
  }
}) as Ask;

/** A RangeError is the engine's own stack running out. */
export const isTrap = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;

/** The name's extension gives the language. */
export const request = (name: string, text: string, options: Options = {}): Request => ({
  sources: [{ name, text }],
  options,
});

export const errorsOf = ({ diagnostics }: Summary): string[] =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
