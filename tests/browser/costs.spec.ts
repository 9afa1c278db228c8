// The panes about cost, the pinned version, and shrinking a source.
import type { Page } from '@playwright/test';
import { refuseLargeArrays, trapOnPoison } from './mocks';
import {
  button,
  choose,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  STILL,
  shows,
  source,
  storedIn,
  test,
  toy,
  type,
} from './support';

const MARCH = `void mainImage(out vec4 color, vec2 at) {
  float pulse = sin(iTime) + 2.0;
  float depth = 0.0;
  for (int i = 0; i < 99; i++) {
    float gap = at.x * pulse - depth;
    if (gap < 0.1) break;
    depth += gap * 0.5;
  }
  color = vec4(0.0, 1.0, depth * 1e-9, 1.0);
}
`;

const sourceLine = (page: Page, text: string) => source(page).locator('.cm-line', { hasText: text });
const row = (page: Page, name: string) => page.getByRole('row', { name });
const remarks = (page: Page) => page.getByRole('list', { name: 'Remarks' });
const expectMark = (page: Page, line: string, mark: string | RegExp) =>
  expect(sourceLine(page, line)).toHaveAttribute('data-values', mark);

test('the costs and each analysis mark the source, at any pass', async ({ page }) => {
  await open(page, project(MARCH), { output: 'stats', still: STILL });
  await expect(row(page, 'Transcendental').getByRole('cell')).toHaveText('1');
  await expect(row(page, 'Divergent').getByRole('cell')).toHaveText('1');
  await expectMark(page, 'float pulse', /2 the same for every pixel/);
  await expectMark(page, 'break', 'divergent branch');
  await page.getByText('Image, line 6').click();
  await expect(page.getByRole('region', { name: 'Divergent branches' })).toContainText(
    /its own gl_FragCoord.*gap is computed from it/,
  );

  await choose(page, 'More', 'Uniformity');
  await expectMark(page, 'float pulse', 'uniform');
  await expectMark(page, 'for (', 'varies');
  await expect(remarks(page)).toContainText('gap is computed from it');
  await page.getByLabel('IR output').locator('.cm-line', { hasText: '= sin' }).click();
  await expect(remarks(page)).toContainText('is the same for all invocations');
  // In memory, the counter is only known to be stored under a divergent `break`.
  await page.getByRole('combobox', { name: 'Pass' }).selectOption('After lower');
  await expectMark(page, 'for (', 'divergent branch');

  await page.getByRole('combobox', { name: 'Pass' }).selectOption('After optimizing');
  await choose(page, 'More', 'Liveness');
  await expect(source(page).locator('[data-values*="the peak"]')).toHaveCount(1);
  await expect(remarks(page)).toContainText(/keeps \d scalar/);

  await choose(page, 'More', 'Dominators');
  await expectMark(page, 'depth +=', 'loop depth 1');
  const blocks = page.getByRole('region', { name: 'Blocks' });
  await expect(blocks).toContainText('b1, a loop');
  await expect(blocks.getByText('back', { exact: true })).toHaveCount(1);
  await page.getByRole('combobox', { name: 'Form' }).selectOption('Dominator tree');
  await expect(blocks.getByText('back', { exact: true })).toHaveCount(0);
  await expect(blocks.locator('.edge')).toHaveCount((await blocks.locator('.node').count()) - 1);

  await page.getByRole('tab', { name: 'IR', exact: true }).click();
  await expect(source(page).locator('[data-values]')).toHaveCount(0);
});

test('a pinned version stands beside the edited one, and a link holds both', async ({ page }) => {
  const [before, after] = [toy('vec4(1, 0, 0, 1)'), toy('vec4(0, 2.0 + sin(iTime), 0, 1)')];
  await open(page, project(before), { output: 'pinned', still: STILL });
  await button(page, 'Pin this version').click();
  await expect(page.getByText('No pixel differs')).toBeVisible();
  await type(page, after);
  await shows(page.getByLabel('Second picture'), GREEN);
  await shows(page.getByLabel('First picture'), RED);
  await expect(row(page, 'Transcendental').getByRole('cell')).toHaveText(['0', '1', '+1']);
  await expect(row(page, 'for a frame of')).toBeVisible();

  await page.getByRole('combobox', { name: 'Compare' }).selectOption('Diff of WGSL');
  await button(page, 'Share').click();
  await expect(page).toHaveURL(/#v2\./);
  const link = page.url();
  expect(storedIn(link).project.pinned.passes[0].code).toBe(before);
  await page.goto('about:blank');
  await page.goto(link);
  await expect(page.getByLabel('WGSL output').last()).toContainText('sin(');
  await expect(page.getByLabel('WGSL output').first()).not.toContainText('sin(');

  await choose(page, 'Pin', 'Unpin');
  await expect(button(page, 'Pin this version')).toBeVisible();
  await button(page, 'Undo').click();
  await choose(page, 'Pin', 'Open the pinned version as a project');
  await shows(preview(page), RED);
});

const PADDING = `// Not needed.
float spare(float x) {
  return x * 2.0;
}
`;

/** Waits for the reduction to end, and gives the lines that are left. */
async function shrunk(page: Page): Promise<string> {
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Done');
  const text = await page.getByRole('textbox', { name: 'Smallest source so far' }).inputValue();
  expect(text).not.toContain('spare');
  return text;
}

test('one click shrinks a source that crashes the compiler', async ({ page }) => {
  await trapOnPoison(page);
  await open(page, project(toy('vec4(spare(1.0))', `${PADDING}float poison;`)));
  await button(page, 'Shrink the source').click();
  expect((await shrunk(page)).trim()).toBe('float poison;');
  await button(page, 'Open as a new project').click();
  await expect(source(page)).toHaveText('float poison;');
});

test.describe('on a browser that refuses large arrays', () => {
  test.use({ mayFallBack: true });

  test('one click shrinks a source that is refused', async ({ page }) => {
    await page.addInitScript(refuseLargeArrays);
    const table = `${PADDING}vec4 table[600];\nvec4 look(int i) { table[9] = iMouse; return table[i]; }`;
    await open(page, project(toy('look(iFrame) * spare(1.0)', table)), { still: STILL });
    await button(page, 'Shrink the source').click();
    expect(await shrunk(page)).toContain('[600]');
  });
});

test('one click shrinks a source that two pipelines draw differently', async ({ page }) => {
  // Fast math takes `x - x` for zero, which it is not for an infinity.
  const code = `${PADDING}void mainImage(out vec4 color, vec2 at) {
    float huge = at.x * 1e38;
    color = vec4(isnan(huge - huge), spare(0.5), 0, 1);
  }`;
  await open(page, project(code, { fastMath: true }), { still: STILL });
  await choose(page, 'Tools', 'Compare two pipelines');
  await button(page, 'Shrink the source while they differ').click();
  expect(await shrunk(page)).toContain('isnan');
});
