// The first compile of a visit, in a browser that has seen nothing of the site, beside another build's.
import path from 'node:path';
import { root } from '../scripts/shell.mjs';
import { launchChromium, openSite } from './browser.mjs';
import { Comparison, fragmentOf } from './support.mjs';

const VISITS = 20;

/** Runs in the page. It notes how long the first compile took in the worker, and when the page heard of it. */
function watchFirstCompile() {
  window.firstCompile = new Promise((resolve) => {
    const post = Worker.prototype.postMessage;
    /** @param {{ name: string }} question */
    Worker.prototype.postMessage = function (question) {
      if (question.name === 'summary') {
        this.addEventListener('message', ({ data }) => {
          if (data.value?.steps) resolve({ took: data.value.milliseconds, answered: performance.now() });
        });
      }
      post.call(this, question);
    };
  });
}

/** @param {string} code */
function linkTo(code) {
  const project = {
    title: 'Bench',
    opt: 2,
    uniforms: {},
    media: [],
    passes: [{ name: 'Image', code, channels: [] }],
  };
  const stored = { shaderscope: 1, project, view: { tab: 'Image', output: 'ir' } };
  return fragmentOf(stored);
}

/**
 * @param {import('@playwright/test').Browser} browser
 * @param {string} site
 * @param {string} source
 */
async function visit(browser, site, source) {
  const page = await browser.newPage({ serviceWorkers: 'block' });
  await page.addInitScript(watchFirstCompile);
  await page.goto(`${site}/${linkTo(source)}`);
  const { took, answered } = await page.evaluate(() => window.firstCompile);
  await page.close();

  const program = await browser.newPage();
  await program.goto(`${site}/compile.js`);
  const inPackage = await program.evaluate(async (text) => {
    const start = performance.now();
    await (await import(location.href)).compile(text);
    return performance.now() - start;
  }, source);
  await program.close();
  return { took, answered, inPackage };
}

/** @param {import('./support.mjs').Shader[]} shaders */
export async function start(shaders) {
  const other = process.env.OTHER_DIST;
  if (!other) return console.log('OTHER_DIST must name the `dist` folder of a build to compare with.');
  const ourSite = await openSite({ '/': path.join(root, 'dist') });
  const otherSite = await openSite({ '/': other });
  const browser = await launchChromium();
  try {
    const comparison = new Comparison();
    const step = Math.ceil(shaders.length / VISITS);
    for (const { source } of shaders.filter((_, index) => index % step === 0)) {
      const [ours, peer] = [await visit(browser, ourSite, source), await visit(browser, otherSite, source)];
      comparison.add("The page's first compile", ours.took, peer.took);
      comparison.add('From opening a link to that answer', ours.answered, peer.answered);
      comparison.add("The package's import and first compile", ours.inPackage, peer.inPackage);
    }
    comparison.print();
  } finally {
    await browser.close();
  }
}
