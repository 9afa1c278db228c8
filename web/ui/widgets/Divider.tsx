// The bar between two panes. Dragging it to an edge, or Enter on it, collapses a pane.
import type { JSX } from 'preact';

/** A pane smaller than this percentage collapses. */
const SMALLEST = 8;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -5,
  ArrowUp: -5,
  ArrowRight: 5,
  ArrowDown: 5,
  Home: -100,
  End: 100,
};

interface DividerProps {
  orientation: 'vertical' | 'horizontal';
  label: string;
  /** How much of the parent element lies before the divider, as a percentage. */
  share: number;
  /** The share that Enter and a double click go back to. */
  initial: number;
  onChange(share: number): void;
}

export function Divider({ orientation, label, share, initial, onChange }: DividerProps): JSX.Element {
  const toggle = () => onChange(share === initial ? 100 : initial);
  const onPointerMove = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    const divider = currentTarget as HTMLElement;
    const whole = divider.parentElement?.getBoundingClientRect();
    if (!whole || !divider.hasPointerCapture(pointerId)) return;
    const fraction =
      orientation === 'vertical'
        ? (clientX - whole.left) / whole.width
        : (clientY - whole.top) / whole.height;
    const wanted = 100 * fraction;
    if (wanted < SMALLEST) onChange(0);
    else if (wanted > 100 - SMALLEST) onChange(100);
    else onChange(wanted);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'Enter') toggle();
    else onChange(Math.max(0, Math.min(100, share + (KEY_STEPS[key] ?? 0))));
  };
  return (
    <hr
      class={`divider ${orientation}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(share)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDblClick={toggle}
      onKeyDown={onKeyDown}
    />
  );
}
