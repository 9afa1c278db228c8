// The crates, packaged for a registry, and the command line installed from a git address.
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { PNG } from 'pngjs';
import { root } from '../../scripts/shell.mjs';
import { Folder, REPOSITORY, run } from './folder';

/** Nothing is optimized. */
const QUICKLY = [
  ...['--config', 'profile.dev.package."*".opt-level=0'],
  ...['--config', 'profile.dev.debug=false'],
  ...['--config', 'build.incremental=false'],
];

test('cargo install gives a command that compiles and draws', () => {
  const folder = new Folder();
  folder.run(
    'cargo',
    'install',
    '--git',
    REPOSITORY,
    'shaderscope-cli',
    '--root',
    '.',
    '--locked',
    '--debug',
    ...['--target-dir', path.join(root, 'target/install')],
    ...QUICKLY,
  );
  expect(folder.run('bin/shaderscope', 'compile', 'sky.glsl')).toContain('@fragment');
  folder.run('bin/shaderscope', 'render', 'sky.glsl', '--size', '1x1', '-o', 'sky.png');
  expect([...PNG.sync.read(folder.read('sky.png')).data]).toEqual([0, 255, 0, 255]);
  folder.remove();
});

test('the crates pass cargo package', () => {
  const metadata = run(root, 'cargo', 'metadata', '--no-deps', '--format-version', '1');
  const crates: { name: string; publish: string[] | null }[] = JSON.parse(metadata).packages;
  const published = crates.flatMap(({ name, publish }) => (publish === null ? ['-p', name] : []));
  // Cargo unpacks a crate's version once for each target folder, so a used folder would check an older commit's code.
  const folder = new Folder();
  run(
    root,
    'cargo',
    'package',
    '--locked',
    '--allow-dirty',
    ...published,
    '--target-dir',
    folder.path,
    ...QUICKLY,
  );
  folder.remove();
});
