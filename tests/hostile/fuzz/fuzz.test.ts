// Damaged input is refused, or else comes through every pass and out again. docs/limits.md says how to search for longer.
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import type { Options } from '../../../web/compiler/types';
import type { Case } from './faults';
import { Random } from './mutate';
import { shrink } from './shrink';
import { TARGETS, type Target } from './targets';

const QUICK_TRIES = 150;
const MINUTES = Number(process.env.FUZZ_MINUTES ?? 0);
const SEED = process.env.FUZZ_SEED ?? '1';
const FOLDER = 'target/fuzz';

/** A panic says why on the console, and then traps. */
const panics = vi.spyOn(console, 'error').mockImplementation(() => {});

async function attempt(target: Target, input: Case, options: Options) {
  panics.mockClear();
  try {
    return { isAccepted: await target.run(input, options) };
  } catch (error) {
    const message = String(panics.mock.lastCall?.[0] ?? error);
    // Faults that differ only in numbers or quoted names are taken for one.
    return { message, kind: message.replace(/(?<!\.rs:\d*)\d+|(?<!pass )`[^` ]*`|'\w*'/g, '').slice(0, 200) };
  }
}

test.for(Object.entries(TARGETS))('$0', { timeout: 3 * (MINUTES + 1) * 60_000 }, async ([name, target]) => {
  const seeds = await target.seeds();
  const texts = seeds.map(({ text }) => text);
  const end = Date.now() + MINUTES * 60_000;
  const faults = new Map<string, string>();
  let [tries, accepted] = [0, 0];
  mkdirSync(FOLDER, { recursive: true });

  for (; tries < QUICK_TRIES || Date.now() < end; tries++) {
    const random = new Random(`${SEED} ${tries}`);
    const seed = random.pick(seeds);
    const input = { name: seed.name, text: target.mutate(seed.text, texts, random) };
    const options: Options = { opt: random.pick([0, 1, 2, 2]), target: random.pick(['vulkan', 'webgpu']) };
    // A hang leaves its input here.
    writeFileSync(`${FOLDER}/${name}-last`, JSON.stringify({ ...input, options }));
    const { isAccepted, message, kind } = await attempt(target, input, options);
    if (isAccepted) accepted++;
    if (kind === undefined || faults.has(kind)) continue;

    const isSame = async (text: string) => (await attempt(target, { ...input, text }, options)).kind === kind;
    const file = `${FOLDER}/${name}-${SEED}-${tries}-${input.name}`;
    writeFileSync(file, await shrink(input.text, isSame));
    faults.set(kind, `${file} -O${options.opt} --target ${options.target}: ${message}`);
  }

  if (MINUTES) console.log(`${name}: ${tries} tries, ${accepted} accepted`);
  expect([...faults.values()]).toEqual([]);
  expect(accepted).toBeGreaterThan(0);
  expect(accepted).toBeLessThan(tries);
});
