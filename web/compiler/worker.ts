// The compiler's thread. It is asked one question at a time, but for those that wait for a download.
import { isTrap, loadFirst } from './modules';
import { askDirectly, type Service } from './service';

const WAITING_REPORT_MS = 50;

export interface Question {
  id: number;
  name: keyof Service;
  args: Parameters<Service[keyof Service]>;
}

type News =
  /** The wasm has loaded, so the time limit can start. */
  | { kind: 'started' }
  /** The thread is idle, so the question must be waiting for a download. */
  | { kind: 'waiting' }
  | { kind: 'answer'; value: unknown }
  | { kind: 'refusal' | 'trap'; message: string };

export type Reply = News & { id: number };

addEventListener('message', async ({ data: { id, name, args } }: MessageEvent<Question>) => {
  const reply = (news: News) => postMessage({ id, ...news });
  let reports: ReturnType<typeof setInterval> | undefined;
  try {
    await loadFirst();
    reply({ kind: 'started' });
    reports = setInterval(() => reply({ kind: 'waiting' }), WAITING_REPORT_MS);
    reply({ kind: 'answer', value: await askDirectly(name, ...args) });
  } catch (error) {
    reply({
      kind: isTrap(error) ? 'trap' : 'refusal',
      message: error instanceof Error ? error.message : String(error),
    });
  }
  clearInterval(reports);
});
