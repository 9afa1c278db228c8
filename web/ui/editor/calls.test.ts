import { expect, test } from 'vitest';
import { enclosingCall, parametersOf } from './calls';

test.each([
  ['x = mix(', { name: 'mix', from: 4, argument: 0 }],
  ['mix(a, vec2(1, 2), ', { name: 'mix', from: 0, argument: 2 }],
  ['mix(a, sin (', { name: 'sin', from: 7, argument: 0 }],
  ['mix(a, 2.0 * (b + ', { name: 'mix', from: 0, argument: 1 }],
  ['f(array<vec2<f32>, 2>(a, b), ', { name: 'f', from: 0, argument: 1 }],
  ['f(a, bitcast<u32>(', { name: 'bitcast', from: 5, argument: 0 }],
  ['f(a < b, c > d, ', { name: 'f', from: 0, argument: 2 }],
  ['mix(a, b, c)', undefined],
  ['f(a; b, ', undefined],
])('%s', (text, expected) => {
  expect(enclosingCall(text)).toEqual(expected);
});

test.each([
  ['vec2 f(vec2 p, out float d)', ['vec2 p', 'out float d']],
  ['fn f(a: array<vec2<f32>, 2>, b: f32) -> f32', ['a: array<vec2<f32>, 2>', 'b: f32']],
  ['const vec2 a = vec2(1, 2)', undefined],
])('the parameters of %s', (signature, expected) => {
  expect(parametersOf(signature)).toEqual(expected);
});
