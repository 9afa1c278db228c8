// The editor's help with WGSL.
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
  startEditing,
  test,
} from './support';

const MODULE = `struct Inputs { time: f32, resolution: vec2f }
@group(0) @binding(0) var<uniform> inputs: Inputs;
// Takes the first.
fn first(pair: array<f32, 2>, gain: f32) -> f32 { return pair[0] * gain; }
@fragment fn paint(@builtin(position) place: vec4f) -> @location(0) vec4f {
  let isNear = place.x < 8;
  var green = 0.0;

  return vec4f(0, green, 0, 1);
}
`;

const line = (page, text) => source(page).locator('.cm-line', { hasText: text });
const completions = (page) => page.getByRole('listbox', { name: 'Completions' });

test('WGSL has completion, signatures, hover, definitions, fixes and explanations', async ({ page }) => {
  const meaning = page.locator('.meaning');
  const problems = page.getByLabel('Problems');
  await open(page, project(MODULE));
  await expect(page.getByLabel('Language').locator(':checked')).toHaveText('Auto: WGSL');
  await startEditing(page);

  await source(page).locator('.cm-line').nth(7).click();
  await page.keyboard.type('green = firs');
  await expect(completions(page).getByRole('option').first()).toHaveText('firstfunction');
  await page.keyboard.press('Tab');
  await page.keyboard.type('(array<f32, 2>(1, 2),');
  await expect(meaning).toContainText('fn first(pair: array<f32, 2>, gain: f32) -> f32');
  await expect(meaning.locator('b')).toHaveText('gain: f32');
  await page.keyboard.type(' max(1,');
  await expect(meaning.locator('b')).toHaveText('e2: T');
  await page.keyboard.type(' inputs.');
  await expect(completions(page).getByRole('option')).toHaveText([/^resolution/, /^time/]);
  await page.keyboard.type('tiem));');
  await button(problems, 'Change to time').click();
  await shows(preview(page), GREEN);

  await line(page, 'green = first').getByText('first', { exact: true }).hover();
  await expect(meaning).toContainText('Takes the first.');
  await line(page, 'green = first')
    .getByText('first', { exact: true })
    .click({ modifiers: ['ControlOrMeta'] });
  await expect(source(page).locator('.cm-activeLine')).toContainText('fn first');

  await choose(page, 'More', 'Tokens');
  await expect(page.getByLabel('Tokens output')).toContainText(/keyword\s+struct\s*name\s+Inputs/);
  await choose(page, 'More', 'Syntax tree');
  await expect(page.getByLabel('Syntax tree output')).toContainText('struct Inputs');

  await line(page, 'var green').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText(' if isNear { green = dpdx(place.y); }');
  await expect(problems).toContainText(
    /dpdx must be called in uniform control flow.*line 6: isNear gets its value/,
  );

  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('@');
  await expect(completions(page)).toContainText('workgroup_size');
  await page.keyboard.type('vertex fn corner(@builtin(');
  await expect(completions(page)).toContainText('vertex_index');
});
