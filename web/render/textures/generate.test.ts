import { expect, test } from 'vitest';
import { generate } from './generate';

test('the Bayer texture is the ordered-dither matrix', () => {
  const levels = [...generate('bayer').filter((_, index) => index % 4 === 0)].map((red) =>
    Math.round((red * 64) / 255),
  );
  expect(levels.slice(0, 16)).toEqual([0, 32, 8, 40, 2, 34, 10, 42, 48, 16, 56, 24, 50, 18, 58, 26]);
  expect(new Set(levels).size).toBe(64);
});

test('green repeats red 37 and 17 texels on, which 3D noise from a 2D texture relies on', () => {
  const rgba = generate('noise-rgba-256');
  const at = (x, y, part) => rgba[4 * ((y % 256) * 256 + (x % 256)) + part];
  for (let x = 0; x < 256; x++) expect(at(x + 37, 3 * x + 17, 1)).toBe(at(x, 3 * x, 0));
});
