import { expect, test } from 'vitest';
import { newProject, setUniform } from '../project/edit';
import { controlsOf, controlValue } from './controls';

function controls(code, ...members) {
  const bindings = [
    { kind: 'uniform-buffer', members: members.map(([name, type, rest]) => ({ name, type, ...rest })) },
  ];
  return controlsOf(newProject(code), { passes: [{ shader: { reflection: { bindings } } }] });
}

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
