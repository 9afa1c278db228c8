// The first wasm module leaves much to the full one. What it does answer must be what the full one would.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isTrap, loadFirst, loadFull } from '../web/compiler/modules';

const [first, full] = [await loadFirst(), await loadFull()];

/** Nothing where the module traps. */
function compiled(module, name, text, options = {}) {
  try {
    return module.compile({ sources: [{ name, text }], options }, () => 'no such file');
  } catch (error) {
    if (module === full || !isTrap(error)) throw error;
    module.__wbg_reset_state();
    return undefined;
  }
}

const toy = (code) => `void mainImage(out vec4 color, vec2 at) { ${code} }`;

test.each(['es', 'desktop', 'outputs', 'sksl'])('both modules give the same for %s', (folder) => {
  let answered = 0;
  for (const name of readdirSync(`tests/shaders/${folder}`)) {
    const text = readFileSync(`tests/shaders/${folder}/${name}`, 'utf8');
    const answer = compiled(first, name, text);
    if (!answer) continue;
    expect(answer, name).toEqual(compiled(full, name, text));
    answered++;
  }
  expect(answered).toBeGreaterThan(0);
});

test('the first module draws ordinary shaders by itself, with their warnings', () => {
  for (const name of ['aurora.glsl', 'clay.glsl', 'orb.glsl', 'julia.frag', 'coil.vert', 'dawn.sksl']) {
    expect(compiled(first, name, readFileSync(`web/examples/${name}`, 'utf8'))?.wgsl, name).toContain('fn ');
  }
  const source = toy(`float unused, unset;
    vec2 size = vec2(textureSize(iChannel0, 0)) + texelFetch(iChannel0, ivec2(at), 0).xy;
    color = textureGrad(iChannel1, size, dFdx(at), dFdy(at)) + textureLodOffset(iChannel2, at, unset, ivec2(1));`);
  const answer = compiled(first, 'source', source);
  expect(answer.diagnostics.map(({ severity }) => severity)).toEqual(['warning', 'warning']);
  expect(answer).toEqual(compiled(full, 'source', source));
});

test('it leaves errors, other languages and rare options to the full module', () => {
  expect(compiled(first, 'source', toy('color = missing;'))).toBeUndefined();
  expect(compiled(first, 'a.wgsl', '@compute @workgroup_size(1) fn main() {}')).toBeUndefined();
  expect(compiled(first, 'source', toy('color = at.xyxy;'), { target: 'vulkan' })).toBeUndefined();
  expect(compiled(first, 'source', toy('color = at.xyxy;')).wgsl).toContain('@fragment');
});
