// Asks one of the questions that the compiler's worker loads only on demand.
import type { Analyses } from '../../compiler/analyses';
import { ask } from '../../compiler/shared';

export function analyze<Name extends keyof Analyses>(
  name: Name,
  ...args: Parameters<Analyses[Name]>
): ReturnType<Analyses[Name]> {
  return ask('analyze', name, args) as ReturnType<Analyses[Name]>;
}
