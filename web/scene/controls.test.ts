import { expect, test } from 'vitest';
import { newProject, setUniform } from '../project/edit';
import { controlsOf, controlValue, followHints } from './controls';

function controlsIn(project, ...members) {
  const bindings = [
    { kind: 'uniform-buffer', members: members.map(([name, type, rest]) => ({ name, type, ...rest })) },
  ];
  return controlsOf(project, { passes: [{ shader: { reflection: { bindings } } }] });
}

const controls = (code, ...members) => controlsIn(newProject(code), ...members);

test.each([
  ['uniform float a;', 'float', { kind: 'slider', min: 0, max: 1, initial: [0.5] }],
  ['uniform float a; // -2..4', 'float', { min: -2, max: 4, initial: [1] }],
  ['uniform float a; // from 0.5 to 8 = 1.25', 'float', { min: 0.5, max: 8, initial: [1.25] }],
  ['uniform float a = 3.0;', 'float', { min: 0, max: 6, initial: [3] }],
  ['uniform int a; // [1, 9] = 4', 'int', { isWhole: true, min: 1, max: 9, initial: [4] }],
  ['uniform vec2 a; // 0..5 = 1, 2', 'vec2', { initial: [1, 2] }],
  ['uniform vec2 a = vec2(0.25);', 'vec2', { initial: [0.25, 0.25] }],
  ['uniform bool a; // = true', 'bool', { kind: 'toggle', initial: [1] }],
  ['uniform vec4 a; // colour = #ff0033', 'vec4', { kind: 'color', initial: [1, 0, 0.2, 1] }],
  ['uniform vec3 a; // = #ff0033', 'vec3', { kind: 'color', initial: [1, 0, 0.2] }],
  ['uniform vec3 a; // = #38f', 'vec3', { kind: 'color', initial: [0.2, 8 / 15, 1] }],
  ['uniform vec4 a; // #38f0', 'vec4', { kind: 'color', initial: [0.2, 8 / 15, 1, 0] }],
  ['uniform float a; // 1. .. 5.', 'float', { min: 1, max: 5, initial: [3] }],
  ['uniform float a; /* 1e+2f..-1. */', 'float', { min: -1, max: 100 }],
  ['uniform vec2 a; // = 3, in 0..4', 'vec2', { min: 0, max: 4, initial: [3, 3] }],
  ['uniform float a; // must be >= 7', 'float', { initial: [0.5] }],
  ['uniform mat2 a;', 'mat2', { kind: 'matrix', initial: [1, 0, 0, 1] }],
  ['float f(float a, float b) { return a; } // 5..6\nuniform float a; // 1..2', 'float', { min: 1, max: 2 }],
])('%s', (code, type, expected) => {
  expect(controls(code, ['a', type])).toMatchObject([expected]);
});

test('uniforms that the preview feeds get no control', () => {
  const members = [
    ['u_time', 'float'],
    ['resolution', 'vec2'],
    ['size', 'float'],
    ['lifetime', 'float'],
  ];
  expect(controls('', ...members).map(({ name }) => name)).toEqual(['size', 'lifetime']);
});

test('a value set for another type gives way to the first value', () => {
  const [control] = controls('', ['constructor', 'vec2']);
  expect(controlValue(control, newProject(''))).toEqual([0.5, 0.5]);
  expect(controlValue(control, setUniform(newProject(''), 'constructor', [1]))).toEqual([0.5, 0.5]);
  expect(controlValue(control, setUniform(newProject(''), 'constructor', [1, 0]))).toEqual([1, 0]);
});

const STATED = `uniform float delta; // 0..2
  size: vec2f, // 1..3
  layout(location = 2) uniform vec3 eye; // -4..4
  uniform vec3 colorShift; // -1..1
  uniform float time, speed; // 0..8
  float t = iTime; // 0 to 1`;
const STATED_MEMBERS = [
  ['delta', 'float'],
  ['size', 'vec2'],
  ['eye', 'vec3'],
  ['colorShift', 'vec3'],
  ['time', 'float'],
  ['iTime', 'float'],
];

test('a stated range wins over what a name suggests, if it can only be about that name', () => {
  expect(controls(STATED, ...STATED_MEMBERS)).toMatchObject([
    { name: 'delta', kind: 'slider', max: 2 },
    { name: 'size', kind: 'slider', max: 3 },
    { name: 'eye', kind: 'slider', max: 4 },
    { name: 'colorShift', kind: 'slider', min: -1, initial: [0, 0, 0] },
  ]);
});

test('a uniform with no hint starts at a value that shows something, except in an old project', () => {
  const members = [
    ['scale', 'vec2'],
    ['offset', 'vec2'],
    ['transform', 'mat2'],
    ['worldViewProjection', 'mat4'],
    ['weights', 'float', { count: 17 }],
  ];
  const firstValues = (fields) =>
    Object.fromEntries(
      controlsIn(newProject('', fields), ...members).map(({ name, initial }) => [name, initial.slice(0, 2)]),
    );
  expect(firstValues({})).toEqual({ scale: [1, 1], offset: [0, 0], transform: [1, 0], weights: [0.5, 0.5] });
  expect(firstValues({ legacy: true })).toEqual({
    scale: [0.5, 0.5],
    offset: [0.5, 0.5],
    transform: [1, 0],
    worldViewProjection: [1, 0],
  });
});

test('an old project’s comments are read as they were', () => {
  const old = newProject(`${STATED}\nuniform float a; // 1. .. 5.\nuniform vec3 b; // = #38f`, {
    legacy: true,
  });
  expect(controlsIn(old, ...STATED_MEMBERS, ['a', 'float'], ['b', 'vec3'])).toMatchObject([
    { name: 'colorShift', kind: 'color', initial: [1, 0.6, 0.3] },
    { name: 'a', initial: [0.5] },
    { name: 'b', initial: [38, 38, 38] },
  ]);
});

test.each([
  ['// 0..4 = 1, the gain', { a: [3] }],
  ['// 0..4 = 2', {}],
  ['// 0..8 = 1', { a: [3] }],
  ['// 0..2 = 1', {}],
  ['', { a: [3] }],
])('what the user set, once the comment has become "%s"', (comment, uniforms) => {
  const before = newProject('uniform float a; // 0..4 = 1');
  const after = newProject(`uniform float a; ${comment}`, { uniforms: { a: [3] } });
  expect(followHints(before, after, after).uniforms).toEqual(uniforms);
});
