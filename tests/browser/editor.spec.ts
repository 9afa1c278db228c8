// The editor's keys, and how the outputs keep up with text that has not been compiled.
import {
  button,
  expect,
  GREEN,
  open,
  pick,
  preview,
  project,
  shows,
  source,
  startEditing,
  test,
  toy,
  type,
} from './support';

const lines = (page) => source(page).locator('.cm-line');
const completions = (page) => page.getByRole('listbox', { name: 'Completions' });
const tab = (page, name) => page.getByRole('tab', { name, exact: true });
const scrollerOf = (content) => content.locator('xpath=..');

test('Tab accepts a completion, Enter only after an arrow key, and a new name gets none', async ({
  page,
}) => {
  await open(page, project(`float elsewhere, zebraOne, zebraTwo;\n${toy('vec4(0)')}`));
  await startEditing(page);
  await source(page).press('ControlOrMeta+End');
  await page.keyboard.type('void f() { else');
  await expect(completions(page)).toContainText('elsewhere');
  await page.keyboard.press('Enter');
  await page.keyboard.type('zebr');
  await expect(completions(page).getByRole('option')).toHaveCount(2);
  await page.keyboard.press('Tab');
  await page.keyboard.type(' = zebr');
  await expect(completions(page).getByRole('option')).toHaveCount(2);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(lines(page).nth(-2)).toHaveText('void f() { else');
  await expect(lines(page).last()).toContainText('zebraOne = zebraTwo');

  await page.keyboard.type('; float');
  await expect(completions(page)).toBeVisible();
  await page.keyboard.type(' zebr');
  await page.keyboard.press('Control+Space');
  // The compiler answers in order, so a list would have come before this hint.
  await source(page)
    .getByText('elsewhere')
    .hover({ position: { x: 70, y: 8 } });
  await expect(page.locator('.meaning')).toContainText('float elsewhere');
  await expect(completions(page)).toBeHidden();
});

test('each source tab and each output keeps its scroll position', async ({ page }) => {
  const sums = Array.from({ length: 80 }, (_, index) => `  sum = sin(sum + ${index}.0);`).join('\n');
  const code = toy('vec4(f(at.x))', `float f(float sum) {\n${sums}\n  return sum;\n}`);
  await open(page, project({ Image: [code], Common: ['// Short.'] }));
  for (const [content, own, other] of [
    [source(page), 'Image', 'Common'],
    [page.getByLabel('IR output'), 'IR', 'WGSL'],
  ]) {
    await expect(content).toContainText('sin');
    const top = () => scrollerOf(content).evaluate(({ scrollTop }) => scrollTop);
    // A new editor finds its first position in the next frame, which would undo an earlier scroll.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await scrollerOf(content).evaluate((scroller) => scroller.scrollTo(0, 900));
    await tab(page, other).click();
    await expect(tab(page, other)).toHaveAttribute('aria-selected', 'true');
    await tab(page, own).click();
    await expect.poll(top).toBeGreaterThan(800);
  }
});

test('a shader pasted over a file is read as what it is', async ({ page }) => {
  await open(page, project(toy('vec4(0)')));
  const language = page.getByLabel('Language').locator(':checked');
  const files = [
    ['blue.wgsl', '@fragment fn main() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }'],
    ['empty.comp', '#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}'],
  ];
  for (const file of files) {
    await pick(page, () => button(page, 'Open').click(), file);
    await expect(page.getByLabel('Title')).toHaveValue(file[0]);
    await type(page, toy('vec4(0, 1, 0, 1)'));
    await expect(language).toHaveText('Auto: Shadertoy');
    await shows(preview(page), GREEN);
  }
});

test('links follow their lines through edits that are not compiled, and the output says so', async ({
  page,
}) => {
  await page.addInitScript(() => {
    localStorage['shaderscope.settings.v1'] = '{"compileAsYouType":false}';
  });
  await open(
    page,
    project('void mainImage(out vec4 color, vec2 at) {\n  float a = exp2(at.x);\n  color = vec4(cos(a));\n}'),
  );
  const listing = page.getByLabel('IR output');
  await expect(listing).toContainText('exp2');
  await startEditing(page);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Stale')).toHaveAttribute('title', /Alt\+Enter/);
  await listing.getByText('cos', { exact: true }).hover();
  await expect(source(page).locator('.line-lit')).toHaveText([/cos\(a\)/]);
  await lines(page).filter({ hasText: 'exp2' }).hover();
  await expect(listing.locator('.line-lit').last()).toContainText('exp2');
  await source(page).press('Alt+Enter');
  await expect(page.getByText('Stale')).toBeHidden();
});

test('the level menu does not name a level over an edited pipeline', async ({ page }) => {
  const edited = project(toy('vec4(uv, 0, 1)'));
  edited.passes[0].pipeline = [{ name: 'promote' }];
  await open(page, edited);
  const level = page.getByLabel('Optimization');
  await expect(level).toHaveValue('Edited');
  await level.selectOption('-O2');
  await expect(page.getByRole('option', { name: /^inline/ })).toBeVisible();
  await expect(level.locator('option')).toHaveText(['-O0', '-O1', '-O2']);
  await expect(level).toHaveValue('-O2');
});
