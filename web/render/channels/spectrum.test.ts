import { expect, test } from 'vitest';
import { Analyser, COLUMNS, WINDOW } from './spectrum';

test('a tone is in its own column, at the level that Web Audio defines', () => {
  const tone = Float32Array.from(
    { length: WINDOW },
    (_, i) => 0.1 * Math.cos((2 * Math.PI * 100 * i) / WINDOW),
  );
  const red = new Analyser().analyse(tone).filter((_, index) => index % 4 === 0);
  // Half the amplitude, times the Blackman window's mean, times the first step of the smoothing.
  const decibels = 20 * Math.log10(0.05 * 0.42 * 0.2);
  expect(red[100]).toBe(Math.round((255 * (decibels + 100)) / 70));
  expect([red[90], red[110]]).toEqual([0, 0]);
  expect(red[COLUMNS]).toBe(Math.round(128 * 1.1));
});
