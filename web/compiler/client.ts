// The page's side of the compiler's worker. A worker that traps or hangs is replaced.
import type { Ask } from './service';
import type { Question, Reply } from './worker';

const TIME_LIMIT_MS = 20_000;
/** A shorter wait for a download is not worth a word to the user. */
const PATIENCE_MS = 500;

/** The compiler is at fault, and not the source. */
export class CompilerCrash extends Error {}

interface Asked {
  question: Question;
  resolve(value: unknown): void;
  reject(error: Error): void;
  /** Hears each of the worker's reports that the question waits for a download. */
  onWaiting(): void;
}

/** For an answer that is still to come, who wants to hear that a download holds it up. */
const listeners = new WeakMap<Promise<unknown>, () => void>();

/**
 * Runs `work`, which asks its questions through the function that it is given. While a download holds one of them
 * up, `givesUp` is called again and again. Once that gives true, this gives nothing.
 */
export function unlessHeldUp<Result>(
  ask: Ask,
  work: (ask: Ask) => Promise<Result>,
  givesUp: () => boolean,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    let isOver = false;
    const onHeldUp = () => {
      isOver ||= givesUp();
      if (isOver) resolve(undefined);
    };
    const watched: Ask = (name, ...args) => {
      const answer = ask(name, ...args);
      listeners.set(answer, onHeldUp);
      return answer;
    };
    work(watched)
      .then(resolve, reject)
      .finally(() => {
        isOver = true;
      });
  });
}

/**
 * Questions take turns, so that a crash is blamed on the right one. One that waits for a download gives up its
 * turn, and its time limit starts again.
 */
export function connect(startWorker: () => Worker): Ask {
  let worker: Worker | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastId = 0;
  let queue: Asked[] = [];
  /** The questions that the worker has, by their ids. */
  const sent = new Map<number, Asked>();
  /** The id of the one whose turn it is. */
  let current: number | undefined;

  function sendNext(): void {
    const next = current === undefined ? queue.shift() : undefined;
    if (!next) return;
    current = next.question.id;
    sent.set(current, next);
    try {
      worker ??= start();
      worker.postMessage(next.question);
    } catch (error) {
      take(next.question.id)?.reject(error as Error);
      sendNext();
    }
  }

  function take(id: number): Asked | undefined {
    const asked = sent.get(id);
    sent.delete(id);
    if (id === current) current = undefined;
    if (sent.size === 0) clearTimeout(timer);
    return asked;
  }

  /** Fails one question, or else the oldest. The others are put to a new worker. */
  function replace(error: Error, id: number | undefined = current): void {
    worker?.terminate();
    worker = undefined;
    take(id ?? Math.min(...sent.keys()))?.reject(error);
    queue = [...sent.values(), ...queue];
    sent.clear();
    clearTimeout(timer);
    current = undefined;
    sendNext();
  }

  function receive(reply: Reply): void {
    if (reply.kind === 'trap') {
      replace(new CompilerCrash(`The compiler crashed (${reply.message}).`), reply.id);
      return;
    }
    clearTimeout(timer);
    const hang = `The compiler was stopped after ${TIME_LIMIT_MS / 1000} s.`;
    timer = setTimeout(() => replace(new CompilerCrash(hang)), TIME_LIMIT_MS);
    if (reply.kind === 'answer') take(reply.id)?.resolve(reply.value);
    else if (reply.kind === 'refusal') take(reply.id)?.reject(new Error(reply.message));
    else if (reply.kind === 'waiting') {
      if (reply.id === current) current = undefined;
      sent.get(reply.id)?.onWaiting();
    }
    sendNext();
  }

  function start(): Worker {
    const started = startWorker();
    started.onerror = () => replace(new Error('The compiler could not be loaded. Check the connection.'));
    started.onmessage = ({ data }: MessageEvent<Reply>) => receive(data);
    return started;
  }

  return ((name, ...args) => {
    const askedAt = Date.now();
    const onWaiting = () => Date.now() - askedAt >= PATIENCE_MS && listeners.get(answer)?.();
    const answer = new Promise<unknown>((resolve, reject) => {
      queue.push({ question: { id: ++lastId, name, args }, resolve, reject, onWaiting });
    });
    sendNext();
    return answer;
  }) as Ask;
}
