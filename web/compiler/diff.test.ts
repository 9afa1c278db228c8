import { expect, test } from 'vitest';
import { diffListings } from './diff';

const listing = (lines, links = []) => ({ text: `${lines.join('\n')}\n`, links });

test('changes are marked, indentation is not a change, and the rest is folded', () => {
  const same = ['a', 'b', 'c', 'd', 'e', 'f'];
  const origins = [{ source: 0, line: 9 }];
  const before = listing([...same, 'call', 'use']);
  const after = listing([...same, 'block {', '  use', '}'], [{ line: 8, origins }]);
  expect(diffListings(before, after)).toEqual({
    text: ['⋯ 3 unchanged lines', '  d', '  e', '  f', '- call', '+ block {', '    use', '+ }'].join('\n'),
    links: [{ line: 7, origins }],
  });
});
