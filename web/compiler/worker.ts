// The compiler's thread. It is asked one question at a time.
import { isTrap, loadFirst } from './modules';
import { askDirectly, type Service } from './service';

export interface Question {
  name: keyof Service;
  args: Parameters<Service[keyof Service]>;
}

export type Reply =
  /** The wasm has loaded, so the time limit can start. */
  { kind: 'started' } | { kind: 'answer'; value: unknown } | { kind: 'refusal' | 'trap'; message: string };

const reply = (message: Reply) => postMessage(message);

addEventListener('message', async ({ data: { name, args } }: MessageEvent<Question>) => {
  try {
    await loadFirst();
    reply({ kind: 'started' });
    reply({ kind: 'answer', value: await askDirectly(name, ...args) });
  } catch (error) {
    reply({
      kind: isTrap(error) ? 'trap' : 'refusal',
      message: error instanceof Error ? error.message : String(error),
    });
  }
});
