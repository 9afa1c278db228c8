// Draws one shader in its host's package and in the embed, with the same inputs. The tests use this too.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { fragmentOf } from '../support.mjs';
import { jobFor, SIZE } from './inputs.mjs';
import { hostScript } from './packages.mjs';

/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {ReturnType<typeof jobFor>} Job */

export const HOSTS = ['isf', 'gl-transitions', 'three', 'p5'];
/** Two pictures are the same when this share of their pixels is within this many 255ths. */
const [SHARE, WITHIN] = [0.98, 8];

/**
 * @param {string} folder
 * @returns {import('./inputs.mjs').HostedShader[]}
 */
export function shadersIn(folder) {
  /** @param {string} name */
  const read = (name) => readFileSync(path.join(folder, name), 'utf8');
  const names = readdirSync(folder).filter((name) => /\.(fs|frag|glsl)$/.test(name));
  return names.sort().map((name) => {
    const partner = name.replace(/\.\w+$/, name.endsWith('.fs') ? '.vs' : '.vert');
    const vertex = existsSync(path.join(folder, partner)) ? read(partner) : undefined;
    return { host: path.basename(folder), name, fragment: read(name), vertex };
  });
}

/**
 * Smooth, and unlike itself when it is flipped or turned.
 * @param {string} name such as `wide-0.png`
 */
function pictureNamed(name) {
  const { height } = SIZE;
  const width = name.startsWith('square') ? height : SIZE.width;
  const seed = Number(/\d+/.exec(name));
  const picture = new PNG({ width, height });
  /** @param {number} turns */
  const wave = (turns) => 127.5 + 127.5 * Math.sin(2 * Math.PI * turns + 2 * seed);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [u, v] = [(pixel % width) / width, Math.floor(pixel / width) / height];
    picture.data.set(
      [wave(1.3 * u + 0.6 * v), wave(0.4 * u - 1.1 * v + 0.2), wave(u * v + 0.7 * v), 255],
      4 * pixel,
    );
  }
  return PNG.sync.write(picture);
}

/** @param {Page} page one that has loaded the embed */
export async function prepare(page) {
  await page.route('**/pictures/*.png', (route) =>
    route.fulfill({ contentType: 'image/png', body: pictureNamed(path.basename(route.request().url())) }),
  );
  await page.addScriptTag({ content: await hostScript() });
}

/**
 * The project names no host, so the embed has to recognise it. Defaults that the shader states are left to it too.
 * @param {Job} job
 */
function linkTo({ host, fragment, vertex, uniforms }) {
  const passes = [{ name: 'Image', code: fragment, channels: [] }];
  if (vertex) passes.push({ name: 'Vertex', code: vertex, channels: [] });
  const given = uniforms.filter(({ value }) => value && (host === 'three' || host === 'p5'));
  const values = Object.fromEntries(given.map(({ name, value }) => [name, value]));
  const project = { title: host, opt: 2, passes, uniforms: values, media: [] };
  const stored = { shaderscope: 2, compiler: '', project, view: { tab: 'Image', output: 'ir' } };
  return fragmentOf(stored);
}

/**
 * @param {Page} page
 * @param {Job} job
 * @returns {Promise<number[]>}
 */
function drawInEmbed(page, job) {
  const files = job.pictures.map(({ address }) => address).join(' ');
  return page.evaluate(
    async ({ src, files, job }) => {
      await customElements.whenDefined('shader-scope');
      const element = /** @type {import('../../types/embed').ShaderScopeElement} */ (
        document.createElement('shader-scope')
      );
      element.setAttribute('files', files);
      element.setAttribute('src', src);
      const { width, height, time, frames } = job;
      return [...(await element.snapshot({ width, height, time, frames })).data];
    },
    { src: linkTo(job), files, job },
  );
}

/**
 * ISF's pictures have alpha, and are compared as they would look over black.
 * @param {number[]} rgba
 * @param {boolean} hasAlpha
 */
function opaque(rgba, hasAlpha) {
  return rgba.map((byte, at) => (at % 4 === 3 ? 255 : hasAlpha ? (byte * (rgba[at | 3] ?? 0)) / 255 : byte));
}

/**
 * @param {Page} page
 * @param {import('./inputs.mjs').HostedShader} shader
 * @returns {Promise<{ verdict: 'same' | 'different' | 'refused by the host', reason: string, sideBySide?: Buffer }>}
 */
export async function compare(page, shader) {
  const job = jobFor(shader);
  /** @type {number[] | Error} */
  const inHost = await page.evaluate(`drawInHost(${JSON.stringify(job)})`).catch((error) => error);
  if (inHost instanceof Error) return { verdict: 'refused by the host', reason: inHost.message };
  /** @type {number[] | Error} */
  const inEmbed = await drawInEmbed(page, job).catch((error) => error);
  if (inEmbed instanceof Error) return { verdict: 'different', reason: inEmbed.message };

  const theirs = opaque(inHost, job.host === 'isf');
  const ours = opaque(inEmbed, job.host === 'isf');
  const apart = new Set();
  for (const [at, byte] of theirs.entries())
    if (Math.abs(byte - (ours[at] ?? 0)) > WITHIN) apart.add(at >> 2);
  const share = 1 - apart.size / (job.width * job.height);
  const both = new PNG({ width: job.width, height: 2 * job.height });
  both.data.set([...theirs, ...ours]);
  return {
    verdict: share >= SHARE ? 'same' : 'different',
    reason: `${(100 * share).toFixed(1)}% of the pixels agree`,
    sideBySide: PNG.sync.write(both),
  };
}
