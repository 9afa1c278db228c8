// The built package's `compile()`, in Node and in a browser.
import { execFileSync } from 'node:child_process';
import { expect, test, toy } from './support';

/** Runs in either place. */
async function exercise(compile, code) {
  const good = await compile(code, { lang: 'shadertoy', opt: 1 });
  const bad = await compile('void mainImage(out vec4 c, vec2 p) {\n  c = missing;\n}');
  const wgsl = await compile('@fragment fn main() -> @location(0) vec4f { return vec4f(1); }');
  return {
    good: [
      good.diagnostics,
      good.spirv[0],
      good.wgsl.includes('@fragment'),
      good.reflection.entryPoints[0].stage,
    ],
    bad: [Object.keys(bad), bad.diagnostics[0].location.start.line],
    wgsl: [wgsl.diagnostics, wgsl.spirv[0]],
  };
}

const EXPECTED = {
  good: [[], 0x07230203, true, 'fragment'],
  bad: [['diagnostics'], 2],
  wgsl: [[], 0x07230203],
};
const call = (module) =>
  `import('${module}').then(({ compile }) => (${exercise})(compile, ${JSON.stringify(toy('vec4(uv, 0, 1)'))}))`;

test('in Node', () => {
  const script = `console.log(JSON.stringify(await ${call('./target/site/compile.js')}))`;
  expect(JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script]))).toEqual(EXPECTED);
});

test('in a browser', async ({ page }) => {
  await page.goto('/pages/blank.html');
  expect(await page.evaluate(call('/some/path/compile.js'))).toEqual(EXPECTED);
});

test('a server that renders pages can import the embed', () => {
  const script = "await import('./target/site/embed.js'); console.log(typeof document)";
  expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', script]))).toBe('undefined\n');
});
