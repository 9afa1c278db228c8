// The pixel debugger. The preview is 96 by 54, so pixel (10, 20) has the position (10.5, 20.5).
import {
  button,
  channel,
  expect,
  linkTo,
  open,
  preview,
  project,
  reads,
  shows,
  source,
  startEditing,
  test,
} from './support';

const SUMS = `float scaled(float x, int n) {
  float product = x * float(n);
  return product / 64.0;
}
void mainImage(out vec4 color, vec2 at) {
  float sum = 0.0;
  for (int i = 1; i <= 3; i++) {
    sum += scaled(at.x, i);
  }
  float root = sqrt(at.y - 4.5);
  color = vec4(sum, root / 8.0, 0.25, 1.0);
}
`;

const toy = (color) =>
  `void mainImage(out vec4 color, vec2 at) {\n vec2 uv = at / iResolution.xy;\n color = ${color};\n}`;
const region = (page, name) => page.getByRole('region', { name, exact: true });
const variable = (page, name) =>
  region(page, 'Variables')
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell');
const next = (page) => source(page).locator('.line-next');
const debug = (page, code, view = {}) =>
  open(page, project(code), { output: 'debug', pixel: [10, 20], ...view });

test('a clicked pixel has the values worked out on paper, and the colour of the preview @smoke', async ({
  page,
}) => {
  await open(page, project(SUMS));
  await page.getByRole('tab', { name: 'Debug' }).click();
  await shows(preview(page), [255, 151, 64], { within: 8 });
  await preview(page).click({ position: { x: 10.5, y: 53.5 - 20 } });
  await button(page, 'Run to end').click();
  await expect(next(page)).toHaveText('}');
  await expect(variable(page, 'at')).toHaveText('(10.5, 20.5)');
  // 10.5 × (1 + 2 + 3) / 64, and the root of 16.
  await expect(variable(page, 'color')).toHaveText('(0.984375, 0.5, 0.25, 1.0)');
  await expect(variable(page, 'i')).toHaveCount(0);
  await expect(page.getByText('as on the GPU')).toBeVisible();
  await expect(source(page).locator('[data-values="root = 4.0"]')).toContainText('float root');
  await button(page, 'sum').click();
  await expect(region(page, 'Variables')).toContainText('sum was set 4 times, from 0.0 to 0.9844');

  await source(page).getByText('product', { exact: false }).last().click();
  await page.keyboard.press('F9');
  await page.getByLabel('Condition on line 3').fill('n == 2');
  await button(page, 'Back to a breakpoint').click();
  await expect(variable(page, 'product')).toHaveText('21.0');
  await expect(region(page, 'Call stack').getByRole('button')).toHaveText([
    'scaled line 3',
    'mainImage line 8',
  ]);
  await page.getByLabel('Add a watch').fill('vec2(scaled(64.0, n), n > 1 ? 27 << 1 : 0)');
  await page.getByLabel('Add a watch').press('Enter');
  await expect(region(page, 'Watches')).toContainText('(2.0, 54.0)');
  await button(page, 'Remove the breakpoint on line 3').click();
  for (const [command, line] of [
    ['Step back', 'float product'],
    ['Step out', 'for (int i'],
    ['Step over', 'sum +='],
    ['Step in', 'float product'],
  ]) {
    await button(page, command).click();
    await expect(next(page)).toContainText(line);
  }
  await expect(variable(page, 'n')).toHaveText('3');

  await page.getByLabel('Step through').selectOption('IR after inline');
  await button(page, 'Run to end').click();
  await expect(page.getByLabel('IR output').locator('.line-next')).toContainText('return');
  await expect(variable(page, '%root')).toHaveText('4.0');
  await page.getByLabel('Add a watch').fill('%root * 2.0');
  await page.getByLabel('Add a watch').press('Enter');
  await expect(region(page, 'Watches')).toContainText('%root * 2.0 = 8.0');
});

test('steps stop at breakpoints, keys work from the picture, and a watch reads what the shader does not', async ({
  page,
}) => {
  const code = `#define LIMIT 3
float scaled(float x, int n) {
  return x * float(n) / 64.0;
}
void mainImage(out vec4 color, vec2 at) {
  for (int i = 1; i <= LIMIT; i++) {
    float part = scaled(at.x, i);
    color.r += part;
  }
}`;
  const passes = { Image: [code, reads('Buffer A')], 'Buffer A': [toy('vec4(at, -3.0, 64.0)')] };
  await debug(page, passes, {
    pixel: undefined,
    breakpoints: [1, 2].map((line) => ({ tab: 'Image', line })),
    watches: ['texelFetch(iChannel0, ivec2(LIMIT, iResolution.y - 1.0), 0)', 'part'],
  });
  await button(page, 'Record this one').waitFor();
  await preview(page).click();
  await expect(region(page, 'Watches')).toContainText('(3.5, 53.5, -3.0, 64.0)');
  await expect(region(page, 'Breakpoints')).toContainText(/Never stops.*Stops on line 3/);
  const press = async (key, line) => {
    await page.keyboard.press(key);
    await expect(next(page)).toContainText(line);
  };
  await press('F10', 'float part');
  await press('F10', 'return x');
  await press('F10', 'color.r += part');
  await expect(region(page, 'Watches')).toContainText(/part = \d/);
  await press('F10', 'for (int i');
  await press('F10', 'float part');
  await expect(variable(page, 'i')).toHaveText('2');
  await expect(variable(page, 'part')).toHaveCount(0);
  await expect(region(page, 'Watches')).toContainText('part = there is no variable named part');
  await expect(source(page).locator('[data-values^="part"]')).toHaveCount(0);

  await page.getByLabel('Condition on Image line 2').fill('n == LIMIT');
  await press('F8', 'return x');
  await expect(variable(page, 'n')).toHaveText('3');
  await page.getByLabel('Condition on Image line 2').fill('n = 1');
  await page.keyboard.press('Shift+F8');
  await expect(page.getByRole('alert')).toContainText('to compare, write ==');
  await expect(variable(page, 'n')).toHaveText('2');
});

