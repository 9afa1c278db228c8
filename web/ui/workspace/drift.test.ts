import { expect, test } from 'vitest';
import { matchLines } from './drift';

/** Each letter stands for a line. */
const text = (letters) => [...letters].join('\n');

test.each([
  ['nothing changed', 'abc', 'abc', [1, 2, 3]],
  ['lines added above', 'abc', 'xyabc', [3, 4, 5]],
  ['a line removed', 'abc', 'ac', [1, undefined, 2]],
  ['a line typed on', 'abc', 'axc', [1, 2, 3]],
  ['edits far apart', 'abcd', 'xabcyd', [2, 3, 4, 6]],
  ['lines that cannot be told apart', 'abbc', 'xbby', [undefined, undefined, undefined, undefined]],
])('%s', (_, before, after, expected) => {
  const matches = matchLines(text(before), text(after));
  expect([...before].map((_, index) => matches.get(index + 1))).toEqual(expected);
});
