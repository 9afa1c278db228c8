// From a new text to a finished frame, in the page's own code and in plain WebGL2.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { launchChromium, openSite } from './browser.mjs';
import { Comparison, quantile, scratch } from './support.mjs';
import { forWebGl } from './wrappers.mjs';

/** @typedef {ReturnType<typeof import('./edit-timers').prepare>} Timers */

const FURTHER_CHANGES = 3;
/** How many of a shader's numbers are tried, in search of one that its code depends on. */
const MOST_TRIES = 8;
const COMMENT_OR_FLOAT = /\/\/.*|\/\*[\s\S]*?\*\/|(?<![\w.])(\d+\.\d*|\.\d+)(?![\w.])/g;

async function buildPage() {
  const outDir = scratch('edits');
  const input = path.join(import.meta.dirname, 'edit-timers.ts');
  await build({
    configFile: false,
    logLevel: 'error',
    base: './',
    worker: { format: 'es' },
    build: { outDir, emptyOutDir: true, rolldownOptions: { input, output: { entryFileNames: 'timers.js' } } },
  });
  writeFileSync(path.join(outDir, 'index.html'), '<body><script type="module" src="timers.js"></script>');
  return outDir;
}

/**
 * The source with one float changed by some thousandths, so that no cache has met the text. The float is the first
 * from the middle on that reaches the WGSL: a change of any other would cost us no pipeline.
 * @param {string} source
 * @param {(text: string) => Promise<string | undefined>} wgslOf
 */
async function variantsOf(source, wgslOf) {
  const floats = [...source.matchAll(COMMENT_OR_FLOAT)].filter((match) => match[1]);
  const middle = floats.length >> 1;
  const original = await wgslOf(source);
  for (const { index, 0: text } of [...floats.slice(middle), ...floats.slice(0, middle)].slice(
    0,
    MOST_TRIES,
  )) {
    /** @param {number} step */
    const number = (step) => ((Number(text) || 1e-3) * (1 + step / 1000)).toFixed(9);
    /** @param {string} written */
    const withNumber = (written) => source.slice(0, index) + written + source.slice(index + text.length);
    const changed = await wgslOf(withNumber(number(-1)));
    if (!original || !changed || changed === original) continue;
    const numbers = Array.from({ length: 1 + FURTHER_CHANGES }, (_, step) => withNumber(number(step + 1)));
    const other = withNumber(`(${number(10)} * 1.001)`);
    // Another product, so that the code with the uniform is new to the browser once more.
    const restedOn = [20, 21].map((step) => withNumber(`(${number(step)} * 1.002)`));
    return { numbers, other, restedOn, restOffset: index + 1 };
  }
  return undefined;
}

/** @param {(number | undefined)[]} times */
const median = (times) => (times.every(Boolean) ? quantile(times.map(Number), 0.5) : undefined);

/** @param {import('./support.mjs').Shader[]} shaders */
export async function edits(shaders) {
  const [width = 128, height = 72] = process.env.FRAME_SIZE?.split('x').map(Number) ?? [];
  const site = await openSite({ '/': await buildPage() });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 2 * width, height: 2 * height } });
    await page.goto(site);
    const timers = await page.evaluateHandle((size) => window.prepareEditTimers(size), { width, height });
    const comparison = new Comparison();
    const visibleSwaps = [];
    for (const shader of shaders) {
      const source = shader.source.replace(/\r\n?/g, '\n');
      const variants = await variantsOf(source, (text) => timers.evaluate((t, text) => t.wgslOf(text), text));
      if (!variants) continue;
      const { ours, frames, rested, isSwapVisible } = await timers.evaluate(ourTimes, {
        source,
        ...variants,
      });
      if (isSwapVisible) visibleSwaps.push(shader.name);
      const texts = [source, ...variants.numbers, variants.other].map(forWebGl);
      const peer = [];
      for (const text of texts) peer.push(await timers.evaluate(({ webGl }, text) => webGl(text), text));
      // Each side has drawn the original before it is timed.
      peer.shift();
      comparison.add('A further change of a number', median(ours.slice(1, -1)), median(peer.slice(1, -1)));
      comparison.add('Its limit: a frame with no change', median(frames), median(peer.slice(1, -1)));
      comparison.add('Its first change', ours[0], peer[0]);
      comparison.add('The same, after the cursor has rested there', rested, peer[0]);
      comparison.add('Any other edit', ours.at(-1), peer.at(-1));
    }
    comparison.print();
    console.log(`The swap changed some pixel in ${visibleSwaps.length}:`, ...visibleSwaps);
  } finally {
    await browser.close();
  }
}

/**
 * Runs in the browser.
 * @param {Timers} timers
 * @param {{ source: string, numbers: string[], other: string, restedOn: string[], restOffset: number }} texts
 */
async function ourTimes(
  { open, type, swap, drawAgain, restAt },
  { source, numbers, other, restedOn, restOffset },
) {
  await open(source);
  const times = [];
  for (const text of numbers) times.push(await type(text));
  const isSwapVisible = await swap();
  const frames = [await drawAgain(), await drawAgain(), await drawAgain()];
  times.push(await type(other));
  const [before = '', after = ''] = restedOn;
  await type(before);
  await restAt(restOffset);
  return { ours: times, frames, rested: await type(after), isSwapVisible };
}
