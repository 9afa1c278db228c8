// Lessons as a student and a teacher use them. courses.spec.ts marks the answers to our own courses.
import { readdirSync, readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import type { Locator, Page } from '@playwright/test';
import { FIRST_ORBIT } from '../../web/render/core/camera';
import {
  button,
  downloaded,
  expect,
  GREEN,
  open,
  pick,
  preview,
  project,
  STILL,
  shows,
  source,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

const panel = (page: Page): Locator => page.getByRole('complementary', { name: 'Lesson' });
const output = (page: Page): Locator => page.getByRole('region', { name: 'Compiler output' });
const verdict = (page: Page): Locator => panel(page).getByRole('status');
const heading = (page: Page): Locator => panel(page).getByRole('heading', { level: 3 });

async function openFiles(page: Page, ...files: (string | Buffer)[][]): Promise<void> {
  if (!(await page.getByRole('dialog').isVisible())) await button(page, 'Lessons').click();
  await pick(page, () => button(page, 'Open a lesson file').click(), ...files);
}

const ramp = (color: string): string => toy(`vec4(${color}, 1)`);

test('a student predicts, errs, takes hints, comes back, and hands in', async ({ page }) => {
  await open(page, project(toy('vec4(0)')));
  await button(page, 'Lessons').click();
  await page.getByRole('button', { name: 'Pixels and colour' }).click();
  await expect(heading(page)).toHaveText('One function, every pixel');
  await expect(preview(page)).toBeHidden();
  await button(page, 'White').click();
  await expect(panel(page)).toContainText('Not so.');
  await expect(preview(page)).toBeVisible();

  await button(page, 'Next').click();
  await expect(page).toHaveURL(/#course=shaders&lesson=pixels&step=2&in=glsl$/);
  await expect(verdict(page)).toHaveText('Not done yet.');
  await type(page, ramp('0, 0, 1'));
  await expect(panel(page)).toContainText(
    'of the pixels differ from the target. At the upper left, yours is (0, 0, 1) and the target is (1, 1, 1).',
  );
  await shows(panel(page).getByRole('img', { name: 'Target' }), [128, 128, 255], { within: 5 });
  await shows(panel(page).getByRole('img', { name: 'Yours' }), [0, 0, 255]);
  await type(page, ramp('1.0 - at.xx / 160.0, 1'));
  await expect(panel(page)).toContainText('It passes in a wide picture, but not in a tall one.');

  await button(page, 'Hint').click();
  await expect(panel(page).locator('.hint')).toHaveCount(1);
  await button(page, 'Another hint').click();
  await button(page, 'Show me').click();
  await expect(verdict(page)).toHaveText('That’s it.');
  await button(page, 'Back to mine').click();
  await expect(source(page)).toContainText('160.0');
  await type(page, ramp('1.0 - uv.xx, 1'));
  await expect(verdict(page)).toHaveText('That’s it.');
  // The preview goes on showing the right picture, and that must not count.
  await type(page, `${ramp('1.0 - uv.xx, 1')} oops`);
  await expect(panel(page)).toContainText('The code does not compile');
  await type(page, ramp('1.0 - uv.xx, 1'));
  await expect(verdict(page)).toHaveText('That’s it.');
  const { violations } = await new AxeBuilder({ page }).include('.lesson').analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);

  await button(page, 'Next').click();
  await expect(panel(page).locator('math').first()).toBeVisible();
  await page.getByLabel('Language of the lesson').selectOption('HLSL');
  await expect(source(page)).toContainText('float3 paint(float2 uv)');
  await expect(panel(page)).toContainText('lerp(a, b, t)');
  await page.goBack();
  await expect(source(page)).toContainText('vec3 night');
  await page.goBack();
  await expect(source(page)).toContainText('1.0 - uv.xx');
  await page.reload();
  await expect(heading(page)).toHaveText('A ramp of your own');
  await expect(source(page)).toContainText('1.0 - uv.xx');
  await expect(verdict(page)).toHaveText('That’s it.');

  await type(page, ramp('0.5, 0.5, 0.5'));
  await expect(verdict(page)).toHaveText('Done before, and changed since.');

  await button(page, 'Close the lesson').click();
  await expect(panel(page)).toBeHidden();
  await button(page, 'Library').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  await expect(page.getByRole('dialog')).not.toContainText('Pixels and colour');
  await page.keyboard.press('Escape');
  await page.goBack();
  await expect(heading(page)).toHaveText('A ramp of your own');

  await button(page, 'Lessons').click();
  const course = page.getByRole('region', { name: 'Shaders' });
  await course.getByLabel('Your name').fill('=Ada');
  const handedIn = await downloaded(page, () => button(course, 'Export my answers').click());
  expect(handedIn.name).toBe('ada-shaders.answers.json');
  // This one claims to be done, and is not.
  const forged = handedIn.bytes.toString().replace('=Ada', 'Bo').replaceAll('1.0 - uv.xx', 'uv.xx');
  await pick(
    page,
    () => button(course, 'Mark a class’s answers').click(),
    ['ada.json', handedIn.bytes],
    ['cut.json', handedIn.bytes.subarray(0, 90)],
    ['bo.json', `\ufeff${forged.replaceAll('\n', '\r\n')}`],
  );
  await expect(page.getByText('Marked 2 students.')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveText('cut.json: This is no file of answers, or it is damaged.');
  await page.getByRole('button', { name: 'A ramp of your own: Not done.' }).click();
  await expect(page.getByRole('region', { name: 'Answer' })).toContainText('vec4(uv.xx, 1, 1)');
  const marks = await downloaded(page, () => button(page, 'Download the marks').click());
  const [, ada, bo] = marks.bytes.toString().split('\r\n');
  expect(ada).toContain(`"'=Ada","0","Done after seeing the solution","Not tried"`);
  expect(bo).toContain('"Bo","0","Not done","Not tried"');
});

test('on a phone a task opens on its code, and a second tab loses nothing', async ({ page, context }) => {
  const link = './#course=compilers&lesson=spirv&step=2';
  const other = await context.newPage();
  await other.goto(link);
  await expect(verdict(other)).toHaveText('Not done yet.');

  await page.setViewportSize({ width: 390, height: 780 });
  await page.goto(link);
  await source(page).getByText('max', { exact: true }).click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText('// Mine.');
  await expect(panel(page).getByText('Your turn.')).toBeInViewport({ ratio: 1 });

  await button(other, 'Hint').click();
  await other.reload();
  await expect(source(other)).toContainText('// Mine.');
  await expect(panel(other).locator('.hint')).toHaveCount(1);
});

test('each task of the first release’s lessons can still be done', async ({ page }) => {
  const names = readdirSync('web/lessons/fixtures').filter((name) => name.endsWith('.md'));
  const files = names.map((name) => [name, readFileSync(`web/lessons/fixtures/${name}`, 'utf8')]);
  await open(page, project(toy('vec4(0)')));
  await openFiles(page, ...files);
  await expect(panel(page)).toBeVisible();
  for (const [number, [, text]] of files.entries()) {
    for (const [index, step] of text.split(/^## /m).slice(1).entries()) {
      if (!step.includes('```check')) continue;
      await page.goto(
        `./#course=file:From source to picture&lesson=${names[number].slice(0, -3)}&step=${index + 1}`,
      );
      await expect(heading(page)).toHaveText(step.split('\n')[0]);
      await expect(verdict(page)).toHaveText('Not done yet.');
      await button(page, 'Show me').click();
      await expect(verdict(page)).toHaveText('That’s it.');
    }
  }
  await button(page, 'Finish').click();
  await expect(panel(page)).toBeHidden();
});

test('a teacher adds the view as a step, opens it from files, and presents it', async ({ page }) => {
  await open(page, project(toy('vec4(0, sqrt(uv.x + 1.0), 0, 1)')), {
    output: 'spirv',
    still: { ...STILL, orbit: FIRST_ORBIT },
  });
  await page.getByLabel('Target').selectOption('For Vulkan 1.3');
  await button(page, 'Lessons').click();
  await page.getByText('Write a lesson').click();
  await button(page, 'Add this view as a step').click();
  await expect(page.getByText('Added this view as step 1.')).toBeVisible();
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Debug' }).click();
  await button(page, 'Heat map').click();
  await button(page, 'Lessons').click();
  await button(page, 'Add this view as a step').click();
  await expect(page.getByText('Added this view as step 2.')).toBeVisible();
  const prose = [
    '<!-- A note to myself. -->',
    '<b>Say</b> &times; &lt;i&gt; $x^2$ for $5 or $6, $\\href{javascript:alert(1)}{y}$ and [see](https://example.invalid/)',
    '| a | b |\n|-|-|\n| 1 | 2 |',
    '![Two rows](figures/rows.png) what',
  ];
  const draft = await page.getByLabel('Lesson text').inputValue();
  const text = draft.replace('Say what', () => prose.join('\n\n')).replace('A new step', 'The `sqrt`');

  await openFiles(page, ['mine.md', text.replace('output:', 'outpt:')]);
  await expect(page.getByRole('alert')).toHaveText('In the step “The sqrt”: outpt: spirv is no setting.');
  await openFiles(
    page,
    ['mine.md', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['rows.png', TWO_ROWS_PNG, 'image/png'],
  );
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.reload();
  await expect(heading(page).locator('code')).toHaveText('sqrt');
  await expect(panel(page)).toContainText('<b>Say</b> × <i>');
  await expect(panel(page)).not.toContainText('A note to myself');
  await expect(panel(page)).toContainText('for $5 or $6');
  await expect(panel(page).locator('msup')).toHaveText('x2');
  await expect(panel(page).locator('[href]')).toHaveText(['see']);
  await expect(panel(page).getByRole('cell')).toHaveText(['1', '2']);
  await expect(panel(page).getByRole('img', { name: 'Two rows' })).toHaveJSProperty('naturalHeight', 2);
  await expect(page.getByLabel('Target').locator(':checked')).toHaveText('For Vulkan 1.3');
  await shows(preview(page), GREEN);
  // The step's picture is 54 pixels high, and is enlarged to fill its pane.
  expect((await preview(page).boundingBox()).height).toBeGreaterThan(100);

  const typeSize = (locator: Locator) =>
    locator.evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));
  const ordinary = await typeSize(source(page));
  await button(page, 'Present').click();
  await button(page, 'Output').click();
  await expect(output(page)).toBeHidden();
  expect(await typeSize(source(page))).toBeGreaterThan(ordinary);
  await page.keyboard.press('Escape');
  await button(page, 'Next').click();
  await expect(button(page, 'Heat map')).toHaveAttribute('aria-pressed', 'true');
});

test('a course opens from an address, and again once its server is gone', async ({ page }) => {
  const lesson = (title: string) => `# ${title}\n\n## Green\n\n\`\`\`glsl source\n${ramp('0, 1, 0')}\`\`\`\n`;
  const files = {
    'course.md': '# Mine\n\n```lessons\none.md\nweek/two.md\n```\n',
    'one.md': lesson('One'),
    'week/two.md': lesson('Two'),
  };
  await page.route('**/class/**', (route) =>
    route.fulfill({ body: files[route.request().url().split('/class/')[1]] }),
  );
  await page.goto('./#course=/class/course.md');
  await button(page, 'Next lesson').click();
  await expect(panel(page).getByRole('heading', { level: 2 })).toHaveText('Two');
  await type(page, ramp('0, 0, 0.25'));

  await page.route('**/class/**', (route) => route.abort());
  await page.reload();
  await expect(panel(page).getByRole('alert')).toContainText('This is the copy from your last visit.');
  await expect(source(page)).toContainText('0.25');

  await page.goto('./#course=shaders&lesson=pixels&step=9');
  await expect(page.getByText('“Pixels and colour” has no step 9.')).toBeVisible();
});

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('the slide deck’s lesson step is marked offline', async ({ page, context }) => {
    await page.goto('./examples/deck.html');
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    await context.setOffline(true);
    await page.reload();
    const slide = page.locator('shader-scope').nth(1);
    await slide.scrollIntoViewIfNeeded();
    await expect(slide.getByRole('heading', { level: 3 })).toHaveText('A circle anywhere');
    const code = slide.getByRole('textbox', { name: 'Source', exact: true });
    await code.getByText('0.5', { exact: true }).first().click();
    await page.keyboard.press('End');
    await page.keyboard.press('Shift+Home');
    await page.keyboard.insertText('return distance(p, centre) - radius;');
    await expect(slide.locator('.task').getByRole('status')).toHaveText('That’s it.');
    await page.reload();
    await slide.scrollIntoViewIfNeeded();
    await expect(code).toContainText('distance(p, centre)');
  });
});
