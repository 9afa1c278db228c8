// The pass explorer and the links between the panes.
import {
  button,
  choose,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  shows,
  source,
  startEditing,
  storedIn,
  test,
  type,
} from './support';

const NESTED = `float inner(float x) {
  return exp2(x);
}
float outer(float x) {
  float unused = tan(x);
  float lifted = inner(x) + 1.0;
  return lifted * lifted;
}
void mainImage(out vec4 color, vec2 at) {
  float a = outer(at.x);
  color = vec4(0.0, min(a, 1.0), 0.0, 1.0);
}
`;

const listing = (page, name = 'IR') => page.getByLabel(`${name} output`);
const sourceLine = (page, text) => source(page).locator('.cm-line', { hasText: text });

test('pointing follows a line through two levels of inlining, both ways', async ({ page }) => {
  await open(page, project(NESTED));
  await listing(page).getByText('exp2', { exact: true }).hover();
  await expect(source(page).locator('.line-lit')).toHaveText([/return exp2/, /= inner\(x\)/, /= outer\(at/]);
  await expect(page.getByRole('list', { name: 'Chain of calls' })).toHaveText(/line 2.*line 6.*line 10/);
  await expect(page.getByRole('tooltip')).toContainText(/2|two/i);

  await sourceLine(page, '= inner(x)').hover();
  await expect(listing(page).locator('.line-lit')).toHaveText([/= exp2/, /= add/]);
  await expect(sourceLine(page, 'return exp2')).toHaveClass(/tint-2/);
  await expect(listing(page).locator('.tint-2')).toHaveText([/= exp2/]);
  await expect(page.locator('.cost-gutter span')).toContainText(['1', '∅', '2', '1']);

  await page.getByRole('tab', { name: 'SPIR-V' }).click();
  await sourceLine(page, 'return exp2').hover();
  await expect(listing(page, 'SPIR-V').locator('.line-lit')).toHaveText([/OpExtInst .* Exp2/]);
  await page.getByRole('tab', { name: 'WGSL' }).click();
  await sourceLine(page, '= inner(x)').hover();
  await expect(listing(page, 'WGSL').locator('.line-lit')).toHaveText([/let lifted = \(exp2/]);
  await listing(page, 'WGSL').getByText('exp2', { exact: true }).hover();
  await expect(source(page).locator('.line-lit')).toContainText([/return exp2/, /= inner\(x\)/]);
});

test('the WGSL and its links need no second download', async ({ page }) => {
  await page.context().route('**/shaderscope_wasm_full_bg*.wasm', (route) => route.abort());
  await open(page, project(NESTED));
  await page.getByRole('tab', { name: 'WGSL' }).click();
  await sourceLine(page, '= inner(x)').hover();
  await expect(listing(page, 'WGSL').locator('.line-lit')).toHaveText([/let lifted = \(exp2/]);
});

test('a diff goes side by side and narrows to a function, and the other views follow the source', async ({
  page,
}) => {
  await open(page, project(NESTED), { step: 'inline', layout: 'sides', function: 'main' });
  await expect(listing(page).first()).toContainText('call mainImage');
  await expect(listing(page).last()).toContainText('block');
  await expect(listing(page).last()).not.toContainText('call');
  await expect(listing(page).first()).not.toContainText('fn inner');
  await button(page, 'Final').click();

  await choose(page, 'More', 'Tokens');
  await expect(listing(page, 'Tokens')).toContainText('return exp2 ( x ) ;');
  await choose(page, 'More', 'Syntax tree');
  await expect(listing(page, 'Syntax tree')).toContainText('Function inner');
  await choose(page, 'More', 'Call graph');
  await expect(page.locator('.graph .node')).toHaveText(['inner', 'outer', 'mainImage', 'main']);
  await expect(page.locator('.graph .edge')).toHaveCount(3);
});

test('the pipeline can be changed, down to one call, and the command line says how', async ({ page }) => {
  await open(page, project(NESTED));
  await button(page, 'Edit the pipeline').click();
  await page.getByRole('checkbox', { name: 'inline', exact: true }).uncheck();
  await button(page, 'Done').click();
  await expect(listing(page)).toContainText('call inner');

  await sourceLine(page, '= inner(x)').click();
  await button(page, 'Inline this call').click();
  await expect(listing(page).locator('.line-removed')).toHaveText([/call inner/]);
  await shows(preview(page), GREEN);
  // The choice stays with its call, even where another call comes to its old place.
  await startEditing(page);
  await sourceLine(page, 'float unused').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n  float before = inner(x * 3.0);');
  await expect(listing(page)).toContainText('inlined from inner(), line 7');
  await expect(listing(page).locator('.line-removed')).toHaveText([/call inner/]);
  await choose(page, 'Tools', 'Command line');
  await expect(page.getByRole('textbox', { name: 'Command line' })).toHaveValue(
    /--passes \S*,inline@7:18,localize/,
  );
  const report = page.getByRole('textbox', { name: 'Bug report' });
  await expect(report).toHaveValue(/GPU: \w.*WebGPU/);
  expect(storedIn(await report.inputValue()).project.passes[0].pipeline).toContainEqual({
    name: 'inline',
    off: true,
  });
});

test('a change from --fast-math is traced to its pass, and shows in a comparison', async ({ page }) => {
  // The GPU takes a power through a logarithm, which loses the sign. Fast-math takes a first power for its base.
  const code = `void mainImage(out vec4 color, vec2 at) {
    color = pow(-at.x, 1.0) == -at.x ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
  }`;
  await open(page, project(code, { fastMath: true }));
  await choose(page, 'Tools', 'Which pass changed the picture?');
  await expect(page.getByRole('dialog')).toContainText('The pass fast-math changed the picture');
  await button(page, 'Show what it did').click();
  await expect(page.getByRole('option', { name: /^fast-math/, selected: true })).toBeVisible();

  await page.setViewportSize({ width: 844, height: 340 });
  await button(page, 'Inspect').click();
  await choose(page, 'Tools', 'Compare two pipelines');
  await expect(page.getByRole('dialog')).toContainText('5,184 pixels of 5,184 differ, by up to 255/255');
  await expect(page.getByLabel('First pipeline')).toBeInViewport();
  await shows(page.getByRole('img', { name: 'First picture' }), RED);
  await shows(page.getByRole('img', { name: 'Second picture' }), GREEN);
  await page.getByLabel('Second pipeline').fill('-O2');
  await page.getByLabel('Second pipeline').press('Enter');
  await expect(page.getByRole('dialog')).toContainText('No pixel differs');
});

test('a dump opens as the source, draws the same, and is validated', async ({ page }) => {
  await open(page, project(NESTED), { step: 'promote' });
  await choose(page, 'Tools', 'Edit this IR');
  await expect(source(page)).toContainText('entry Fragment');
  await shows(preview(page), GREEN);
  await type(page, 'fn f(%x: float) -> float {\n%y: float = not %x\nreturn %y\n}');
  await expect(page.locator('.problems')).toContainText(/not.*\b2\b/);
});
