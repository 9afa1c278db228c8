// Shaders of our own, drawn by their hosts' npm packages and by the embed.
import { compare, HOSTS, prepare, shadersIn } from '../../bench/hosts/comparison.mjs';
import { expect, test } from './support';

// three.js and p5.js draw with WebGL2.
test.use({ mayFallBack: true });

test('ISF, gl-transitions, three.js and p5.js draw what the embed does', async ({ page }) => {
  await page.goto('/pages/embed.html');
  await prepare(page);
  for (const host of HOSTS) {
    const shaders = shadersIn(`tests/hosts/${host}`);
    expect(shaders.length).toBeGreaterThan(0);
    for (const shader of shaders) {
      const { verdict, reason } = await compare(page, shader);
      expect(verdict, `${host}/${shader.name}: ${reason}`).toBe('same');
    }
  }
});
