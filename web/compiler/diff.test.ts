import { expect, test } from 'vitest';
import { diffListings, sideBySide } from './diff';

const listing = (lines, links = []) => ({ text: `${lines.join('\n')}\n`, links });

test('changes are marked, indentation is not a change, and the rest is folded', () => {
  const same = ['a', 'b', 'c', 'd', 'e', 'f'];
  const origins = [{ source: 0, line: 9 }];
  const before = listing([...same, 'call', 'use']);
  const after = {
    ...listing([...same, 'block {', '  use', '}'], [{ line: 8, origins }]),
    definitions: [{ line: 7, id: '%x' }],
  };
  expect(diffListings(before, after)).toEqual({
    text: ['⋯ 3 unchanged lines', '  d', '  e', '  f', '- call', '+ block {', '    use', '+ }'].join('\n'),
    links: [{ line: 7, origins }],
    definitions: [{ line: 6, id: '%x' }],
  });
});

test('the two sides of a diff stay level, and keep their links', () => {
  const origins = [{ source: 0, line: 7 }];
  const [old, now] = sideBySide({ text: '  a\n- b\n+ c\n+ d\n  e', links: [{ line: 4, origins }] });
  expect([old.text, now.text]).toEqual(['  a\n- b\n\n  e\n', '  a\n+ c\n+ d\n  e\n']);
  expect([old.links, now.links]).toEqual([[], [{ line: 3, origins }]]);
});