test('a NaN is traced to its line, and an expression and the work are drawn over the frame', async ({
  page,
}) => {
  await debug(page, SUMS.replace('sum = 0.0', 'sum = min(0.0, log(-at.x))'), { pixel: [10, 0] });
  await button(page, 'Where did this NaN come from?').click();
  await expect(next(page)).toContainText('float root = sqrt');
  await expect(page.getByText('On line 10, sqrt -4.0 gives nan.')).toBeVisible();
  await button(page, '→ line 11').click();
  await expect(next(page)).toContainText('color = vec4');
  await expect(page.getByText('On line 11, div nan, 8.0 gives nan.')).toBeVisible();

  await startEditing(page);
  await source(page).getByText('scaled').first().click();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('End');
  await page.keyboard.press('ArrowLeft');
  for (const _ of 'x * float(n)') await page.keyboard.press('Shift+ArrowLeft');
  await button(page, 'Draw selection').click();
  // In the last turn, 3 × 0.5 at the left and 3 × 95.5 at the right.
  await expect(region(page, 'Legend')).toHaveText(/x \* float\(n\)\s*1\.5\s*286\.5/);
  await shows(page.getByRole('img', { name: 'Values over the frame' }), [255, 255, 242], {
    x: 0.995,
    within: 12,
  });

  const [instructions] = /\d+/.exec(await page.locator('.outcome-of-run .place').innerText());
  await button(page, 'Heat map').click();
  await expect(region(page, 'Legend').locator('code')).toHaveText([instructions, instructions]);
});

test('buffers, sound, textures, varyings, SkSL, vertices and compute get their real inputs', async ({
  page,
}) => {
  const ends = async (code, view, name, value) => {
    await debug(page, code, view);
    await expect(async () => {
      await button(page, 'Run to end').click({ timeout: 2000 });
      await expect(variable(page, name)).toHaveText(value, { timeout: 500 });
    }).toPass();
  };
  const onGpu = () => expect(page.getByText('as on the GPU')).toBeVisible();
  const buffered = {
    Image: [toy('texelFetch(iChannel0, ivec2(at), 0) / 128.0'), reads('Buffer A')],
    'Buffer A': [toy('vec4(at, -3.0, 64.0)')],
  };
  await ends(buffered, {}, 'color', '(0.08203125, 0.16015625, -0.0234375, 0.5)');
  await onGpu();
  await ends(buffered, { tab: 'Buffer A' }, 'color', '(10.5, 20.5, -3.0, 64.0)');
  await onGpu();

  const sound = ['vec2 mainSound(int at, float time) {\n return vec2(time / 8.0, 0.5);\n}'];
  await ends(
    { Image: buffered['Buffer A'], Sound: sound },
    { tab: 'Sound', pixel: [88200, 0] },
    'time',
    '2.0',
  );
  await expect(page.getByText('left 0.25, right 0.5 as on the GPU')).toBeVisible();

  const textures = ['sky', 'volume-rgba', 'stone'].map((texture) => channel({ kind: 'texture', texture }));
  const mixed =
    'vec4(texture(iChannel0, vec3(uv, 0.7)).b, texture(iChannel1, uv.xyx).g, texture(iChannel2, uv).r, 1)';
  await ends({ Image: [toy(mixed), ...textures] }, { pixel: [11, 20] }, 'at', '(11.5, 20.5)');
  await onGpu();

  await ends(
    'half4 main(float2 p) {\n float low = p.y / 82.0;\n return half4(low, 0, 0, 1);\n}',
    {},
    'low',
    '0.25',
  );
  await onGpu();

  const stages = {
    Image: [
      '#version 300 es\nprecision highp float;\nin vec3 n;\nout vec4 c;\nvoid main() {\n float one = round(length(n));\n c = vec4(n, one);\n}',
    ],
    Vertex: [
      '#version 300 es\nin vec3 position;\nuniform mat4 mvp;\nout vec3 n;\nvoid main() {\n float y = position.y;\n n = position;\n gl_Position = mvp * vec4(n, 1);\n}',
    ],
  };
  await ends(stages, { pixel: [50, 31] }, 'one', '1.0');
  await onGpu();
  // The sphere's first vertex is its south pole.
  await ends(stages, { tab: 'Vertex', pixel: [0, 0] }, 'y', '-1.0');

  const compute = `#version 450\nlayout(local_size_x = 8, local_size_y = 8) in;\nlayout(binding = 0, rgba8) writeonly uniform image2D picture;
    void main() {\n uvec2 group = gl_WorkGroupID.xy;\n imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(group, 0, 1));\n}`;
  await ends(compute, {}, 'group', '(1, 2)');
});

test('an embed keeps its pixel, and a run too long to keep says so', async ({ page }) => {
  const long = `void mainImage(out vec4 color, vec2 at) {
    for (int i = 0; i < 5000; i++) { float[1024] many; }
    color = vec4(0, 1, 0, 1);
  }`;
  await page.goto('/pages/embed.html');
  await page.evaluate(
    (src) => {
      document.body.innerHTML = `<shader-scope src="${src}" panes="preview debug" pixel="10,20" style="height: 600px"></shader-scope>`;
    },
    linkTo(project(long)),
  );
  await expect(page.getByText('This run is too long to keep.')).toBeVisible();
  await expect(variable(page, 'at')).toHaveText('(10.5, 20.5)');
});
