// Every step of every lesson, a teacher's own lesson, and presentation mode.
import { readdirSync, readFileSync } from 'node:fs';
import { button, expect, GREEN, open, pick, preview, project, shows, source, test, toy } from './support';

const panel = (page) => page.getByRole('complementary', { name: 'Lesson' });
const output = (page) => page.getByRole('region', { name: 'Compiler output' });

for (const file of readdirSync('web/lessons').filter((name) => name.endsWith('.md'))) {
  const [title, ...steps] = readFileSync(`web/lessons/${file}`, 'utf8')
    .split(/^#{1,2} /m)
    .slice(1);

  test(`each step of “${title.trim()}” shows what it says, and its task can be done`, async ({ page }) => {
    await open(page, project(toy('vec4(0)')));
    await button(page, 'Lessons').click();
    await page.getByRole('button', { name: title.trim() }).click();
    expect(steps.at(-1)).toContain('```check');
    for (const step of steps) {
      await expect(panel(page).getByRole('heading', { level: 3 })).toHaveText(step.split('\n')[0]);
      const pass = /^pass: (.*)/m.exec(step)?.[1];
      if (pass)
        await expect(
          page.getByRole('option', { name: new RegExp(`^${pass} `), selected: true }),
        ).toBeVisible();
      if (step.includes('output: debug')) await expect(button(page, 'Run to end')).toBeEnabled();
      else if (step.includes('highlight:'))
        await expect(output(page).locator('.line-lit, .node.lit').first()).toBeVisible();
      if (step.includes('output: flow') && step.includes('OpPhi'))
        await expect(output(page)).toContainText('OpPhi');
      if (step.includes('```check')) {
        await expect(page.locator('.status-bar')).toContainText(/compiled in|error/i);
        await button(page, 'Show me').click();
        await expect(panel(page).getByRole('status')).toHaveText('That’s it.');
      }
      await button(page, step === steps.at(-1) ? 'Finish' : 'Next').click();
    }
    await expect(panel(page)).toBeHidden();
  });
}

test('a teacher adds the view as a step, opens it from a file, and presents it', async ({ page }) => {
  await open(page, project(toy('vec4(0, sqrt(uv.x + 1.0), 0, 1)')), { step: 'promote', highlight: [2, 2] });
  await button(page, 'Lessons').click();
  await page.getByText('Write a lesson').click();
  await button(page, 'Add this view as a step').click();
  const draft = page.getByLabel('Lesson text');
  await expect(draft).toHaveValue(/pass: promote\nhighlight: 2-2/);
  const text = (await draft.inputValue()).replace('Say what', '<b>Say</b> what');

  const openFile = (content) =>
    pick(page, () => button(page, 'Open a lesson file').click(), ['mine.md', content]);
  await openFile(text.replace('pass:', 'pas:'));
  await expect(page.getByRole('alert')).toHaveText('In the step “A new step”: pas: promote is no setting.');
  await openFile(`\ufeff${text.replaceAll('\n', '\r\n')}`);
  await expect(panel(page)).toContainText('<b>Say</b> what to look at');
  await expect(page.getByRole('option', { name: /^promote/, selected: true })).toBeVisible();
  await shows(preview(page), GREEN);

  const typeSize = () =>
    source(page).evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));
  const ordinary = await typeSize();
  await button(page, 'Present').click();
  await button(page, 'Output').click();
  await expect(output(page)).toBeHidden();
  expect(await typeSize()).toBeGreaterThan(ordinary);
  await page.keyboard.press('Escape');
  await expect(output(page)).toBeVisible();
});
