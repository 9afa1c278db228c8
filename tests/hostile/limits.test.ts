// In wasm, whose stack is the smallest: below each limit a source compiles, and past it a refusal names the limit.
import { describe, expect, test } from 'vitest';
import type { Target } from '../../web/compiler/types';
import { ask, errorsOf, request } from './compiler';
import {
  DOUBLING,
  doublingCalls,
  each,
  FLAT,
  glsl,
  hlsl,
  ir,
  NESTED,
  NESTED_FLOW,
  spirv,
  wgsl,
} from './shapes';

const errors = async (name: string, text: string, target: Target = 'webgpu') =>
  errorsOf(await ask('summary', request(name, text, { target })));
const NAMES_A_LIMIT = /(limit|at most)\D*\d/;

describe.for(Object.entries(NESTED))('nested %s', ([name, shape]) => {
  test('compiles 250 deep', async () => expect(await errors(name, shape(250))).toEqual([]));
  test('is refused 2,000 deep', async () =>
    expect((await errors(name, shape(2000)))[0]).toMatch(NAMES_A_LIMIT));
});

describe.for(Object.entries(NESTED_FLOW))('nested %s', ([name, shape]) => {
  test('compiles 60 deep for WebGPU', async () => expect(await errors(name, shape(60))).toEqual([]));
  test('compiles 250 deep for Vulkan alone', async () => {
    expect(await errors(name, shape(250), 'vulkan')).toEqual([]);
    expect((await errors(name, shape(250)))[0]).toMatch('WebGPU, whose limit is 127');
  });
  test('is refused 2,000 deep', async () => {
    expect((await errors(name, shape(2000), 'vulkan'))[0]).toMatch(NAMES_A_LIMIT);
  });
});

test.for(Object.entries(FLAT))('a chain of 5,000 in %s compiles', async ([name, shape]) => {
  expect(await errors(name, shape(5000))).toEqual([]);
});

describe.for(Object.entries(DOUBLING))('doubling %s', ([name, shape]) => {
  test('compiles 10 times over', async () => expect(await errors(name, shape(10))).toEqual([]));
  test('is refused 30 times over', async () =>
    expect((await errors(name, shape(30)))[0]).toMatch(NAMES_A_LIMIT));
});

test('WGSL numbers that are each made of two of the one before are not large', async () => {
  const constants = each(40, (i) => `const a${i + 1} = a${i} + a${i};`);
  expect(await errors('sums.wgsl', wgsl('x += a40;', `const a0 = 1.0; ${constants}`))).toEqual([]);
});

test('inlining that doubles stops with a warning, and the shader still compiles', async () => {
  const asked = request('calls.frag', doublingCalls(40), { passes: ['inline'], target: 'vulkan' });
  const { diagnostics } = await ask('summary', asked);
  expect(diagnostics[0]).toMatchObject({
    severity: 'warning',
    message: expect.stringMatching('limit of 250000'),
  });
  expect(await ask('spirv', asked)).not.toHaveLength(0);
  expect(await errors('calls.frag', doublingCalls(40))).toEqual([]);
});

test.for(Object.entries({ frag: glsl(''), wgsl: wgsl(''), hlsl: hlsl(''), ir: ir(''), spvasm: spirv('') }))(
  'a .%s file may have 4 MiB, and no more',
  async ([extension, text]) => {
    expect(await errors(`large.${extension}`, text.padEnd(4 << 20))).toEqual([]);
    expect((await errors(`large.${extension}`, text.padEnd((4 << 20) + 1)))[0]).toMatch('4 MiB');
  },
);

test('a SPIR-V binary past 16 MiB is refused', async () => {
  const words = new Uint32Array((4 << 20) + 1).fill(0x07230203, 0, 1);
  await expect(ask('disassemble', new Uint8Array(words.buffer))).rejects.toThrow('16 MiB');
});

test('JSON that nests without end is refused', async () => {
  await expect(ask('readShadertoy', '['.repeat(100_000))).rejects.toThrow('limit');
});
