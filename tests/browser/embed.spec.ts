// <shader-scope> in other people's pages.
import {
  BLACK,
  button,
  expect,
  GREEN,
  linkTo,
  open,
  preview,
  project,
  RED,
  shows,
  snapshot,
  source,
  test,
  toy,
} from './support';

const slide = (page) => page.evaluate(() => window.deck.getIndices().h);

test('a snapshot rejects with the diagnostics @smoke', async ({ page }) => {
  await page.goto('/pages/embed.html');
  await expect(snapshot(page, project(toy('missing')))).rejects.toThrow(/Image:2:\d+: .*missing/);
});

test('many embeds share one worker and one device, and pause off screen', async ({ page }) => {
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    window.devices = 0;
    GPUAdapter.prototype.requestDevice = function (options) {
      window.devices++;
      return requestDevice.call(this, options);
    };
  });
  await page.goto('/pages/embed.html');
  const running = linkTo(project(toy('vec4(1, 0, 0, 1)')), { still: undefined });
  await page.evaluate((running) => {
    const embed = (src) =>
      `<shader-scope src="${src}" style="width: 240px; margin-bottom: 3000px"></shader-scope>`;
    document.body.innerHTML = embed('green.glsl') + embed(running);
  }, running);
  const time = async (index) => Number(await page.getByLabel('Time').nth(index).inputValue());
  await expect.poll(() => time(0)).toBeGreaterThan(0.5);
  expect(await time(1)).toBe(0);
  await shows(preview(page).first(), GREEN);
  await shows(preview(page).last(), RED);
  await expect.poll(() => time(1)).toBeGreaterThan(0);
  expect([page.workers().length, await page.evaluate(() => window.devices)]).toEqual([1, 1]);
});

test('the snippets work from another origin', async ({ page, baseURL }) => {
  await open(page, project(toy('vec4(0, 1, 0, 1)'), { title: '"><img>' }));
  await button(page, 'Share').click();
  const snippet = (name) => page.getByRole('textbox', { name }).inputValue();
  const html = (await snippet('Element')) + (await snippet('Iframe'));
  await page.goto(`http://localhost:${new URL(baseURL).port}/pages/blank.html`);
  await page.evaluate(
    (html) => document.body.append(document.createRange().createContextualFragment(html)),
    html,
  );
  await shows(preview(page), GREEN);
  await shows(preview(page.frameLocator('iframe')), GREEN);
  await expect(page.locator('iframe')).toHaveAttribute('title', '"><img>');
});

test('snippets with code fill the width and leave the host’s scroll alone; Play is in view', async ({
  page,
}) => {
  await open(page, project(toy('vec4(0, 1, 0, 1)', '\n'.repeat(80))), { highlight: [82, 82] });
  await button(page, 'Share').click();
  const snippet = (name) => page.getByRole('textbox', { name }).inputValue();
  const alone = await snippet('Element');
  await page.getByRole('checkbox', { name: 'Code' }).check();
  await page.getByRole('checkbox', { name: 'WGSL' }).check();
  const html = `${alone}<div style="height: 700px"></div>${await snippet('Element')}${await snippet('Iframe')}`;
  await page.setViewportSize({ width: 700, height: 500 });
  await page.goto('/pages/blank.html');
  await page.mouse.move(0, 0);
  await page.evaluate((html) => {
    // CodeMirror does nothing until it is on the screen, so the embed starts with its top edge in view.
    document.body.append(document.createRange().createContextualFragment(html));
    scrollTo(0, 700);
  }, html);
  await expect(page.getByLabel('WGSL output')).toBeVisible();
  await expect
    .poll(() => page.locator('.source-pane .cm-scroller').evaluate((code) => code.scrollTop))
    .toBeGreaterThan(0);
  expect(await page.evaluate(() => scrollY)).toBe(700);
  await expect(source(page.frameLocator('iframe'))).toBeVisible();
  const widths = await page
    .locator('body, shader-scope, iframe')
    .evaluateAll((all) => all.map((one) => one.offsetWidth));
  expect(new Set(widths).size).toBe(1);
  await expect(button(page, 'Play').first()).toHaveCSS('opacity', '1');
  await expect(page.locator('.transport').first()).toHaveCSS('opacity', '1');
});

test.describe('in a reveal.js deck', () => {
  test.beforeEach(async ({ page }) => {
    await page.goto('/pages/deck.html');
    await page.waitForFunction(() => window.deck?.isReady());
  });

  test('the mouse is right under the deck’s scaling', async ({ page }) => {
    const canvas = preview(page.locator('#mouse'));
    await shows(canvas, BLACK);
    const { x, y, width, height } = await canvas.boundingBox();
    expect(width).toBeGreaterThan(250);
    await page.mouse.click(x + 0.8 * width, y + 0.6 * height);
    await shows(canvas, [204, 102, 0], { within: 4 });
  });

  test('arrow keys are the deck’s until the embed has the focus', async ({ page }) => {
    await page.keyboard.press('ArrowRight');
    expect(await slide(page)).toBe(1);
    await source(page).click();
    await page.keyboard.press('ArrowRight');
    expect(await slide(page)).toBe(1);
    await page.keyboard.press('Escape');
    await page.keyboard.press('ArrowRight');
    expect(await slide(page)).toBe(2);
  });

  test('attributes set the pass and the highlight', async ({ page }) => {
    await page.keyboard.press('ArrowRight');
    await expect(page.getByRole('option', { selected: true, name: /^inline/ })).toBeVisible();
    await expect(source(page).locator('.line-lit')).toHaveText([/return step/]);
    await page.locator('#lesson').evaluate((element) => element.setAttribute('highlight', '3-4'));
    await expect(source(page).locator('.line-lit')).toHaveText(['}', /mainImage/]);
  });

  test('a slide that was never shown has a still picture for print', async ({ page }) => {
    const still = page.locator('#lesson .printed');
    await expect
      .poll(() => still.evaluate((canvas) => [...canvas.getContext('2d').getImageData(9, 9, 1, 1).data]))
      .toEqual([...GREEN, 255]);
    await page.emulateMedia({ media: 'print' });
    await shows(still, GREEN);
  });
});
