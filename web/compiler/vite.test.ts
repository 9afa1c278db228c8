import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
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
