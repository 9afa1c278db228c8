import { expect, test } from 'vitest';
import { halveVolume } from './volume';

/** Four texels of zeros, and four of 255. */
const HALF_LIT = new Uint8Array(32).fill(255, 16);

test('a mipmap of sRGB averages the light, and alpha as it is', () => {
  expect([...halveVolume(HALF_LIT, 2, false)]).toEqual([128, 128, 128, 128]);
  // sRGB encodes half of full light as 0.7354.
  expect([...halveVolume(HALF_LIT, 2, true)]).toEqual([188, 188, 188, 128]);
});
