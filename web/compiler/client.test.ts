import { afterEach, expect, test, vi } from 'vitest';
import { CompilerCrash, connect } from './client';

/** Workers that answer each question with the next of `replies`; a missing one is a hang. */
function scripted(...replies) {
  const workers = [];
  const ask = connect(() => {
    const worker = {
      terminate: vi.fn(),
      async postMessage({ id }) {
        const reply = await replies.shift();
        worker.onmessage({ data: { id, kind: 'started' } });
        if (reply) worker.onmessage({ data: { id, ...reply } });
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

test('a question that waits for a download holds up no other, and has no time limit', async () => {
  vi.useFakeTimers();
  const { ask, workers } = scripted({ kind: 'waiting' }, { kind: 'answer', value: 2 });
  const slow = ask('operations');
  expect(await ask('passes')).toBe(2);
  for (let seconds = 0; seconds < 60; seconds += 10) {
    await vi.advanceTimersByTimeAsync(10_000);
    workers[0].onmessage({ data: { id: 1, kind: 'waiting' } });
  }
  workers[0].onmessage({ data: { id: 1, kind: 'answer', value: 1 } });
  expect(await slow).toBe(1);
  await vi.runAllTimersAsync();
  expect(workers[0].terminate).not.toHaveBeenCalled();
});

test('a question that waits is asked again when another one crashes the worker', async () => {
  const { ask } = scripted({ kind: 'waiting' }, { kind: 'trap', message: '' }, { kind: 'answer', value: 1 });
  const [waiting, crashing] = await Promise.allSettled([ask('operations'), ask('passes')]);
  expect(crashing.reason).toBeInstanceOf(CompilerCrash);
  expect(waiting.value).toBe(1);
});
