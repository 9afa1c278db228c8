// The crates, packaged for a registry, and the command line installed from a git address.
import { expect, test } from '@playwright/test';
import { PNG } from 'pngjs';
import { root } from '../../scripts/shell.mjs';
import { Folder, REPOSITORY, run } from './folder';

test('cargo install gives a command that compiles and draws', () => {
  const folder = new Folder();
  const build = ['--debug', '--locked', '--target-dir', `${root}/target`];
  folder.run('cargo', 'install', '--git', REPOSITORY, 'shaderscope-cli', '--root', '.', ...build);
  expect(folder.run('bin/shaderscope', 'compile', 'sky.glsl')).toContain('@fragment');
  folder.run('bin/shaderscope', 'render', 'sky.glsl', '--size', '1x1', '-o', 'sky.png');
  expect([...PNG.sync.read(folder.read('sky.png')).data]).toEqual([0, 255, 0, 255]);
  folder.remove();
});

test('the crates pass cargo package', () => {
  const { packages } = JSON.parse(run(root, 'cargo', 'metadata', '--no-deps', '--format-version', '1'));
  const published = (packages as { name: string; publish: unknown }[]).filter(({ publish }) => !publish);
  run(
    root,
    'cargo',
    'package',
    '--locked',
    '--allow-dirty',
    ...published.flatMap(({ name }) => ['-p', name]),
  );
});
