import { expect, test } from 'vitest';
import { describeSize } from './size';

const step = (name, instructions, phase = 'optimize') => ({ name, instructions, phase });
const [LOWER, LEGALIZE] = [step('lower', 357, 'read'), step('leave-ssa', 900, 'leave-ssa')];

test.each([
  [
    [step('promote', 229), step('inline', 607), step('common', 440)],
    '440 instructions, down from 607 once inlined',
  ],
  [
    [step('inline', 400), step('unroll', 1200), step('common', 800)],
    '800 instructions, down from 1,200 once unrolled',
  ],
  [[step('promote', 229), step('inline', 240), step('common', 200)], '200 instructions, down from 357'],
  [[step('inline', 607)], '607 instructions once inlined'],
  [[], '357 instructions'],
])('the size is compared with code that was copied as much: %#', (optimizing, expected) => {
  expect(describeSize([LOWER, ...optimizing, LEGALIZE])).toBe(expected);
});
