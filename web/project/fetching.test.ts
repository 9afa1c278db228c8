import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { newProject } from './edit';
import { fetchFrom, parsePrefixes, remoteFor, withNeighbours } from './fetching';

/** A server of these files, and the paths that it has been asked for. */
async function site(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const type = url.endsWith('.html') ? 'text/html' : 'text/plain';
    response.writeHead(url in files ? 200 : 404, { 'content-type': type }).end(files[url]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, asked };
}

test('a prefix stands for an address, and a path cannot climb out of it', () => {
  const { prefixes, unread } = parsePrefixes(
    'kit https://example.org/v1\n./kit/new/ = https://example.org/v2/\nx ftp://a',
  );
  expect(unread).toEqual(['x ftp://a']);
  const addressOf = (path, from = 'Image') => remoteFor(newProject('', { prefixes }), path, from)?.url.href;
  expect(addressOf('kit/a.glsl', 'lib/b.glsl')).toBe('https://example.org/v1/a.glsl');
  expect(addressOf('../new/a.glsl', 'kit/old/b.glsl')).toBe('https://example.org/v2/a.glsl');
  expect([addressOf('kit/../a.glsl'), addressOf('kitchen/a.glsl')]).toEqual([undefined, undefined]);
});

test('one consent fetches all that is needed from that site, once each, and nothing from another', async () => {
  const other = await site({ '/far.glsl': '' });
  const { origin, asked } = await site({
    '/v1/a/one.glsl': `#include "../two.glsl"\n#include "util.glsl"\n#include "${other.origin}/far.glsl"`,
    '/v1/two.glsl': '#include "kit/a/one.glsl"',
    '/v1/a/util.glsl': 'theirs',
    '/v1/page.html': '<html>',
    '/whole.glsl': '#include "v1/gone.glsl"',
  });
  const code = `#include "kit/a/one.glsl"\n#include "kit/page.html"\n#include "${origin}/whole.glsl"`;
  const project = newProject(code, {
    prefixes: { 'kit/': `${origin}/v1/` },
    files: [{ name: 'util.glsl', code: 'mine' }],
  });
  const { files, failures } = await fetchFrom(origin, project);
  expect(Object.fromEntries(files.map(({ name, address }) => [name, address]))).toEqual({
    'kit/a/one.glsl': `${origin}/v1/a/one.glsl`,
    'kit/a/util.glsl': `${origin}/v1/a/util.glsl`,
    'kit/two.glsl': `${origin}/v1/two.glsl`,
    [`${origin}/whole.glsl`]: `${origin}/whole.glsl`,
  });
  expect(failures.get('kit/page.html')).toContain('is a web page');
  expect(failures.get(`${origin}/v1/gone.glsl`)).toContain('404');
  expect([asked.length, other.asked.length]).toEqual([6, 0]);
});

test('a shader at an address takes its quoted includes from beside it, and from no other site', async () => {
  const other = await site({});
  const { origin, asked } = await site({ '/lib/a.glsl': '#include "b.glsl"', '/lib/b.glsl': 'b' });
  const code = `#include "../lib/a.glsl"\n#include <common>\n#include "${other.origin}/far.glsl"`;
  const { files } = await withNeighbours(newProject(code), new URL(`${origin}/shaders/main.glsl`));
  expect(files.map(({ name }) => name)).toEqual(['../lib/a.glsl', '../lib/b.glsl']);
  expect([asked.length, other.asked.length]).toEqual([2, 0]);
});
