// What a stranger's link or a fault in the compiler must not do to the page.
import { trapOnPoison } from './mocks';
import {
  button,
  expect,
  GREEN,
  open,
  pick,
  preview,
  project,
  RED,
  shows,
  source,
  storedIn,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

/** Leaves any element or attribute that it is pasted into, and then makes an element of its own. */
const MARKUP = `"'></title></textarea></script><img src=x class=escaped><script class=escaped></script><!--`;
const escaped = (page) => page.locator('.escaped');
const GREEN_TOY = toy('vec4(0, 1, 0, 1)');

test('after a trap, the source is kept, a link reproduces it, and a new worker compiles', async ({
  page,
}) => {
  await trapOnPoison(page);
  await open(page, project(toy('vec4(1, 0, 0, 1)')));
  await shows(preview(page), RED);
  const [first] = page.workers();

  const poisoned = toy('vec4(0, 1, 0, 1)', 'float poison;');
  await type(page, poisoned);
  await expect(page.getByText(/compiler crashed \(unreachable\).*link/)).toBeVisible();
  await expect(source(page)).toContainText('float poison;');
  await expect.poll(() => page.workers()).not.toContain(first);
  await button(page, 'Share').click();
  await expect(page).toHaveURL(/#v2\./);
  expect(storedIn(page.url()).project.passes[0].code).toBe(poisoned);
  await page.keyboard.press('Escape');

  await type(page, GREEN_TOY);
  await shows(preview(page), GREEN);
  await expect(page.getByText('compiler crashed')).toBeHidden();
});

test('markup in a link stays text in the page and in the embed snippets', async ({ page }) => {
  const channel = {
    input: { kind: 'media', id: '1' },
    filter: 'linear',
    wrap: 'clamp',
    flip: true,
    standInFor: MARKUP,
  };
  const fields = {
    title: MARKUP,
    author: MARKUP,
    licence: MARKUP,
    media: [{ id: '1', name: MARKUP, type: 'image/png', base64: TWO_ROWS_PNG.toString('base64') }],
  };
  const code = toy('vec4(0, gain, 0, 1)', `// ${MARKUP}\nuniform float gain; // 0..1 = 1 ${MARKUP}`);
  await open(page, project({ Image: [code, channel] }, fields), { output: 'wgsl', watches: [MARKUP] });
  await expect(page.getByRole('tabpanel', { name: 'WGSL' })).toContainText(MARKUP);
  expect(await page.title()).toContain(MARKUP);

  await button(page, 'Share').click();
  const snippets = [];
  for (const name of ['Element', 'Iframe'])
    snippets.push(await page.getByRole('textbox', { name }).inputValue());
  await page.keyboard.press('Escape');
  await type(page, `#error ${MARKUP}\n${GREEN_TOY}`);
  await expect(page.getByLabel('Problems')).toContainText('<img src=x class=escaped>');
  await expect(escaped(page)).toHaveCount(0);

  await page.goto('/pages/blank.html');
  await page.setContent(snippets.join(''));
  await expect(page.locator('iframe')).toHaveAttribute('title', MARKUP);
  for (const embed of [page, page.frameLocator('iframe')]) {
    await expect(preview(embed)).toBeVisible();
    await expect(escaped(embed)).toHaveCount(0);
  }
});

test('markup and script addresses in a lesson stay text', async ({ page }) => {
  const prose = `${MARKUP}-->\n\n[run](javascript:alert(1)) ![picture](https://example.invalid/a.png)\n\n| ${MARKUP} |\n|-|`;
  const lesson = `# ${MARKUP}\n\n## ${MARKUP}\n\n${prose}\n\n\`\`\`glsl source\n${GREEN_TOY}\`\`\`\n`;
  await open(page, project(GREEN_TOY));
  await button(page, 'Lessons').click();
  await pick(page, () => button(page, 'Open a lesson file').click(), ['mine.md', lesson]);
  const panel = page.getByRole('complementary', { name: 'Lesson' });
  // A comment that is closed is the author's own note, and is not shown.
  await expect(panel.getByRole('paragraph').first()).toHaveText(MARKUP.replace('<!--', ''));
  await expect(panel.getByRole('table')).toHaveText(MARKUP);
  await expect(panel.locator('a[href], img')).toHaveCount(0);
  await expect(escaped(page)).toHaveCount(0);
});
