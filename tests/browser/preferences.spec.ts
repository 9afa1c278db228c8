// What earlier versions left in localStorage still counts.
import { readFileSync } from 'node:fs';
import { button, expect, open, project, test, toy } from './support';

test('version 1 settings and a lesson draft are restored', async ({ page }) => {
  const kept = JSON.parse(readFileSync('web/project/fixtures/v1.local-storage.json', 'utf8'));
  await page.addInitScript((entries) => Object.assign(localStorage, entries), kept);
  await open(page, project(toy('vec4(1)')));
  await expect(button(page, 'Write')).toHaveAttribute('aria-pressed', 'true');
  await button(page, 'Settings').click();
  await expect(page.getByLabel('Theme')).toHaveValue('dark');
  await expect(page.getByLabel('Vim keys')).toBeChecked();
  await expect(page.getByLabel('Compile as I type')).not.toBeChecked();
  await page.keyboard.press('Escape');
  await button(page, 'Lessons').click();
  await expect(page.getByLabel('Lesson text')).toHaveValue('# Kept from before\n');
});
