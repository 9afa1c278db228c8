import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { highlighting, isInComment, tokensIn } from './highlight';
import { syntaxOf } from './languages';

const stateOf = (doc, language) => EditorState.create({ doc, extensions: highlighting(syntaxOf(language)) });
const tokens = (doc, language, from = 0) =>
  [...tokensIn(stateOf(doc, language), { from, to: doc.length })].map(
    ({ from, to, kind }) => `${kind} ${doc.slice(from, to)}`,
  );

test('a word is a keyword or a type only as a whole', () => {
  expect(tokens('vec2 iffy2 = f(1.5e3, iTime); // if', 'glsl')).toEqual([
    'type vec2',
    'operator =',
    'function f',
    'number 1.5e3',
    'input iTime',
    'comment // if',
  ]);
});

test('a block comment that starts above the view is still a comment', () => {
  const doc = '// /*\nif /* a\nif */ else /* open';
  expect(tokens(doc, 'glsl', 14)).toEqual(['comment if */', 'keyword else', 'comment /* open']);
  expect([8, 15].map((at) => isInComment(stateOf(doc, 'glsl'), at))).toEqual([false, true]);
});

test('no comment starts inside a string', () => {
  expect(tokens('OpName %a "x;y" ; z', 'spirv')).toEqual([
    'function OpName',
    'input %a',
    'string "x;y"',
    'comment ; z',
  ]);
});

test('a line comment that starts left of the view is still a comment', () => {
  const doc = 'OpNop ; a\nOpNop ; OpNop\nOpNop';
  expect(tokens(doc, 'spirv', 18)).toEqual(['comment OpNop', 'function OpNop']);
  expect([15, 18].map((at) => isInComment(stateOf(doc, 'spirv'), at))).toEqual([false, true]);
});
