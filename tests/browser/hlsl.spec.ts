// HLSL in the page: told from its text, with several entry points in one tab.
import {
  BLUE,
  button,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  shows,
  source,
  storedIn,
  test,
} from './support';

const EFFECT = `struct Corner { float4 at : SV_Position; float red : RED; float green : GREEN; };
Corner place(float3 position : POSITION) {
    Corner corner = { 8 * position.xy, 0.5, 1, 0, 1 };
    return corner;
}
Corner placeRed(float3 position : POSITION) {
    Corner corner = { 8 * position.xy, 0.5, 1, 1, 0 };
    return corner;
}
float4 paint(float green : Green, float red : Red) : SV_Target { return float4(red, green, 0, 1); }
float4 paintBlue() : SV_Target { return float4(0, 0, 1, 1); }`;

test('the shaders of one HLSL tab draw together, and a link keeps which were chosen', async ({ page }) => {
  await open(page, project(EFFECT));
  await shows(preview(page), GREEN);
  await expect(source(page)).toContainText('SV_Target');
  const entry = page.getByRole('combobox', { name: 'Entry point' });
  await entry.selectOption('paintBlue (pixel)');
  await shows(preview(page), BLUE);
  await entry.selectOption('paint (pixel)');
  await page.getByRole('combobox', { name: 'Vertex shader' }).selectOption('placeRed');
  await shows(preview(page), RED);

  await button(page, 'Share').click();
  await expect(page).toHaveURL(/#v2\./);
  await expect
    .poll(() => storedIn(page.url()).project.passes[0])
    .toMatchObject({ entry: 'paint', vertexEntry: 'placeRed' });
});

test('a setting reads HLSL as that of 2018', async ({ page }) => {
  await open(page, project('float4 main() : SV_Target { return bool4(0, 1, 0, 1) ? 1 : 0; }'));
  await expect(page.getByText('cannot be a vector in HLSL 2021').first()).toBeVisible();
  await button(page, 'Settings').click();
  await page.getByRole('checkbox', { name: /HLSL 2018/ }).check();
  await page.keyboard.press('Escape');
  await shows(preview(page), GREEN);
});
