import { expect, test } from 'vitest';
import { typeNameIn } from './type-names';

test.each([
  ['hlsl', 'uvec3', 'uint3'],
  ['hlsl', 'mat3x4', 'float3x4'],
  ['sksl', 'mat2', 'float2x2'],
  ['wgsl', 'array<f16vec2, 4>', 'array<vec2<f16>, 4>'],
  ['wgsl', 'int', 'i32'],
  ['hlsl', 'Myvec3', 'Myvec3'],
  ['glsl', 'vec3', 'vec3'],
] as const)('in %s, %s is %s', (language, name, expected) => {
  expect(typeNameIn(language, name)).toBe(expected);
});
