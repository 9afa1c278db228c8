import { expect, test } from 'vitest';
import { filesFitting, gather, includesIn, joined, pathTo } from './includes';

test('a path is taken from the file that holds it', () => {
  for (const [from, path, name] of [
    ['Image', './lib//a.glsl', 'lib/a.glsl'],
    ['lib/a.glsl', '..\\b.glsl', 'b.glsl'],
    ['../lib/a.glsl', '../../b.glsl', '../../b.glsl'],
    ['lib/a.glsl', '/src/b.glsl', '/src/b.glsl'],
    ['lib/a.glsl', 'https://example.org/b.glsl', 'https://example.org/b.glsl'],
    ['https://example.org/x/y/a.glsl', '../b.glsl', 'https://example.org/x/b.glsl'],
  ]) {
    expect(joined(from, path)).toBe(name);
    expect(joined(from, pathTo(from, name))).toBe(name);
  }
  expect(pathTo('lib/x/a.glsl', 'lib/y/b.glsl')).toBe('../y/b.glsl');
});

test('directives are found outside comments', () => {
  const text =
    '\ufeff#include "a"\r\n// #include "b"\n/*\n#include "c"\n*/\n  #  include <d> // e\n/*\n#include "f"';
  const found = includesIn(text);
  expect(found.map(({ path, offset }) => [path, text[offset]])).toEqual([
    ['a', 'a'],
    ['d', 'd'],
  ]);
});

test('the nearest file wins, and a fetched one never falls back on the user’s', () => {
  const own = ['util.glsl', 'lib/util.glsl', 'inc/Light.hlsli', 'x/twin.h', 'y/twin.h', 'chunks/fog.glsl'];
  const fetched = ['kit/a/one.glsl', 'kit/b/two.glsl'];
  const files = [...own.map((name) => ({ name })), ...fetched.map((name) => ({ name, address: name }))];
  const fitting = (path, from = 'Image') => filesFitting(files, path, from).map(({ name }) => name);
  expect(fitting('util.glsl', 'lib/a.glsl')).toEqual(['lib/util.glsl']);
  expect(fitting('util.glsl', 'other/a.glsl')).toEqual(['util.glsl']);
  expect(fitting('light.hlsli')).toEqual(['inc/Light.hlsli']);
  expect(fitting('fog')).toEqual(['chunks/fog.glsl']);
  expect(fitting('twin.h')).toEqual(['x/twin.h', 'y/twin.h']);
  expect(fitting('kit/b/two.glsl', 'kit/a/one.glsl')).toEqual(['kit/b/two.glsl']);
  for (const [path, from] of [
    ['kit/util.glsl'],
    ['two.glsl'],
    ['util.glsl', 'kit/a/one.glsl'],
    ['il.glsl'],
  ]) {
    expect(fitting(path, from)).toEqual([]);
  }
});

test('gathering ends on a cycle, and on files without end', async () => {
  const start = [{ name: 'Image', text: '#include "a"' }];
  const locate = ({ path }, from) => [joined(from, path)];
  const cycle = await gather(start, locate, async (name) => ({ name, text: '#include "a"\n#include "b"' }));
  expect(cycle.map(({ name }) => name)).toEqual(['a', 'b']);
  const endless = async (name) => ({ name, text: '#include "x/a"' });
  await expect(gather(start, locate, endless)).rejects.toThrow('more than 1000 files');
});
