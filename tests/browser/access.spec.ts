// Everyone can use it: with assistive technology, with the keyboard alone, and on a phone.
import AxeBuilder from '@axe-core/playwright';
import {
  button,
  choose,
  expect,
  GREEN,
  open,
  preview,
  project,
  shows,
  source,
  test,
  toy,
  type,
} from './support';

async function seriousViolations(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const code = (color) =>
      toy(color, '#define A 1\n// Note\nuniform float gain;\nfloat twice(float x) { return 2.0 * x; }');
    await open(page, project(code('vec4(0, twice(gain), 0, 1)'), { author: 'someone' }), {
      step: 'inline',
      highlight: [4, 4],
    });
    await shows(preview(page), GREEN);
    await type(page, code('vec4(gain) * 2'));
    await expect(page.getByLabel('Problems')).toBeVisible();
    expect(await seriousViolations(page)).toEqual([]);
    await button(page, 'Channels').click();
    for (const name of ['Examples', 'Library', 'Settings', 'Share', /^iChannel0/]) {
      await button(page, name).click();
      await expect(page.getByRole('dialog')).toBeVisible();
      expect(await seriousViolations(page)).toEqual([]);
      await page.keyboard.press('Escape');
      await expect(button(page, name)).toBeFocused();
    }
    await button(page, 'Lessons').click();
    await page.getByRole('button', { name: 'Debugging a ray marcher' }).click();
    await button(page, 'Run to end').click();
    expect(await seriousViolations(page)).toEqual([]);
  });
}

test('tabs, the pass list and the dividers follow the arrow keys', async ({ page }) => {
  await open(page, project(toy('vec4(uv, 0, 1)')));
  const passes = page.getByRole('listbox', { name: 'Passes' });
  await passes.press('ArrowDown');
  await passes.press('ArrowDown');
  await expect(passes.getByRole('option').nth(1)).toHaveAttribute('aria-selected', 'true');
  await page.getByRole('tab', { name: 'IR', exact: true }).press('ArrowRight');
  await expect(page.getByRole('tab', { name: 'SPIR-V', selected: true })).toBeFocused();
  await page.getByRole('separator', { name: 'Width of the code' }).press('Home');
  await expect(source(page)).toBeHidden();
});

test('the whole job can be done at 390 px', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await open(page, project(toy('vec4(0)')));
  await type(page, toy('vec4(0, 1, 0, 1)'));
  await shows(preview(page), GREEN);
  await button(page, 'Inspect').click();
  await expect(page.getByLabel('IR output')).toBeInViewport();
  await expect(button(page, 'Share')).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.body.scrollWidth)).toBe(390);
  await choose(page, 'Menu', 'Examples');
  const thumbnails = page.getByRole('dialog').locator('img');
  await expect
    .poll(() => thumbnails.evaluateAll((all) => [...new Set(all.map((image) => image.naturalWidth))]))
    .toEqual([480]);
  await page.getByRole('button', { name: /^Dawn/ }).click();
  await expect(page.getByLabel('warm', { exact: true })).toHaveValue('#ff7a59');
});
