// Measures the built page in Chromium while someone works on a Shadertoy shader: the longest task on the main
// thread, what each edit makes the compiler and the GPU do, and whether memory or GPU resources pile up.
//
//   node bench/page.mjs SHADER [--only typing,explorer,debugger,work,memory,switches] [--edits 1000]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../scripts/shell.mjs';
import { launchChromium, openSite } from './browser.mjs';
import { spy } from './page-spy.mjs';
import { fragmentOf } from './support.mjs';

/** @typedef {import('../web/project/model').Pass} Pass */
/** @typedef {Partial<import('../web/project/model').View>} View */
/** @typedef {() => Promise<void>} Work */

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, edits: { type: 'string', default: '1000' } },
});
const shader = readFileSync(positionals[0] ?? path.join(root, 'web/examples/clay.glsl'), 'utf8');

/** Digits typed at its end change the picture, whatever the shader. */
const EDITABLE = `#define mainImage original\n${shader}\n#undef mainImage
void mainImage(out vec4 color, vec2 at) { original(color, at); color.r += 0.1
;}`;
const KEY_INTERVAL_MS = 120;

/**
 * Paused and small, so that a software GPU leaves the page some of the processor.
 * @param {Pass[]} passes
 * @param {View} view
 */
function linkTo(passes, view = {}) {
  const still = { time: 0, frame: 0, mouse: [0, 0, 0, 0], pointer: [0, 0], width: 32, height: 18 };
  const stored = {
    shaderscope: 1,
    project: { title: 'Bench', opt: 2, uniforms: {}, media: [], passes },
    view: {
      tab: 'Image',
      output: 'ir',
      still: { ...still, orbit: { yaw: 0, pitch: 0, distance: 3 } },
      ...view,
    },
  };
  return fragmentOf(stored);
}

/** @type {(name: Pass['name'], code: string, ...inputs: import('../web/project/model').Input[]) => Pass} */
const pass = (name, code, ...inputs) => ({
  name,
  code,
  channels: inputs.map((input) => ({ input, filter: 'mipmap', wrap: 'clamp', flip: true })),
});

const site = await openSite({ '/': path.join(root, 'dist') });
const browser = await launchChromium();
/** @type {import('@playwright/test').Page} */
let page;

const spied = () => page.evaluate(() => window.spied());
/** @param {string} name */
const button = (name) => page.getByRole('button', { name, exact: true });
/** @type {(what: string, figure: string | number) => void} */
const report = (what, figure) => console.log(`${what.padEnd(58)}${figure}`);

/** Until neither the compiler nor the GPU has had anything to do for a while. */
async function settled() {
  for (let calm = 0; calm < 4; ) {
    await page.waitForTimeout(80);
    const { unanswered, unfinished } = await spied();
    const isTuning = await page.locator('.badge[title*="when you pause"]').count();
    calm = unanswered + unfinished + isTuning === 0 ? calm + 1 : 0;
  }
}

/**
 * @param {Pass[]} passes
 * @param {View} [view]
 */
async function open(passes, view) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(spy);
  await page.goto(`${site}/${linkTo(passes, view)}`);
  await page.waitForFunction(() => window.spied().frames > 0);
  await page.locator('.source-pane .cm-content').focus();
  await page.locator('[aria-autocomplete]').waitFor();
  for (const key of ['ControlOrMeta+End', 'ArrowUp', 'End']) await page.keyboard.press(key);
  await settled();
}

/**
 * Other work on the machine stretches a task's time on the clock, but hardly its thread's own.
 * @param {string} what
 * @param {Work} work
 */
async function longestTask(what, work) {
  await browser.startTracing(page, { categories: ['toplevel', '__metadata'] });
  await work();
  await settled();
  /** @type {{ traceEvents: { name: string, pid: number, tid: number, dur?: number, tdur?: number, args?: { name?: string } }[] }} */
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const mains = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) =>
      name.endsWith('RunTask') && mains.some((main) => main.pid === pid && main.tid === tid),
  );
  /** @param {'dur' | 'tdur'} key */
  const longest = (key) =>
    (tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000).toFixed(0);
  report(`Longest task, ${what}`, `${longest('tdur')} ms of the thread, ${longest('dur')} ms on the clock`);
}

/**
 * @param {string} what
 * @param {Work} work
 */
async function secondsFor(what, work) {
  const start = performance.now();
  await work();
  report(what, `${((performance.now() - start) / 1000).toFixed(1)} s`);
}

/**
 * The bytes of the heap that hold V8's own machine code, which grows as more of the page's functions get hot.
 * @param {import('@playwright/test').CDPSession} session
 */
async function compiledCode(session) {
  let text = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => {
    text += chunk;
  });
  await session.send('HeapProfiler.takeHeapSnapshot');
  const { snapshot, nodes } = JSON.parse(text);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [code, size] = [types[0].indexOf('code'), fields.indexOf('self_size')];
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length) if (nodes[at] === code) bytes += nodes[at + size];
  return bytes;
}

