// Inputs that once trapped, hung, or broke the IR.
import { expect, test } from 'vitest';
import { ask, errorsOf, request } from './compiler';
import { each, glsl, ir, spirv, wgsl } from './shapes';

const errors = async (name: string, text: string) =>
  errorsOf(await ask('summary', request(name, text, { opt: 0 })));

const REFUSED: Record<string, [source: string, reason: RegExp]> = {
  'long-number.frag': [glsl(`x = 0.${'1'.repeat(2000)};`), /limit is 1024/],
  'wide-workgroup.wgsl': ['@compute @workgroup_size(1, 65536) fn main() {}', /at most 16384 invocations/],
  'padded-copy.frag': [
    glsl('float b[1000000] = a; x = b[k];', 'uniform U { float a[1000000]; };'),
    /more than 16384/,
  ],
  'huge-variable.ir': [ir('%a: ptr<array<float, 2147483647>> = var'), /million numbers/],
  'huge-offset.ir': [
    ir(
      '%at: ptr<Uniform, float> = access %far, 0\n%y = load %at\nstore %out, %y',
      'struct Far [Block] { y: float offset 2147483648 }\n%far: ptr<Uniform, Far> [DescriptorSet(0), Binding(0)] = var',
    ),
    /2 GiB/,
  ],
  'float-sample-mask.ir': [
    ir(
      '%m = load %mask\n%y = extract %m.x\nstore %out, %y',
      '%mask: ptr<Input, vec4> [BuiltIn(SampleMask)] = var',
    ),
    /WebGPU/,
  ],
  'fetch-at-a-pointer.ir': [
    ir(
      '%i = load %image\n%v: vec4 = opaque OpImageFetch(%i, %p)\n%y = extract %v.x\nstore %out, %y',
      '%image: ptr<UniformConstant, image<2D, float>> [DescriptorSet(0), Binding(0)] = var',
    ),
    /image coordinates/,
  ],
  'opaque-length.ir': [
    ir(
      '%at: ptr<Private, float> = access %a, 0\n%y = load %at\nstore %out, %y',
      `%n: int = specialization 4
      %m: int = opaque OpSpecConstantOp(131, %n, int(2))
      %length: int = add %m, 1
      %a: ptr<Private, array<float, %length>> = var`,
    ),
    /WebGPU/,
  ],
  'opaque-of-computed.ir': [
    ir(
      '%y: float = convert %m\nstore %out, %y',
      `%n: int = specialization 4
      %twice: int = mul %n, 2
      %m: int = opaque OpSpecConstantOp(128, %twice, int(1))`,
    ),
    /WebGPU/,
  ],
  'huge-location.ir': [
    ir('store %out, %x0').replace('Output, float> [Location(0)', 'Output, float> [Location(4294967295)'),
    /location/i,
  ],
  'odd-width.spvasm': [
    spirv('', '%odd = OpTypeFloat 0\n%to = OpTypePointer Function %odd').replace(
      '%x0 =',
      '%v = OpVariable %to Function\n%x0 =',
    ),
    /WebGPU/,
  ],
};

test.for(Object.entries(REFUSED))('%s is refused', async ([name, [source, reason]]) => {
  expect((await errors(name, source))[0]).toMatch(reason);
});

const COMPILED: Record<string, string> = {
  'many-arguments.wgsl': wgsl(`x = array(${'-x, '.repeat(2000)})[i32(x)];`),
  'choices.frag': glsl(`x = ${each(250, (i) => `x < ${i}.0 ? x++ :`)} x;`),
  'sized-by-workgroup.comp': `#version 450
    layout(local_size_x_id = 0) in;
    shared float sums[gl_WorkGroupSize.x];
    void main() { sums[gl_LocalInvocationIndex] = 1.0; }`,
};

test.for(Object.entries(COMPILED))('%s compiles', async ([name, source]) => {
  expect(await errors(name, source)).toEqual([]);
});

test('a variable for each arm of a long chain does not make every arm carry them all', async () => {
  const arms = each(1000, (i) => `if (x > ${i}.0) a${i} = sin(x); else`);
  const body = `${each(1000, (i) => `float a${i} = x;`)} ${arms} x++; ${each(1000, (i) => `x += a${i};`)}`;
  const words = await ask('spirv', request('arms.frag', glsl(body)));
  expect(words.length).toBeLessThan(1000 * 1000);
});

test('a flood of warnings is cut short', async () => {
  const { diagnostics } = await ask(
    'summary',
    request('unset.frag', glsl('{ float u; x += u; }\n'.repeat(1000))),
  );
  expect(diagnostics.length).toBeLessThanOrEqual(100);
});

test('a long sum is translated to MSL', async () => {
  expect(await ask('translate', request('sum.frag', glsl(`x = x${' + x'.repeat(5000)};`)), 'msl')).toContain(
    'metal',
  );
});
