// HLSL in the page: told from its text, with a vertex and a pixel shader in one tab.
import { expect, GREEN, open, preview, project, shows, source, test } from './support';

const BOTH = `struct Corner { float4 at : SV_Position; float red : RED; float green : GREEN; };
Corner place(float3 position : POSITION) {
    Corner corner = { 8 * position.xy, 0.5, 1, 0, 1 };
    return corner;
}
float4 paint(float green : Green, float red : Red) : SV_Target { return float4(red, green, 0, 1); }`;

test('the two shaders of one HLSL tab draw together, linked by their semantics', async ({ page }) => {
  await open(page, project(BOTH));
  await shows(preview(page), GREEN);
  await expect(source(page)).toContainText('SV_Target');
});
