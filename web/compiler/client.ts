// The page's side of the compiler's worker. A worker that traps or hangs is replaced.
import type { Ask } from './service';
import type { Question, Reply } from './worker';

const TIME_LIMIT_MS = 20_000;

/** The compiler is at fault, and not the source. */
export class CompilerCrash extends Error {}

export function connect(startWorker: () => Worker): Ask {
  let worker: Worker | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function send(question: Question): Promise<unknown> {
    worker ??= startWorker();
    const asked = worker;
    let timer: ReturnType<typeof setTimeout>;
    return new Promise((resolve, reject) => {
      const replace = (error: Error) => {
        asked.terminate();
        worker = undefined;
        reject(error);
      };
      const giveUp = () =>
        replace(new CompilerCrash(`The compiler was stopped after ${TIME_LIMIT_MS / 1000} s.`));
      asked.onerror = () => replace(new Error('The compiler could not be loaded. Check the connection.'));
      asked.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind === 'started') timer = setTimeout(giveUp, TIME_LIMIT_MS);
        else if (data.kind === 'answer') resolve(data.value);
        else if (data.kind === 'refusal') reject(new Error(data.message));
        else replace(new CompilerCrash(`The compiler crashed (${data.message}).`));
      };
      asked.postMessage(question);
    }).finally(() => clearTimeout(timer));
  }

  return ((name, ...args) => {
    const answer = queue.then(() => send({ name, args }));
    queue = answer.catch(() => {});
    return answer;
  }) as Ask;
}
