// The foot of the library: its messages and its commands, or the question before anything is deleted for good.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Message {
  text: string;
  isError?: boolean;
}

export function Footer({
  message,
  children,
}: {
  message: Message;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="actions">
      <p class={message.isError ? 'error' : 'note'} role={message.isError ? 'alert' : 'status'}>
        {message.text}
      </p>
      {children}
    </div>
  );
}

export function EraseQuestion({
  text,
  onAnswer,
}: {
  text: string;
  onAnswer(erases: boolean): void;
}): JSX.Element {
  const keep = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => keep.current?.focus(), [text]);
  return (
    <Footer message={{ text: `${text} This cannot be undone.`, isError: true }}>
      <button type="button" class="quiet danger" onClick={() => onAnswer(true)}>
        Delete for good
      </button>
      <button type="button" class="primary" ref={keep} onClick={() => onAnswer(false)}>
        Keep
      </button>
    </Footer>
  );
}
