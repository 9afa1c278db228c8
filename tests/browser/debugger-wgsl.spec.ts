// The debugger and the linked panes on WGSL with several entry points. The preview is 96 by 54.
import { button, expect, open, project, source, test } from './support';

const MODULE = `const GAIN = 2;
struct Cell { at: vec2f, heat: f32 }
struct Corner { @builtin(position) place: vec4f, @location(0) tint: vec4f }
@group(0) @binding(0) var<storage, read_write> cells: array<Cell, 8>;
fn twice(x: f32) -> f32 {
  return x * GAIN;
}
@compute @workgroup_size(4) fn warm(@builtin(global_invocation_id) id: vec3u) {
  let index = id.x % 8;
  cells[index] = Cell(vec2f(1, 2), twice(f32(index)));
}
@vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
  let corners = array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3));
  let chosen = corners[index];
  let tint = vec4f(0.5, 1, 0, 2);
  return Corner(vec4f(chosen, 0, 1), tint / 2);
}
@fragment fn paint(pixel: Corner) -> @location(0) vec4f {
  let green = twice(round(pixel.tint.g * 4) / 8);
  return vec4f(0, green, cells[3].heat / 8, 1);
}
`;

const region = (page, name) => page.getByRole('region', { name, exact: true });

test('each entry point of a WGSL module is debugged with its own names and inputs', async ({ page }) => {
  const watches = ['twice(green) + GAIN', 'cells[index].heat', 'chosen.yx * 2', 'pixel.place.xy'];
  await open(page, project(MODULE), { output: 'debug', pixel: [1, 0], watches });
  const endsWith = (...texts) =>
    expect(async () => {
      await button(page, 'Run to end').click({ timeout: 2000 });
      for (const text of texts) await expect(region(page, 'Watches')).toContainText(text, { timeout: 1000 });
    }).toPass();

  await expect(source(page).locator('.line-next')).toContainText('let green');
  await endsWith('twice(green) + GAIN = 3.0', 'pixel.place.xy = (1.5, 0.5)');
  await expect(page.getByText('(0.0, 0.5, 0.75, 1.0) as on the GPU')).toBeVisible();
  await page.getByLabel('Entry point').selectOption('warm');
  await endsWith('cells[index].heat = 2.0');
  await page.getByLabel('Entry point').selectOption('corner');
  await endsWith('chosen.yx * 2 = (-2.0, 6.0)');
  // A local variable, and the output of the same name.
  await expect(region(page, 'Variables').getByRole('row', { name: /^tint/ })).toHaveText([
    /0\.5, 1\.0/,
    /0\.25, 0\.5/,
  ]);
  await page.getByLabel('Vertex', { exact: true }).fill('7');
  await page.keyboard.press('Enter');
  await expect(page.getByText('This is the nearest, at 2, 0.')).toBeVisible();

  await page.getByRole('tab', { name: 'WGSL' }).click();
  await source(page).locator('.cm-line', { hasText: 'let green' }).hover();
  await expect(page.getByLabel('WGSL output').locator('.line-lit').last()).toContainText('green');
});
