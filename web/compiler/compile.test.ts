import { expect, test } from 'vitest';
import { compile, port } from './compile';

const toy = (before, value) => `${before}\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(${value}); }`;

test('defines are strings or numbers', async () => {
  const { wgsl } = await compile(toy('', 'A + B'), { defines: { A: '0.5', B: 0.125 } });
  expect(wgsl).toContain('0.625');
});

test('an async `include` is asked once for each path, nearest first, and never for a dead branch', async () => {
  const files = {
    'tint.glsl': '#define FAR 0.25',
    'lib/a.glsl': '#pragma once\n#include "./tint.glsl"\n#include "../lib/a.glsl"\n#include <root.glsl>',
    'lib/tint.glsl': '#define NEAR 0.5',
    'root.glsl': 'const float root = 0.125;',
  };
  const asked = [];
  const include = async (path) => {
    asked.push(path);
    return files[path];
  };
  const before = '#include "tint.glsl"\n#include "lib/a.glsl"\n#if 0\n#include "dead"\n#endif';
  expect((await compile(toy(before, 'FAR + NEAR + root'), { include })).wgsl).toContain('0.875');
  expect(asked).toEqual(['tint.glsl', 'lib/a.glsl', 'lib/tint.glsl', 'lib/root.glsl', 'root.glsl']);
});

test('HLSL takes includes, with Windows’ paths, and an entry point', async () => {
  const source = '#include "inc\\Tint.hlsli"\nfloat4 Paint() : SV_Target { return TINT; }';
  const include = (path) => ({ 'inc/Tint.hlsli': '#define TINT 0.375' })[path];
  expect((await compile(source, { lang: 'hlsl', entry: 'Paint', include })).wgsl).toContain('0.375');
});

test('a file that is missing or wrong is a located diagnostic', async () => {
  const first = async (include) => (await compile(toy('#include "a"', 1), { include })).diagnostics[0];
  const refuse = () => Promise.reject(new Error('the disk is away'));
  expect((await first(undefined)).message).toContain('give the option `include`');
  expect((await first(refuse)).message).toBe('cannot include `a`: the disk is away');
  expect((await first(() => '\nfloat x = y;')).location).toMatchObject({ file: 'a', start: { line: 2 } });
  expect((await first(() => '#include "deeper/a"')).message).toContain('256');
  await expect(first(() => new Uint8Array(1))).rejects.toThrow('must give a string');
});

test('SPIR-V comes as bytes, in any view', async () => {
  const { spirv } = await compile(
    '#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(-2.5); }',
  );
  const shifted = new Uint8Array([0, ...new Uint8Array(spirv.buffer)]).subarray(1);
  for (const bytes of [spirv, spirv.buffer, shifted]) expect((await compile(bytes)).wgsl).toContain('-2.5');
  expect((await compile(shifted.subarray(0, 30))).diagnostics).toMatchObject([{ severity: 'error' }]);
  await expect(compile(undefined)).rejects.toThrow('must be a string');
});

test('an extension that only the full module has is used, even where the source can do without it', async () => {
  const source = `#version 460
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer Sums { float sum; };
void main() {
#ifdef GL_KHR_shader_subgroup_arithmetic
  sum = subgroupAdd(sum);
#endif
}`;
  expect((await compile(source)).wgsl).toContain('subgroupAdd(');
});

test('port() takes the options of compile(), and keeps what the author wrote', async () => {
  const include = async (path) =>
    path === 'gain.glsl' ? 'float gain(float x) { return 1.0 / 7.0 * x; }' : undefined;
  const source = `// A licence\n${toy('#include "gain.glsl"', 'gain(p.x) + A')}`;
  const { text, diagnostics } = await port(source, { to: 'wgsl', include, defines: { A: '0.5' } });
  expect(diagnostics).toEqual([]);
  expect(text).toMatch(/^\/\/ A licence\n.*return 1\.0 \/ 7\.0 \* x;/s);
  expect((await compile(text)).wgsl).toContain('@fragment');
});

test('port() gives a fault of the shader as a diagnostic, and rejects a wrong argument', async () => {
  const refused = await port(toy('', 'dFdx(p.x)'), { to: 'sksl' });
  expect(refused).toEqual({
    diagnostics: [expect.objectContaining({ severity: 'error', location: expect.anything() })],
  });
  await expect(port(toy('', '1.0'), { to: 'metal' })).rejects.toThrow('wgsl, hlsl, glsl, msl, sksl');
  await expect(port(toy('', '1.0'))).rejects.toThrow('`to`');
});
