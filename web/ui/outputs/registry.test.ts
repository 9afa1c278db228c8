import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { OUTPUT_NAMES } from '../../project/outputs';
import { loadPane, viewOf } from './registry';

test('the rows of the outputs and the files of the panes have the same names', () => {
  const files = readdirSync(new URL('../panes', import.meta.url));
  expect(files.toSorted()).toEqual(OUTPUT_NAMES.map((name) => `${name}.tsx`).toSorted());
});

test.each(OUTPUT_NAMES)('the pane %s gives a component', async (name) => {
  await loadPane(name);
  expect(viewOf(name)).toBeTypeOf('function');
});
