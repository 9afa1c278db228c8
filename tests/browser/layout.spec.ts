// The page's layouts, on a desktop and on a phone.
import {
  button,
  choose,
  expect,
  GREEN,
  open,
  preview,
  project,
  reads,
  shows,
  source,
  startEditing,
  test,
  toy,
  type,
} from './support';

const WAVES = toy(
  'vec4(0, 1, 0, 1) + 1e-9 * vec4(wave(at), wave(uv), wave(at * uv), wave(at + uv))',
  `float wave(vec2 aPointWithANameThatIsLongEnoughToRunPastTheEdgeOfAnyPaneOfTheOutput) {
  vec2 p = aPointWithANameThatIsLongEnoughToRunPastTheEdgeOfAnyPaneOfTheOutput;
  return sin(p.x * 3.0) * cos(p.y * 5.0) + sin(p.x * p.y);
}`,
);

const region = (page, name) => page.getByRole('region', { name, exact: true });
const heightOf = async (locator) => (await locator.boundingBox()).height;
const scrollers = (page) => region(page, 'Compiler output').locator('.cm-scroller');

test('one click changes the layout, which keeps the undo history and outlasts a reload', async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await open(page, project(WAVES));
  await expect(page.getByLabel('IR output')).toBeVisible();
  await expect(page.getByText('instructions from that line')).toBeVisible();
  await expect(page.locator('.passes-head span')).toHaveText(['Pass', 'Size', 'Change', 'ms']);
  await expect(page.getByRole('contentinfo')).toContainText(/\d+ instructions, down from \d+/);
  await expect(source(page).locator('.tint').first()).toHaveCSS('background-color', 'rgba(0, 0, 0, 0)');

  await startEditing(page);
  await page.keyboard.insertText('// Typed.\n');
  await button(page, 'Debug').click();
  await expect(page.getByRole('tab', { name: 'Debug', selected: true })).toBeVisible();
  await button(page, 'Inspect').click();
  await expect(page.getByLabel('IR output')).toBeVisible();
  expect(await heightOf(scrollers(page))).toBeGreaterThan(700);
  await shows(preview(page), GREEN);
  await source(page).press('ControlOrMeta+z');
  await expect(source(page)).not.toContainText('Typed');

  await page.reload();
  await expect(button(page, 'Inspect')).toHaveAttribute('aria-pressed', 'true');

  await button(page, 'Debug').click();
  await open(page, project(WAVES));
  await expect(button(page, 'Write')).toHaveAttribute('aria-pressed', 'true');
});

test('a paused buffer outlasts a divider, a layout and a turned screen, and a plain picture is resized', async ({
  page,
}) => {
  const fetch = 'texelFetch(iChannel0, ivec2(at), 0)';
  const filledOnce = project({
    Image: [toy(fetch), reads('Buffer A')],
    'Buffer A': [toy(`iFrame == 0 ? vec4(0, 1, 0, 1) : ${fetch}`), reads('Buffer A')],
  });
  const resolution = page.getByLabel('Resolution');
  const divider = page.getByRole('separator').first();
  const pauseAtAQuarter = async (paused) => {
    await open(page, paused);
    await expect(page.getByLabel('Title')).toHaveValue(paused.title);
    await resolution.selectOption('¼×');
    await expect(preview(page)).not.toHaveAttribute('width', '96');
    await button(page, 'Restart').click();
    await shows(preview(page), GREEN, { x: 0.95, y: 0.05 });
    await button(page, 'Next frame').click();
    return preview(page).getAttribute('width');
  };

  const plainWidth = await pauseAtAQuarter(project(WAVES, { title: 'Plain' }));
  await divider.press('ArrowRight');
  await expect(preview(page)).not.toHaveAttribute('width', plainWidth);
  await expect(resolution).toHaveValue('¼×');

  const width = await pauseAtAQuarter(filledOnce);
  await divider.press('ArrowLeft');
  await expect(resolution).toHaveValue('Fixed');
  await page.setViewportSize({ width: 390, height: 720 });
  await button(page, 'Inspect').click();
  await page.setViewportSize({ width: 1000, height: 640 });
  await button(page, 'Write').click();
  await expect(preview(page)).toHaveAttribute('width', width);
  await shows(preview(page), GREEN, { x: 0.95, y: 0.05 });
  await button(page, 'Play').click();
  await expect(resolution).toHaveValue('¼×');
  await expect(preview(page)).not.toHaveAttribute('width', width);
});

test('the sides of a diff scroll together, and a single diff wraps', async ({ page }) => {
  await open(page, project(WAVES), { step: 'promote', layout: 'sides' });
  await expect(scrollers(page)).toHaveCount(2);
  const positions = () =>
    scrollers(page).evaluateAll((all) => all.map((side) => [side.scrollLeft, side.scrollTop]));
  await expect(async () => {
    await scrollers(page)
      .first()
      .evaluate((side) => side.scrollTo(300, 60));
    await expect.poll(positions, { timeout: 2000 }).toEqual([
      [300, 60],
      [300, 60],
    ]);
  }).toPass();

  await page.getByLabel('Layout', { exact: true }).selectOption('Diff');
  await expect(scrollers(page)).toHaveCount(1);
  await expect(scrollers(page)).toContainText('aPointWithAName');
  expect(await scrollers(page).evaluate((diff) => diff.scrollWidth - diff.clientWidth)).toBe(0);
});

test('presenting takes the focus, and gives it back', async ({ page }) => {
  await open(page, project(toy('vec4(1)')));
  await button(page, 'Present').press('Enter');
  await expect(button(page, 'Stop presenting')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Present')).toBeFocused();
});

for (const viewport of [
  { width: 390, height: 720 },
  { width: 667, height: 340 },
]) {
  test(`a phone of ${viewport.width}×${viewport.height} has room for each job`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await open(page, project(WAVES), { step: 'inline' });
    await expect(page.getByLabel('IR output')).toBeInViewport();
    await expect(page.getByLabel('Title')).toBeVisible();
    for (const name of ['Menu', 'Share', 'Write', 'Play', 'Search']) {
      expect(await heightOf(button(page, name)), name).toBeGreaterThanOrEqual(40);
    }

    await button(page, 'Write').click();
    await shows(preview(page), GREEN);
    await type(page, 'void mainImage(out vec4 c, vec2 p) {\n  c = one;\n  c = p * 2;\n  c = three;\n}');
    await expect(page.getByLabel('Problems')).toContainText('3 errors');
    expect(await heightOf(region(page, 'Code').locator('.cm-scroller'))).toBeGreaterThan(90);

    await button(page, 'Menu').click();
    await page.keyboard.press('End');
    await expect(page.getByRole('menuitem').last()).toBeInViewport({ ratio: 0.9 });
    await page.keyboard.press('Escape');

    await choose(page, 'Menu', 'Present');
    await button(page, 'Output').click();
    await expect(region(page, 'Compiler output')).toBeHidden();
    await shows(preview(page), GREEN);
    await button(page, 'Stop presenting').click();
    await expect(button(page, 'Menu')).toBeFocused();
  });
}
