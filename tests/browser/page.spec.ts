// Editing, and reading what the compiler made.
import { PNG } from 'pngjs';
import {
  BLUE,
  button,
  choose,
  downloaded,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  shows,
  source,
  startEditing,
  test,
  toy,
  type,
} from './support';

const TWO_FUNCTIONS = `float level(float x) {
    return step(-1.0, x);
}
void mainImage(out vec4 color, vec2 at) {
    color = vec4(0, level(at.x), 0, 1);
}`;

const output = async (page, name) => {
  await page.getByRole('tab', { name, exact: true }).click();
  return page.getByRole('tabpanel', { name, exact: true });
};

test('the page opens on a running example @smoke', async ({ page }) => {
  await page.goto('./');
  await expect(page.getByLabel('Title')).toHaveValue('Aurora');
  await expect.poll(async () => Number(await page.getByLabel('Time').inputValue())).toBeGreaterThan(0);
  await button(page, 'Pause').click();
  const { data } = PNG.sync.read(await preview(page).screenshot());
  expect(new Set(new Uint32Array(data.buffer)).size).toBeGreaterThan(1000);
});

test('typing changes the picture and every output @smoke', async ({ page }) => {
  await open(page, project(toy('vec4(1, 0, 0, 1)')));
  await shows(preview(page), RED);
  await type(page, TWO_FUNCTIONS);
  await shows(preview(page), GREEN);
  await expect(await output(page, 'IR')).toContainText(/%\w+: float = step/);
  await expect(await output(page, 'SPIR-V')).toContainText('OpCapability Shader');
  const wgsl = await output(page, 'WGSL');
  await expect(wgsl).toContainText('step(');
  await expect(wgsl).not.toContainText('fn level');
  await page.getByLabel('Optimization').selectOption('-O0');
  await expect(wgsl).toContainText('fn level');
});

test('an error is marked in place, the picture stays, and one click mends it @smoke', async ({ page }) => {
  await open(page, project(toy('vec4(0, 1, 0, 1)')));
  await shows(preview(page), GREEN);
  await type(page, toy('vec4(0, 0, 1, 1) * 2', '// é 🙂'));
  await expect(page.getByLabel('Problems')).toContainText('Image 2:');
  await expect(page.locator('.cm-lintRange-error')).toContainText(['*']);
  await expect(page.getByText('Stale')).toBeVisible();
  await shows(preview(page), GREEN);
  await button(page, 'Change to 2.0').click();
  await expect(source(page)).toContainText('* 2.0;');
  await shows(preview(page), BLUE);
  await expect(page.getByText('Stale')).toBeHidden();
});

test('choosing a pass shows its diff', async ({ page }) => {
  await open(page, project(TWO_FUNCTIONS));
  await page
    .getByRole('listbox', { name: 'Passes' })
    .getByRole('option', { name: /^inline/ })
    .click();
  await expect(page.locator('.line-removed', { hasText: 'call' })).toContainText(['level']);
  await expect(page.locator('.line-added', { hasText: 'call' })).toHaveCount(0);
});

test('a line of IR lights the source that it was inlined from, and the call', async ({ page }) => {
  await open(page, project(TWO_FUNCTIONS));
  await page.getByLabel('IR output').getByText('step', { exact: true }).hover();
  await expect(source(page).locator('.line-lit')).toContainText(['return step', 'level(at.x)']);
  await source(page).getByText('step').click();
  await expect(page.getByLabel('IR output').locator('.line-lit')).toContainText(['step']);
});

test('the other languages and the .spv can be taken away', async ({ page }) => {
  await open(page, project(TWO_FUNCTIONS));
  for (const [name, text] of [
    ['GLSL', '#version'],
    ['MSL', 'metal::'],
    ['HLSL', 'SV_Target'],
  ]) {
    await choose(page, 'More', name);
    await expect(page.getByLabel(`${name} output`)).toBeVisible();
    expect(String((await downloaded(page, () => button(page, 'Download').click())).bytes)).toContain(text);
  }
  await expect(await output(page, 'SPIR-V')).toContainText('OpCapability');
  const { name, bytes } = await downloaded(page, () => button(page, 'Download').click());
  expect([name, bytes.readUInt32LE(0)]).toEqual(['test.spv', 0x07230203]);
});

test('the language follows the pasted text', async ({ page }) => {
  await open(page, project(toy('vec4(0)')));
  const pastes = [
    [
      'GLSL',
      RED,
      'precision mediump float; uniform vec2 u_resolution; void main() { gl_FragColor = vec4(u_resolution.x / 96.0, 0, 0, 1); }',
    ],
    ['SkSL', GREEN, 'half4 main(float2 at) { return half4(0, 1, 0, 1); }'],
    ['WGSL', BLUE, '@fragment fn main() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }'],
  ];
  for (const [language, color, code] of pastes) {
    await type(page, code);
    await expect(page.getByLabel('Language').locator(':checked')).toHaveText(`Auto: ${language}`);
    await shows(preview(page), color);
  }
});

test('a stage that WebGPU lacks still gives SPIR-V, and the preview says why it is empty', async ({
  page,
}) => {
  await open(
    page,
    project(
      '#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }',
    ),
  );
  await expect(page.getByRole('status')).toContainText(/No picture.*geometry/i);
  await expect(await output(page, 'SPIR-V')).toContainText('OpCapability Geometry');
});

