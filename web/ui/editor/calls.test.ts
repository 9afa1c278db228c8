import { expect, test } from 'vitest';
import { enclosingCall } from './calls';

test.each([
  ['x = mix(', { name: 'mix', from: 4, argument: 0 }],
  ['mix(a, vec2(1, 2), ', { name: 'mix', from: 0, argument: 2 }],
  ['mix(a, sin (', { name: 'sin', from: 7, argument: 0 }],
  ['mix(a, 2.0 * (b + ', { name: 'mix', from: 0, argument: 1 }],
  ['mix(a, b, c)', undefined],
  ['f(a; b, ', undefined],
])('%s', (text, expected) => {
  expect(enclosingCall(text)).toEqual(expected);
});
