// Draws folders of shaders in their hosts' own npm packages and in our embed, and counts the same pictures.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fail, root } from '../scripts/shell.mjs';
import { launchChromium, openSite } from './browser.mjs';
import { compare, HOSTS, prepare, shadersIn } from './hosts/comparison.mjs';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' }, keep: { type: 'string' } },
});
if (folders.length === 0 || !folders.every((folder) => HOSTS.includes(path.basename(folder)))) {
  fail(`Usage: node bench/hosts.mjs FOLDER... [--only TEXT] [--keep DIR]
Each folder is named for its host: ${HOSTS.join(', ')}. The embed is that of dist/.`);
}

const site = await openSite({
  '/pages/': path.join(root, 'tests/browser/pages'),
  '/': path.join(root, 'dist'),
});
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(`${site}/pages/blank.html`);
  await page.addScriptTag({ url: '/embed.js', type: 'module' });
  await prepare(page);
  for (const folder of folders) {
    const counts = { same: 0, different: 0, 'refused by the host': 0 };
    for (const shader of shadersIn(folder).filter(({ name }) => name.includes(values.only))) {
      const { verdict, reason, sideBySide } = await compare(page, shader);
      counts[verdict]++;
      if (verdict !== 'same')
        console.log(`${shader.name}: ${verdict}: ${reason.replace(/\s+/g, ' ').slice(0, 160)}`);
      if (verdict !== 'different' || !values.keep || !sideBySide) continue;
      mkdirSync(values.keep, { recursive: true });
      writeFileSync(path.join(values.keep, `${shader.name}.png`), sideBySide);
    }
    const drawn = counts.same + counts.different;
    const percent = ((100 * counts.same) / drawn).toFixed(1);
    console.log(
      `${path.basename(folder)}: ${counts.same} of ${drawn} the same (${percent}%); the host refuses ${counts['refused by the host']} more`,
    );
  }
} finally {
  await browser.close();
}
