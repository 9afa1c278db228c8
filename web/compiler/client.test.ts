import { afterEach, expect, test, vi } from 'vitest';
import { CompilerCrash, connect } from './client';

/** Workers that answer each question with the next of `replies`; a missing one is a hang. */
function scripted(...replies) {
  const workers = [];
  const ask = connect(() => {
    const worker = {
      terminate: vi.fn(),
      postMessage() {
        const reply = replies.shift();
        worker.onmessage({ data: { kind: 'started' } });
        if (reply) worker.onmessage({ data: reply });
      },
    };
    workers.push(worker);
    return worker;
  });
  return { ask, workers };
}

afterEach(() => vi.useRealTimers());

test('a refusal keeps the worker', async () => {
  const { ask, workers } = scripted({ kind: 'refusal', message: 'no' }, { kind: 'answer', value: 1 });
  await expect(ask('passes')).rejects.toThrow('no');
  expect(await ask('passes')).toBe(1);
  expect(workers).toHaveLength(1);
});

test('after a trap, a new worker answers the questions that were waiting', async () => {
  const { ask, workers } = scripted({ kind: 'trap', message: 'unreachable' }, { kind: 'answer', value: 1 });
  const [first, second] = await Promise.allSettled([ask('passes'), ask('passes')]);
  expect(first.reason).toBeInstanceOf(CompilerCrash);
  expect(second.value).toBe(1);
  expect(workers.map(({ terminate }) => terminate.mock.calls.length)).toEqual([1, 0]);
});

test('a worker that hangs is replaced', async () => {
  vi.useFakeTimers();
  const { ask, workers } = scripted(undefined, { kind: 'answer', value: 1 });
  const answers = Promise.allSettled([ask('passes'), ask('passes')]);
  await vi.runAllTimersAsync();
  const [first, second] = await answers;
  expect(first.reason.message).toContain('stopped after 20 s');
  expect(second.value).toBe(1);
  expect(workers).toHaveLength(2);
});
