import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { restoreBackup, writeBackup } from './backup';
import { codeIn, newProject, removeFile } from './edit';
import { restore, store } from './format';
import { claimOn, Library } from './library';
import { decodeLink } from './link';
import { freeName, putFiles, renameFile } from './named-files';
import { removalsBetween } from './removals';
import { encodeLink } from './sharing';
import { searchTexts } from './shelves';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8').trim();
const { project, view } = JSON.parse(fixture('v2.files.shaderscope.json'));

test('a link and a project file hold the files, the prefixes and a breakpoint in a file', async () => {
  expect((await decodeLink(fixture('v2.files.link'))).document).toEqual({ project, view });
  expect(restore(JSON.parse(fixture('v2.files.shaderscope.json')))).toEqual({ project, view });
});

test('a version 1 project has no files, takes some, and keeps all that it had', async () => {
  const old = (await decodeLink(fixture('v1.link'))).document;
  expect(old.project.files).toBeUndefined();
  const grown = { ...old, project: putFiles(old.project, project.files) };
  const { document } = await decodeLink((await encodeLink(grown)).fragment);
  const stored = JSON.parse(fixture('v1.shaderscope.json'));
  expect(document).toEqual({
    project: { ...stored.project, legacy: true, files: project.files },
    view: stored.view,
  });
});

test('a file cannot have the name of a pass or of another file', () => {
  const withNames = (...names) =>
    store({ project: { ...project, files: names.map((name) => ({ name, code: '' })) }, view });
  expect(() => restore(withNames('Image'))).toThrow('project.files.0.name');
  expect(() => restore(withNames('a', 'a'))).toThrow('a file repeats');
  expect(freeName(project, ' .\\lib\\new.glsl ')).toBe('lib/new.glsl');
  for (const typed of ['', 'lib/', '..', 'a"b', 'Common', './lib/tint.glsl', 'https://example.org/a']) {
    expect(() => freeName(project, typed), typed).toThrow();
  }
});

test('renaming rewrites the includes that lead to the file or start from it, and trashes nothing', () => {
  const before = putFiles(
    newProject('#include "lib/a.glsl"\n// #include "lib/a.glsl"\n#include <lib/b.glsl>'),
    [
      { name: 'lib/a.glsl', code: '#include "b.glsl"' },
      { name: 'lib/b.glsl', code: '#include "./a.glsl"' },
      { name: 'b.glsl', code: '' },
    ],
  );
  const after = renameFile(before, 'lib/a.glsl', 'other/c.glsl');
  expect(codeIn(after, 'Image')).toBe(
    '#include "other/c.glsl"\n// #include "lib/a.glsl"\n#include <lib/b.glsl>',
  );
  expect(codeIn(after, 'other/c.glsl')).toBe('#include "../lib/b.glsl"');
  expect(codeIn(after, 'lib/b.glsl')).toBe('#include "../other/c.glsl"');
  expect(removalsBetween(before, after)).toEqual([]);
});

test('a removed file is in the trash, in a backup, and found by a search', async () => {
  const after = removeFile(project, 'lib/tint.glsl');
  const library = new Library('files');
  const { id } = await library.save(claimOn(), {
    document: { project: after, view },
    removals: removalsBetween(project, after),
  });
  expect((await searchTexts(library)).get(id)).toMatch(/const vec4 GREEN.*kit\/green/s);

  const other = new Library('restored');
  await restoreBackup(other, new File([await writeBackup(library)], 'backup.json'));
  const trashed = (await other.list()).find(({ part }) => part);
  expect(trashed.part).toMatchObject({ name: 'lib/tint.glsl', isNamedFile: true, of: id });
  expect((await other.load(trashed.id)).document.project.files).toEqual(project.files);
  expect((await other.load(id)).document.project).toEqual(after);
});