async function memory() {
  const [own, all] = [await page.context().newCDPSession(page), await browser.newBrowserCDPSession()];
  await own.send('HeapProfiler.collectGarbage');
  const { usedSize } = await own.send('Runtime.getHeapUsage');
  const { processInfo } = await all.send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const kilobytes = String(execFileSync('ps', ['-o', 'rss=', '-p', ids.join()])).match(/\d+/g) ?? [];
  const code = await compiledCode(own);
  return `${((usedSize - code) / 1e6).toFixed(2)} MB of data and ${(code / 1e6).toFixed(2)} MB of code on the heap, ${(Math.max(...kilobytes.map(Number)) / 1000).toFixed(0)} MB with the compiler`;
}

/**
 * How many compiles and pipelines some typing causes.
 * @param {string} what
 * @param {string} text
 */
async function workOf(what, text) {
  const before = await spied();
  await page.keyboard.type(text);
  await settled();
  const after = await spied();
  report(
    what,
    `compiles: ${after.compiles - before.compiles}, pipelines: ${after.pipelines - before.pipelines}`,
  );
}

/** @param {number} edit */
const endingOf = (edit) => String(edit) + ' '.repeat(edit % 2);

const READER =
  'void mainImage(out vec4 color, vec2 at) { color = texture(iChannel0, at) + texture(iChannel1, at); }';
const BUFFER = /** @type {const} */ ({ kind: 'pass', pass: 'Buffer A' });

/** @type {Record<string, Work>} */
const SECTIONS = {
  async typing() {
    /** @type {Record<string, View>} */
    const views = {
      IR: {},
      'a diff': { step: 'promote' },
      'SPIR-V': { output: 'spirv' },
      WGSL: { output: 'wgsl' },
    };
    for (const [name, view] of Object.entries(views)) {
      await open([pass('Image', EDITABLE)], view);
      await longestTask(`typing beside ${name}`, async () => {
        for (const word of ['234', ' + 0.567', ' * sin(at.x)']) {
          await page.keyboard.type(word, { delay: KEY_INTERVAL_MS });
          await settled();
        }
      });
    }
  },

  async explorer() {
    await open([pass('Image', EDITABLE)]);
    const passes = page.locator('[aria-label="Passes"]');
    const count = await passes.locator('button').count();
    await passes.focus();
    await longestTask(`stepping through ${count} passes`, () =>
      secondsFor('All their diffs', async () => {
        for (let index = 0; index < count; index++) {
          await page.keyboard.press('ArrowDown');
          await page.waitForTimeout(50);
          await page.waitForFunction(() => window.spied().unanswered === 0);
        }
      }),
    );
    report('Lines in the DOM', await page.locator('.cm-line').count());
  },

  async debugger() {
    await open([pass('Image', EDITABLE)], { output: 'debug' });
    const picture = page.locator('canvas[aria-label="Preview"]');
    await longestTask('recording a pixel', () =>
      secondsFor('From the click to the first stop', async () => {
        await picture.click();
        await page.locator('.stepper').waitFor();
      }),
    );
    await button('Step in').focus();
    await longestTask('stepping through the run', async () => {
      for (const key of [...Array(40).fill('F11'), 'F8', 'Shift+F10', 'Shift+F8'])
        await page.keyboard.press(key, { delay: KEY_INTERVAL_MS });
    });
  },

  async work() {
    await open([pass('Image', READER, BUFFER), pass('Buffer A', EDITABLE)], { tab: 'Buffer A' });
    await workOf('One digit, in one of two passes', '2');
    await workOf('Five more digits', '34567');
    await workOf('One space', ' ');
    await workOf('40 keys with no pause', '+0.5'.repeat(10));
  },

  async memory() {
    await open([pass('Image', EDITABLE)]);
    const edits = Number(options.edits);
    for (let edit = 1; edit <= edits; edit++) {
      const { compiles } = await spied();
      // Each text is a new one, so that no cache can answer, and more than a number changes.
      for (const _ of edit > 1 ? endingOf(edit - 1) : '') await page.keyboard.press('Shift+ArrowLeft');
      await page.keyboard.insertText(endingOf(edit));
      await page.waitForFunction(
        (before) => window.spied().compiles > before && !window.spied().unanswered,
        compiles,
      );
      if (edit % Math.ceil(edits / 5) > 0) continue;
      await settled();
      report(`After ${edit} edits`, await memory());
    }
  },

  async switches() {
    /** @param {import('../web/project/model').TextureName} texture */
    const withTexture = (texture) => [
      pass('Image', READER, BUFFER, { kind: 'texture', texture }),
      pass('Buffer A', `${READER} // ${texture}`, BUFFER, { kind: 'keyboard' }),
    ];
    const links = [
      withTexture('bayer'),
      [pass('Image', READER)],
      withTexture('noise-gray-64'),
      withTexture('grid'),
    ];
    await open(withTexture('bayer'));
    for (let count = 1; count <= 100; count++) {
      const { frames } = await spied();
      await page.evaluate((link) => location.assign(link), linkTo(links[count % links.length] ?? []));
      await page.waitForFunction((before) => window.spied().frames > before, frames);
      if (count % 20 > 0) continue;
      await settled();
      const used = await memory();
      const { resources, livePipelines } = await spied();
      report(
        `After ${count} switches`,
        `${resources} textures and buffers, ${livePipelines} pipelines, ${used}`,
      );
    }
  },
};

try {
  for (const name of options.only?.split(',') ?? Object.keys(SECTIONS)) {
    const section = SECTIONS[name];
    if (!section) throw new Error(`There is no section ${name}.`);
    await section();
  }
} finally {
  await browser.close();
}
