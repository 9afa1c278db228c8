// Messages that appear at the foot of the page.
import { signal } from '@preact/signals';

const PASSING_MS = 8000;

export interface Notice {
  text: string;
  /** An error stays until it is dismissed, and so does a question. */
  kind?: 'error' | 'question';
  action?: { label: string; run(): unknown };
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function notify(text: string, rest: Omit<Notice, 'text'> = {}): void {
  const notice = { text, ...rest };
  notices.value = [...notices.peek().filter((other) => other.text !== text), notice];
  if (!notice.kind) setTimeout(() => dismiss(notice), PASSING_MS);
}

export function reportFailure({ message }: Error): void {
  notify(message.charAt(0).toUpperCase() + message.slice(1), { kind: 'error' });
}
