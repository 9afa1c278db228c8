// Cuts an input down to what its fault needs.
import { lines, pieces } from './mutate';

const MOST_ATTEMPTS = 3000;

/** Drops runs of lines and then of pieces, from long runs to short, for as long as the input still fails. */
export async function shrink(
  input: string,
  stillFails: (input: string) => Promise<boolean>,
): Promise<string> {
  let [smallest, attempts] = [input, 0];
  for (const split of [lines, lines, pieces]) {
    let parts = split(smallest);
    for (let length = parts.length >> 1; length > 0; length = length > 4 ? length >> 1 : length - 1) {
      for (let at = parts.length - length; at >= 0 && attempts++ < MOST_ATTEMPTS; ) {
        const fewer = parts.toSpliced(at, length);
        const fails = await stillFails(fewer.join(''));
        if (fails) parts = fewer;
        at -= fails || length > 4 ? length : 1;
      }
    }
    smallest = parts.join('');
  }
  return smallest;
}
