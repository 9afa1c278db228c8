// The self-checking shaders and the gallery, drawn at each level and with `inline` off.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runnerImport } from 'vite';
import { settledByName } from '../../web/compiler/extensions';
import { askDirectly } from '../../web/compiler/service';
import type { Example } from '../../web/examples/catalog';
import { channelOf, newProject, setLevel, setPipeline } from '../../web/project/edit';
import { CHANNEL_COUNT, type Project } from '../../web/project/model';
import { buildProject } from '../../web/scene/build';
import type { Tab } from './firefox';
import { hideWebGpu } from './mocks';
import { expect, type Pixels, snapshot, test } from './support';

/** As if the user had unticked it in each tab's list of passes. */
async function withoutInline(project: Project): Promise<Project> {
  let changed = setLevel(project, 2);
  for (const [tab, { summary }] of (await buildProject(askDirectly, changed)).passes) {
    const names = summary.steps.filter(({ phase }) => phase === 'optimize').map(({ name }) => name);
    expect(names).toContain('inline');
    changed = setPipeline(
      changed,
      tab,
      names.map((name) => ({ name, off: name === 'inline' })),
    );
  }
  return changed;
}

const VARIANTS: Record<string, (project: Project) => Project | Promise<Project>> = {
  'at -O0': (project) => setLevel(project, 0),
  'at -O1': (project) => setLevel(project, 1),
  'at -O2': (project) => setLevel(project, 2),
  'with inline off': withoutInline,
};

const firstLine = (error: Error): string => error.message.split('\n')[0] ?? '';

/** The shaders of `wide` need 64 bits, which no browser has. */
function selfCheckingFiles(): string[] {
  const folders = readdirSync('tests/shaders').filter((folder) => folder !== 'wide');
  return folders.flatMap((folder) =>
    readdirSync(path.join('tests/shaders', folder)).map((file) => path.join('tests/shaders', folder, file)),
  );
}

/** As on the CPU, every channel has the same opaque texture. */
function projectOf(file: string): Project {
  const channels = Array(CHANNEL_COUNT).fill(channelOf({ kind: 'texture', texture: 'noise-gray-64' }));
  const code = readFileSync(file, 'utf8');
  return newProject('', { passes: [{ name: 'Image', code, channels }], ...settledByName(file) });
}

/**
 * Without a GPU, Firefox draws with Mesa's software driver, which goes wrong past 80 early returns: this
 * shader's own text is red on its WebGL2. There it must still compile and draw. Chromium checks its colour.
 */
const TOO_DEEP_FOR_MESA = 'many-guards.frag';

function notGreen({ data }: Pixels): string | undefined {
  for (let at = 0; at < data.length; at += 4) {
    const color = data.slice(at, at + 3).join();
    if (color !== '0,255,0') return `pixel ${at / 4} is ${color}`;
  }
  return undefined;
}

for (const [variant, vary] of Object.entries(VARIANTS)) {
  test(`the self-checking shaders are green ${variant}`, async ({ tab, isFirefox }) => {
    test.slow();
    await tab.goto('/pages/embed.html');
    const files = selfCheckingFiles();
    const failures: string[] = [];
    for (const file of files) {
      const project = await vary(projectOf(file));
      const drawing = snapshot(tab, project, { width: 8, height: 8, time: 2.5 });
      const checksColor = !(isFirefox && file.endsWith(TOO_DEEP_FOR_MESA));
      const fault = await drawing.then((pixels) => (checksColor ? notGreen(pixels) : undefined), firstLine);
      if (fault !== undefined) failures.push(`${file}: ${fault}`);
    }
    expect(files).not.toEqual([]);
    expect(failures).toEqual([]);
  });
}

/** Two frames, so that a buffer reads what it wrote. */
const TAKE = { width: 32, height: 18, time: 2.5, frames: 2 };
/** APIs and levels may round differently, which can move an edge across a pixel's centre. */
const ALIKE = { within: 8, share: 0.98 };

function shareAlike(first: Pixels, second: Pixels): number {
  let alike = 0;
  for (let at = 0; at < first.data.length; at += 4) {
    const gaps = [0, 1, 2, 3].map((part) => Math.abs(first.data[at + part] - second.data[at + part]));
    if (Math.max(...gaps) <= ALIKE.within) alike++;
  }
  return alike / (first.width * first.height);
}

async function differences(tab: Tab, { id, project }: Example, expected: Pixels): Promise<string[]> {
  const found: string[] = [];
  for (const [variant, vary] of Object.entries(VARIANTS)) {
    try {
      const share = shareAlike(await snapshot(tab, await vary(project), TAKE), expected);
      if (share < ALIKE.share)
        found.push(`${id} ${variant}: ${Math.floor(100 * share)}% of pixels are alike`);
    } catch (error) {
      found.push(`${id} ${variant}: ${firstLine(error as Error)}`);
    }
  }
  return found;
}

test('each example draws one picture, on both APIs and however it is optimized @webgpu', async ({ tab }) => {
  test.slow();
  // The catalog reads its files in a way that only Vite knows.
  const { EXAMPLES } = (await runnerImport<{ EXAMPLES: Example[] }>('./web/examples/catalog.ts')).module;
  const unoptimized = new Map<Example, Pixels>();
  await tab.goto('/pages/embed.html');
  for (const example of EXAMPLES) {
    const picture = await snapshot(tab, setLevel(example.project, 0), TAKE);
    expect.soft(new Set(picture.data).size, `the shades in ${example.id}`).toBeGreaterThan(8);
    expect.soft(await differences(tab, example, picture), 'on WebGPU').toEqual([]);
    unoptimized.set(example, picture);
  }

  await tab.goto('/pages/embed.html');
  await tab.evaluate(hideWebGpu);
  for (const [example, picture] of unoptimized) {
    const isCompute = example.project.passes.some(({ code }) => /local_size_x|@compute/.test(code));
    if (isCompute) await expect(snapshot(tab, example.project, TAKE)).rejects.toThrow('needs WebGPU');
    else expect.soft(await differences(tab, example, picture), 'on WebGL2').toEqual([]);
  }
});
