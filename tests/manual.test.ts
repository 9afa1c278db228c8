import { expect, test } from 'vitest';
import { manualFiles } from '../scripts/manual';

test('every link between the pages of the manual finds its page and its heading', () => {
  const files = manualFiles();
  expect(files.get('index.html')).toContain('<a href="keys.html">');
  for (const [name, text] of files) {
    for (const [, page, anchor] of text.matchAll(/<a href="([\w.-]*)(?:#([^"]+))?"/g)) {
      const target = files.get(page || name);
      expect(target, `${name} links to ${page}`).toBeDefined();
      if (anchor) expect(target.includes(`id="${anchor}"`), `${name} links to ${page}#${anchor}`).toBe(true);
    }
  }
});
