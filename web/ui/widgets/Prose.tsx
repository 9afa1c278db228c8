// The compiler's messages, which put code in backticks.
import type { JSX } from 'preact';

export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
