// The full compiler is a second download, which the first typo asks for. The network may be slow, or fail.
import { button, expect, open, preview, project, shows, source, startEditing, test, toy } from './support';

const FULL_MODULE = '**/shaderscope_wasm_full_bg*.wasm';
const message = (page) => page.locator('.stage-message');

/** Leaves the cursor after the number. */
async function openRed(page) {
  await open(page, project(toy('vec4(RED, 0, 0, 1)', '#define RED 0.2')));
  await shows(preview(page), [51, 0, 0]);
  await startEditing(page);
  for (const key of ['ControlOrMeta+Home', 'End']) await source(page).press(key);
}

test('a slow download is announced, and holds up no edit that can do without it', async ({ page }) => {
  let finishDownload = () => {};
  const download = new Promise<void>((resolve) => {
    finishDownload = resolve;
  });
  await page.context().route(FULL_MODULE, (route) => download.then(() => route.continue()));
  await openRed(page);
  await page.keyboard.type('*');
  await expect(message(page)).toContainText('Downloading the rest of the compiler');
  await expect(page.getByText('Stale')).toHaveAttribute('title', /download/);
  await expect(page.getByText('compiled in')).toBeHidden();

  // The number is changed while the source has an error, so its own compile waits too.
  for (const key of ['ArrowLeft', 'Backspace', '4', 'End']) await page.keyboard.press(key);
  await page.keyboard.type('2.');
  await shows(preview(page), [204, 0, 0]);
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('1.');
  await shows(preview(page), [102, 0, 0]);
  await expect(page.getByText('compiled in')).toBeVisible();

  await page.getByRole('tab', { name: 'SPIR-V' }).click();
  await expect(page.getByText('Loading…', { exact: true })).toBeVisible();
  await source(page).press('*');
  await expect(message(page)).toBeVisible();
  finishDownload();
  await expect(page.getByLabel('Problems')).toContainText('1 error');
  await expect(page.getByLabel('SPIR-V output')).toContainText('OpCapability');
  await expect(message(page)).toBeHidden();
});

test('a failed download says what is missing, can be tried again, and is no hang', async ({ page }) => {
  await page.context().route(FULL_MODULE, (route) => route.abort());
  await openRed(page);
  await page.keyboard.type('*');
  await expect(message(page)).toContainText(/explains errors.*could not be loaded/);
  await expect(page.getByText('Failed', { exact: true })).toBeVisible();
  await expect(page.getByText('Saved in this browser')).toBeVisible();

  await page.reload();
  await expect(message(page)).toContainText('could not be loaded');
  await page.context().unroute(FULL_MODULE);
  await button(page, 'Compile (Alt+Enter)').click();
  await expect(page.getByLabel('Problems')).toContainText('1 error');
});
