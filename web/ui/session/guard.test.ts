import { afterEach, expect, test, vi } from 'vitest';
import { HangGuard } from './guard';

afterEach(() => vi.unstubAllGlobals());

test('unfinished work is suspect on the next page, and not on the one that is doing it', () => {
  const stored = new Map<string, string>();
  const localStorage = { getItem: stored.get.bind(stored), setItem: stored.set.bind(stored) };
  vi.stubGlobal('window', { localStorage });
  vi.stubGlobal('addEventListener', () => {});
  const [guard, next] = [new HangGuard(), new HangGuard()];

  guard.note('working', 'step');
  expect([guard.suspects('step'), next.suspects('step')]).toEqual([false, true]);
  guard.note('stopped', 'step');
  expect(guard.suspects('step')).toBe(true);
  guard.note('working', 'step');
  guard.note('settled', 'step');
  expect(next.suspects('step')).toBe(false);
});
