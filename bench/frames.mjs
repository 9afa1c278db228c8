// One frame of our WGSL on WebGPU against the same shader on WebGL2, for the heaviest shaders.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { WEBGPU_FLAGS } from '../scripts/chromium.mjs';
import { root } from '../scripts/shell.mjs';
import { launchChromium, openSite } from './browser.mjs';
import { prepareTimers } from './frame-timers.mjs';
import { COMPILER, Comparison, execute, scratch } from './support.mjs';
import { forWebGl } from './wrappers.mjs';

const HEAVIEST = 30;

const SOFTWARE = { args: WEBGPU_FLAGS, size: { width: 128, height: 72 } };
/** The machine's GPU, with frames large enough to outweigh the wait for each. */
const HARDWARE = {
  args: [
    '--enable-unsafe-webgpu',
    '--enable-gpu',
    '--ignore-gpu-blocklist',
    ...(process.platform === 'linux'
      ? ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface']
      : []),
  ],
  size: { width: 1280, height: 720 },
};

/**
 * @param {string} file
 * @param {string} emit
 */
function compiled(file, emit) {
  execute(COMPILER, 'compile', file, '--emit', emit, '-o', scratch('out'));
  return readFileSync(scratch('out'), 'utf8');
}

/** @param {import('./support.mjs').Shader[]} shaders */
export async function frames(shaders) {
  const site = await openSite({ '/': path.join(root, 'tests/browser/pages') });
  const { args, size } = process.env.REAL_GPU ? HARDWARE : SOFTWARE;
  const browser = await launchChromium(args);
  try {
    const page = await browser.newPage();
    await page.goto(`${site}/blank.html`);
    const timers = await page.evaluateHandle(prepareTimers, size);
    console.log(await timers.evaluate(({ hardware }) => hardware));
    /** @param {string} source */
    const onWebGl = (source) => timers.evaluate(({ webGl }, text) => webGl(text), forWebGl(source));

    const weighed = [];
    for (const shader of shaders) weighed.push({ ...shader, weight: (await onWebGl(shader.source)) ?? 0 });
    const comparison = new Comparison();
    for (const { file, source } of weighed.sort((a, b) => b.weight - a.weight).slice(0, HEAVIEST)) {
      const shader = { wgsl: compiled(file, 'wgsl'), reflection: JSON.parse(compiled(file, 'reflection')) };
      const ours = await timers.evaluate(({ webGpu }, shader) => webGpu(shader), shader);
      // Timed again, since it was chosen for a slow timing.
      comparison.add('-O2 on WebGPU against WebGL2', ours, await onWebGl(source));
    }
    comparison.print();
  } finally {
    await browser.close();
  }
}
