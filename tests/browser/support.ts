// What the browser tests share: making projects and links, and reading pixels.
import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { test as base, expect } from '@playwright/test';
import { PNG } from 'pngjs';
import type { Media } from '../../web/project/model';
import { type Firefox, launchFirefox, type Tab } from './firefox';
import { forbidFallback } from './mocks';

export { expect };

export interface ProjectOptions {
  /** Which browser `tab` is in. `page` is always in Chromium. */
  isFirefox: boolean;
  api: 'WebGPU' | 'WebGL2';
}

interface Fixtures {
  tab: Tab;
  /** Off by default, because WebGL2 would make good, and so hide, any WGSL that the browser refuses. */
  mayFallBack: boolean;
}

/** Any uncaught error, or complaint from the GPU, fails the test. */
export const test = base.extend<Fixtures, ProjectOptions & { firefox?: Firefox }>({
  isFirefox: [false, { option: true, scope: 'worker' }],
  api: ['WebGPU', { option: true, scope: 'worker' }],
  mayFallBack: [false, { option: true }],

  firefox: [
    async ({ isFirefox, api }, use) => {
      const firefox = isFirefox ? await launchFirefox(api === 'WebGPU') : undefined;
      await use(firefox);
      await firefox?.close();
    },
    { scope: 'worker' },
  ],

  tab: async ({ page, firefox, baseURL }, use) => {
    if (firefox) expect(await firefox.withTab(baseURL, use)).toEqual([]);
    else await use(page);
  },

  page: async ({ page, api, mayFallBack }, use) => {
    if (api === 'WebGPU' && !mayFallBack) await page.addInitScript(forbidFallback);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on(
      'console',
      (message) =>
        /While (calling|encoding|validating)|GL_INVALID|WebGL: INVALID/.test(message.text()) &&
        errors.push(message.text()),
    );
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

/** A Shadertoy pass whose colour is the expression, with `at` for the pixel and `uv` from 0 to 1. */
export const toy = (color, before = '') =>
  `${before}\nvoid mainImage(out vec4 color, vec2 at) { vec2 uv = at / iResolution.xy; color = ${color}; }\n`;

export const verdict = (condition: string): string => `(${condition}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1)`;

export const channel = (input, settings = {}) => ({
  input,
  filter: 'linear',
  wrap: 'clamp',
  flip: true,
  ...settings,
});
export const reads = (pass, settings = {}) => channel({ kind: 'pass', pass }, settings);

/** From the Image's code, or from `{ name: [code, ...channels] }`. */
export function project(passes, fields = {}) {
  const entries = Object.entries(typeof passes === 'string' ? { Image: [passes] } : passes);
  const all = entries.map(([name, [code, ...channels]]) => ({ name, code, channels }));
  return { title: 'Test', opt: 2, passes: all, uniforms: {}, media: [], ...fields };
}

/** Paused and tiny, which spares the software GPU. */
export const STILL = {
  time: 0,
  frame: 0,
  mouse: [0, 0, 0, 0],
  pointer: [0, 0],
  orbit: { yaw: 0, pitch: 0, distance: 3.6 },
  width: 96,
  height: 54,
};

export function linkTo(project, view = {}, version = 2) {
  const stored = {
    shaderscope: version,
    compiler: '0.1.0',
    project,
    view: { tab: 'Image', output: 'ir', still: STILL, ...view },
  };
  return `#v${version}.${deflateSync(JSON.stringify(stored)).toString('base64url')}`;
}

export const storedIn = (url) => JSON.parse(inflateSync(Buffer.from(url.split(/#v\d+\./)[1], 'base64url')));

export const open = (page, project, view) => page.goto(`./${linkTo(project, view)}`);
export const source = (page) => page.getByRole('textbox', { name: 'Source', exact: true });
export const preview = (page) => page.getByLabel('Preview', { exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** The editor's keys and hints load at the first sign of a user, and a test is quicker than any. */
export async function startEditing(page) {
  await source(page).focus();
  await expect(source(page)).toHaveAttribute('aria-autocomplete');
}

export async function type(page, code) {
  await source(page).click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(code);
}

export async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** The file that an action downloads. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download', { timeout: 90_000 }), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function pick(page, action, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()]);
  await chooser.setFiles(
    files.map(([name, content, mimeType = '']) => ({ name, mimeType, buffer: Buffer.from(content) })),
  );
}

/** The colour at a place given as fractions from the top left. */
export function colorAt({ data, width, height }, x = 0.5, y = 0.5) {
  const at = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  return [...data.slice(at, at + 3)];
}

export const near = (color, within = 2) =>
  color.map((part) => expect.closeTo(part, -Math.log10(2 * within + 1)));

/** Waits until the screen shows the colour. */
export function shows(locator, color, { x = 0.5, y = 0.5, within = 2 } = {}) {
  const read = async () => colorAt(PNG.sync.read(await locator.screenshot()), x, y);
  // Unlike `poll`, this also tries again where the canvas was replaced under the screenshot.
  return expect(async () => expect(await read()).toEqual(near(color, within))).toPass({ timeout: 30_000 });
}

export interface Pixels {
  data: number[];
  width: number;
  height: number;
}

/** Draws a project through the embed, on a page that has loaded it. */
export function snapshot(page: Tab, project, options = {}, version = 2): Promise<Pixels> {
  return page.evaluate(
    async ([src, options]) => {
      await customElements.whenDefined('shader-scope');
      const element = document.createElement('shader-scope');
      element.setAttribute('src', src);
      const { data, width, height } = await element.snapshot(options);
      return { data: [...data], width, height };
    },
    [linkTo(project, {}, version), { width: 16, height: 16, ...options }],
  );
}

/** Red above blue. */
export const TWO_ROWS_PNG = PNG.sync.write({
  width: 1,
  height: 2,
  data: Buffer.from([...RED, 255, ...BLUE, 255]),
});

/** One second at four frames a second. Its upper half is red and then blue, and its lower half green. */
export const VIDEO: Media = {
  id: 'video',
  name: 'halves.webm',
  type: 'video/webm',
  base64: readFileSync(new URL('pages/halves.webm', import.meta.url), 'base64'),
};
