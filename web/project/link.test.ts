import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { newProject, setChannelMedia } from './edit';
import { restore, store } from './format';
import { decodeLink } from './link';
import { FIRST_VIEW } from './model';
import { encodeLink, fileLink } from './sharing';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8').trim();
const linkTo = (text) => `v1.${deflateSync(text).toString('base64url')}`;

test('a version 1 link and a version 1 file hold the same document, which keeps its old defaults', async () => {
  const { document } = await decodeLink(fixture('v1.link'));
  const { view, ...stored } = JSON.parse(fixture('v1.shaderscope.json'));
  const project = { ...stored.project, legacy: true };
  expect(document).toEqual({ project, view });
  expect(restore(JSON.parse(fixture('v1.shaderscope.json')))).toEqual({ project, view });
  expect(document.project.passes.map((pass) => pass.name)).toEqual(['Image', 'Common', 'Buffer A']);
  expect(document.view.still.time).toBe(2.5);
});

test('a version 2 link and a version 2 file hold the same document, with all its settings', async () => {
  const { document } = await decodeLink(fixture('v2.link'));
  const { project, view } = JSON.parse(fixture('v2.shaderscope.json'));
  expect(document).toEqual({ project, view });
  expect(restore(JSON.parse(fixture('v2.shaderscope.json')))).toEqual({ project, view });
  expect(document.project.legacy).toBeUndefined();
  expect(document.project.buffers[0].swapsWith).toBe('next');
  expect(document.view).toMatchObject({ target: 'vulkan', showsHeatMap: true, port: 'hlsl' });
});

test('an old project that is saved again still keeps its old defaults', () => {
  const old = restore(JSON.parse(fixture('v1.shaderscope.json')));
  expect(restore(store(old))).toEqual(old);
});

test('a link gives back any text', async () => {
  const document = {
    project: newProject('// é 🙂 </script> \u2028 "\\', { title: '#?&=' }),
    view: FIRST_VIEW,
  };
  const { fragment } = await encodeLink(document);
  expect(fragment).toMatch(/^v2\.[\w-]+$/);
  expect(await decodeLink(fragment)).toEqual({ kind: 'document', document });
});

test('the stored form records the versions of the format and of the compiler', () => {
  const workspace = readFileSync(new URL('../../Cargo.toml', import.meta.url), 'utf8');
  const compiler = /^version = "(.*)"/m.exec(workspace)[1];
  expect(store({ project: newProject(''), view: FIRST_VIEW })).toMatchObject({ shaderscope: 2, compiler });
});

test('a link cut anywhere says so', async () => {
  const link = fixture('v1.link');
  for (let length = 3; length < link.length; length++) {
    await expect(decodeLink(link.slice(0, length))).rejects.toThrow('cut short');
  }
});

test('punctuation that a sentence leaves after a link is ignored', async () => {
  expect(await decodeLink(`${fixture('v1.link')}).`)).toEqual(await decodeLink(fixture('v1.link')));
});

test('a link from a later version asks for an update', async () => {
  await expect(decodeLink('v3.abc')).rejects.toThrow('newer Shaderscope');
  expect(() => restore({ shaderscope: 3 })).toThrow('newer Shaderscope');
});

test('a link that unpacks past the limit names it', async () => {
  await expect(decodeLink(linkTo(Buffer.alloc(33 << 20, ' ')))).rejects.toThrow('32 MiB');
});

test('a link of millions of faults is refused at the first', async () => {
  const text = `{"project":{"title":"","opt":2,"passes":[${'{},'.repeat(3_000_000)}{}]}}`;
  await expect(decodeLink(linkTo(text))).rejects.toThrow('project.passes.0.name');
});

test('a document of the wrong shape is refused at its fault', async () => {
  const stored = JSON.parse(fixture('v1.shaderscope.json'));
  stored.project.passes[0].code = 7;
  await expect(decodeLink(linkTo(JSON.stringify(stored)))).rejects.toThrow('project.passes.0.code');
  stored.project.passes.shift();
  expect(() => restore(stored)).toThrow('no Image pass');
});

test('small media go into a link, and large ones are reported', async () => {
  const media = (id, length) => ({ id, name: `${id}.png`, type: 'image/png', base64: 'A'.repeat(length) });
  const withLarge = setChannelMedia(newProject(''), 'Image', 0, media('large', 100_000));
  const project = setChannelMedia(withLarge, 'Image', 1, media('small', 100));
  const { fragment, leftOut } = await encodeLink({ project, view: FIRST_VIEW });
  expect(leftOut.map(({ id }) => id)).toEqual(['large']);
  expect((await decodeLink(fragment)).document.project.media.map(({ id }) => id)).toEqual(['small']);
});

test('a short link names a file, and any other fragment is no link', async () => {
  const address = 'https://example.org/a b.json?x=1&y=2#z';
  expect(await decodeLink(fileLink(address))).toEqual({ kind: 'file', address });
  expect(await decodeLink('section-2')).toBeUndefined();
});
