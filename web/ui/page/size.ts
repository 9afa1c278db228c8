// What optimizing did to a shader's size, in words.
import type { Step } from '../../compiler/types';
import { counted } from '../widgets/labels';

/** These passes copy code, so that it is longer although less of it runs. */
const COPYING = new Map([
  ['inline', 'inlined'],
  ['inline-calls', 'inlined'],
  ['unroll', 'unrolled'],
]);

/**
 * Compares like with like. The result has its calls inlined and its loops unrolled, so it is measured against
 * the code that had them too. What the target's own passes add afterwards is in neither figure.
 */
export function describeSize([first, ...later]: Step[]): string {
  if (!first) return '';
  const optimizing = later.filter(({ phase }) => phase === 'optimize');
  const last = optimizing.at(-1) ?? first;
  let before = first;
  for (const step of optimizing) {
    if (COPYING.has(step.name) && step.instructions > before.instructions) before = step;
  }
  const size = counted(last.instructions, 'instruction');
  const once = before === first ? '' : ` once ${COPYING.get(before.name)}`;
  if (last.instructions >= before.instructions) return size + once;
  return `${size}, down from ${before.instructions.toLocaleString('en')}${once}`;
}