test('with no graphics at all, the page says so and still compiles', async ({ page }) => {
  await page.addInitScript(() => {
    delete Navigator.prototype.gpu;
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await open(page, project(TWO_FUNCTIONS));
  await expect(page.getByRole('status')).toContainText('neither WebGPU nor WebGL2');
  await expect(await output(page, 'WGSL')).toContainText('step(');
});

test('each tab has its own undo history', async ({ page }) => {
  await open(page, project({ Image: [toy('FIRST')], Common: ['#define FIRST vec4(1, 0, 0, 1)'] }));
  await type(page, toy('FIRST.gbra'));
  await page.getByRole('tab', { name: 'Common' }).click();
  await type(page, '#define FIRST vec4(0, 1, 0, 1)');
  await page.getByRole('tab', { name: 'Image' }).click();
  await startEditing(page);
  await source(page).press('ControlOrMeta+z');
  await shows(preview(page), GREEN);
});

test('what is typed before the editor’s tools have loaded can be undone, and a listing is searched', async ({
  page,
}) => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/tools-*.js', (route) => held.then(() => route.continue()));
  await open(page, project(toy('vec4(1, 0, 0, 1)')));
  await type(page, TWO_FUNCTIONS);
  await shows(preview(page), GREEN);
  await button(page, 'Search').click();
  await page.getByRole('textbox', { name: 'Find' }).pressSequentially('step');
  await expect(page.getByLabel('IR output').locator('.cm-searchMatch')).toHaveText(['step']);
  release();
  await startEditing(page);
  await page.keyboard.press('ControlOrMeta+z');
  await shows(preview(page), RED);
});

test('with compiling as you type off, Alt+Enter compiles', async ({ page }) => {
  await open(page, project(toy('vec4(1, 0, 0, 1)')));
  await button(page, 'Settings').click();
  await page.getByLabel('Compile as I type').uncheck();
  await button(page, 'Close').click();
  await type(page, toy('vec4(0, 1, 0, 1)'));
  await expect(button(page, 'Compile (Alt+Enter)')).toBeVisible();
  await shows(preview(page), RED);
  await source(page).press('Alt+Enter');
  await shows(preview(page), GREEN);
});

test('Vim keys', async ({ page }) => {
  await open(page, project(toy('vec4(0, 1, 0, 1)', 'not code')));
  await button(page, 'Settings').click();
  await page.getByLabel('Vim keys').check();
  await button(page, 'Close').click();
  await expect(page.getByText('--NORMAL--')).toBeVisible();
  await source(page).pressSequentially('ggdd');
  await shows(preview(page), GREEN);
});

test('a new line is indented, and a closing brace comes back', async ({ page }) => {
  await open(page, project('void f() {\n    if (true) {'));
  await startEditing(page);
  await source(page).press('ControlOrMeta+End');
  await page.keyboard.type('\nreturn;\n}');
  await expect
    .poll(() => source(page).locator('.cm-line').allTextContents())
    .toEqual(['void f() {', '    if (true) {', '        return;', '    }']);
});

test('dragging a number with Alt changes it', async ({ page }) => {
  await open(page, project(toy('vec4(0, LEVEL, 0, 1)', 'const float LEVEL = 0.10;')));
  await startEditing(page);
  const { x, y } = await source(page).getByText('0.10').boundingBox();
  await page.keyboard.down('Alt');
  await page.mouse.move(x + 8, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 8 + 200, y + 5, { steps: 3 });
  await page.mouse.up();
  await expect(source(page)).toContainText('LEVEL = 0.60;');
  await shows(preview(page), [0, 153, 0]);
});

test('the page keeps to a strict Content-Security-Policy', async ({ page }) => {
  const policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; media-src blob:";
  await page.route('**/{,*.js}', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), 'content-security-policy': policy } });
  });
  await page.addInitScript(() => {
    window.refused = [];
    addEventListener('securitypolicyviolation', (event) => window.refused.push(event.violatedDirective));
  });
  await open(page, project(TWO_FUNCTIONS));
  await expect(await output(page, 'WGSL')).toContainText('step(');
  await expect(page.locator('.cm-scroller').first()).toHaveCSS('display', 'flex');
  expect(await page.evaluate(() => window.refused)).toEqual([]);
  await shows(preview(page), GREEN);
});

test('completion, signature help, hover and go to definition', async ({ page }) => {
  const common = '// 🙂\n// Doubles it.\nvec2 doubled(vec2 point, float unused) { return 2.0 * point; }';
  await open(
    page,
    project({ Image: ['void mainImage(out vec4 color, vec2 at) { // é🙂\n\n}'], Common: [common] }),
  );
  await startEditing(page);
  await source(page).locator('.cm-line').nth(1).click();
  await page.keyboard.type('color.xy = doub');
  await page.getByRole('option', { name: 'doubled' }).click();
  await page.keyboard.type('(sin(at),');
  await expect(page.locator('.meaning b')).toHaveText('float unused');
  await page.keyboard.type(' 0.0);');
  await expect(page.locator('.meaning')).toBeHidden();
  await source(page).getByText('sin', { exact: true }).hover();
  await expect(page.locator('.meaning')).toContainText(/vec2 sin\(vec2\).*sine/i);
  await source(page)
    .getByText('doubled')
    .click({ modifiers: ['ControlOrMeta'] });
  await expect(page.getByRole('tab', { name: 'Common', selected: true })).toBeVisible();
  await expect(source(page).locator('.cm-activeLine')).toContainText('vec2 doubled');
});
