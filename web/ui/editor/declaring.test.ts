import { expect, test } from 'vitest';
import { isDeclaring } from './declaring';

test.each([
  'struct ',
  'void f() { float ',
  'const Ray ',
  'uniform half4 ',
  'float[3] ',
  'void f(in vec2 p, out float ',
  'void f() { vec2 a = vec2(1, 2), ',
  'float a[2] = { 1., 2. },\n    ',
  'for (int i = 0, ',
  'struct Ray { vec3 from; } ',
  'float /* metres */ ',
  '#define ',
  '#define MIX(a, ',
  '#define LOOP for (int ',
  '#ifdef SOFT\nfloat ',
])('in GLSL and SkSL, a new name follows %j', (before) => {
  expect(isDeclaring(before, false)).toBe(true);
});

test.each([
  '',
  'return ',
  'if (a) b(); else ',
  'if (a) { b(); } ',
  'const ',
  'layout(color) uniform ',
  'void f(in vec2 p, ',
  'float a = ',
  'float a = mix(b, ',
  'float a[2] = { 1., ',
  'return a, ',
  'a = b\n    ',
  '// a float\n',
  '#ifdef ',
  '#define TWICE ',
  '#define TWICE(x) ',
  '#define A float \n',
])('in GLSL and SkSL, a known name follows %j', (before) => {
  expect(isDeclaring(before, false)).toBe(false);
});

test.each([
  ['let ', true],
  ['@group(0) @binding(0) var<storage, read> ', true],
  ['@fragment fn ', true],
  ['fn f(', true],
  ['fn f(a: array<f32, 2>, @location(0) ', true],
  ['struct Ray {\n  origin: vec3f, // metres\n  ', true],
  ['let a: ', false],
  ['let a = ', false],
  ['var<', false],
  ['fn f(a: ', false],
  ['fn f(a: array<f32, ', false],
  ['fn f(@builtin(', false],
  ['fn f(@', false],
  ['fn f(a: f32) -> ', false],
  ['fn f(a: f32) { g(a, ', false],
  ['struct Ray { origin: vec3f }\n', false],
])('in WGSL, after %j', (before, expected) => {
  expect(isDeclaring(before, true)).toBe(expected);
});
