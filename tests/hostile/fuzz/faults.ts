// Which errors are the compiler's fault, and not the input's.
import type { Options } from '../../../web/compiler/types';
import { ask, errorsOf, request } from '../compiler';

export interface Case {
  name: string;
  text: string;
}

const BROKEN = /broke the IR|^internal error/;
const REFUSED_BY_NAGA = /by a fault of its own/;

/** IR and SPIR-V can say things that no target takes, but what we make of a source must suit naga. */
function isFault(message: string, isSource: boolean): boolean {
  return BROKEN.test(message) || (isSource && REFUSED_BY_NAGA.test(message));
}

/** Says whether the input was accepted, and throws on a fault. */
export async function compileOrRefuse({ name, text }: Case, options: Options): Promise<boolean> {
  const summary = await ask('summary', request(name, text, options));
  const errors = errorsOf(summary);
  const fault = errors.find((message) => isFault(message, !['ir', 'spirv'].includes(summary.lang)));
  if (fault) throw new Error(fault);
  return errors.length === 0;
}
