import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compile } from './compile';
import shaderscope from './vite';

async function serve(files) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'shaderscope-')));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
  const options = { middlewareMode: true, ws: false, watch: null };
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    server: options,
    plugins: [shaderscope()],
  });
  onTestFinished(() => server.close().then(() => rmSync(root, { recursive: true })));
  return { root, server };
}

async function load(name, source, others = {}) {
  const { server } = await serve({ [name]: source, ...others });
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

test('includes come from beside the shader and from packages, and an error in one has its place', async () => {
  const main = '#include "lib/a.glsl"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(A); }';
  const others = {
    'lib/a.glsl': '#include "tints/b.glsl"\n#define A B',
    'node_modules/tints/package.json': '{ "name": "tints" }',
    'node_modules/tints/b.glsl': '#include "c.glsl"',
    'node_modules/tints/c.glsl': Buffer.from('\ufeff#define B 0.375', 'utf16le'),
  };
  expect((await load('sky.glsl', main, others)).wgsl).toContain('0.375');
  await expect(load('sky.glsl', main, { 'lib/a.glsl': '\nfloat A = missing;' })).rejects.toMatchObject({
    loc: { file: expect.stringMatching(/lib\/a\.glsl$/), line: 2, column: 10 },
  });
});

test('saving an include compiles the shader again, also where it was missing at first', async () => {
  const { root, server } = await serve({
    'sky.glsl': '#include "a.glsl"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(A); }',
  });
  const { client } = server.environments;
  const send = vi.spyOn(client.hot, 'send');
  const save = async (event, text) => {
    send.mockClear();
    writeFileSync(path.join(root, 'a.glsl'), text);
    server.watcher.emit(event, path.join(root, 'a.glsl'));
    await expect.poll(() => send.mock.calls[0]?.[0].type, { timeout: 30_000 }).toBe('full-reload');
    return (await client.transformRequest('/sky.glsl?wgsl')).code;
  };
  await expect(client.transformRequest('/sky.glsl?wgsl')).rejects.toThrow('cannot include `a.glsl`');
  expect(await save('add', '#define A 0.125')).toContain('0.125');
  expect(await save('change', '#define A 0.625')).toContain('0.625');
});
