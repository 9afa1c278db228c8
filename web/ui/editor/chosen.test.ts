import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { movedPlace } from './chosen';

const CODE = 'a = f(x);\nb = f(y) + f(z);\nc = 1;';

function moved(place, changes) {
  const before = EditorState.create({ doc: CODE });
  const edit = before.update({ changes });
  return movedPlace(place, before.doc, edit.changes, edit.newDoc);
}

test.each([
  ['a line is added above', '2:12', { from: 0, insert: 'd = f(w);\n' }, '3:12'],
  ['a whole line was chosen', '2', { from: 0, insert: '\n\n' }, '4'],
  ['text goes just before it', '2:5', { from: 14, insert: '/* 😀 */ f(w) * ' }, '2:20'],
  ['a line is added below', '1:5', { from: 9, insert: '\nf(x);' }, '1:5'],
  [
    'all is pasted over',
    '2:12',
    { from: 0, to: CODE.length, insert: `{\n  ${CODE.replaceAll('\n', '\n  ')}\n}` },
    '3:14',
  ],
  ['it is deleted, and another takes its column', '2:5', { from: 14, to: 21 }, undefined],
])('a chosen call is followed when %s', (_, place, changes, expected) => {
  expect(moved(place, changes)).toBe(expected);
});
