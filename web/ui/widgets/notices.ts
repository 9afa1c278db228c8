// Messages that appear at the foot of the page.
import { signal } from '@preact/signals';

const PASSING_MS = 8000;
/** A notice with a button stays longer, since the user has to reach it. */
const OFFER_MS = 20_000;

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

export function notify(text: string, rest: Omit<Notice, 'text'> = {}): Notice {
  const notice = { text, ...rest };
  notices.value = [...notices.peek().filter((other) => other.text !== text), notice];
  if (!notice.kind) setTimeout(() => dismiss(notice), notice.action ? OFFER_MS : PASSING_MS);
  return notice;
}

export function reportFailure({ message }: Error): void {
  notify(message.charAt(0).toUpperCase() + message.slice(1), { kind: 'error' });
}
