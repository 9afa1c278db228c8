import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { compile } from './compile';
import shaderscope from './vite';

async function load(name, source) {
  const root = mkdtempSync(path.join(tmpdir(), 'shaderscope-'));
  writeFileSync(path.join(root, name), source);
  const options = { middlewareMode: true, ws: false, watch: null };
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    server: options,
    plugins: [shaderscope()],
  });
  onTestFinished(() => server.close().then(() => rmSync(root, { recursive: true })));
  return (await server.ssrLoadModule(`/${name}?wgsl`)).default;
}

test('an import gives the WGSL and the reflection, for the stage that the extension names', async () => {
  const { wgsl, reflection } = await load('empty.comp', '#version 450\nvoid main() {}');
  expect(wgsl).toContain('@compute');
  expect(reflection.entryPoints).toMatchObject([{ stage: 'compute' }]);
});

test('an error has its place, for the overlay', async () => {
  await expect(
    load('sky.glsl', 'void mainImage(out vec4 c, vec2 p) {\n  c = missing;\n}'),
  ).rejects.toMatchObject({
    message: expect.stringContaining('missing'),
    loc: { line: 2, column: 6 },
  });
});

test('a .spv file is read as bytes', async () => {
  // The bytes of -2.5 are 00 00 20 c0, which are not UTF-8.
  const { spirv } = await compile(
    '#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(-2.5); }',
  );
  const { wgsl } = await load('dark.spv', new Uint8Array(spirv.buffer));
  expect(wgsl).toContain('-2.5');
});

test('a damaged .spv file is an error', async () => {
  await expect(load('cut.spv', Uint8Array.of(3, 2, 35, 7, 0))).rejects.toThrow(/at word/);
});
