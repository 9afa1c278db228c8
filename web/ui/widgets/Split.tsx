// Two panes with a divider to drag. Dragging it to an edge, or Enter on it, collapses a pane.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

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

interface SplitProps {
  direction: 'row' | 'column';
  label: string;
  /** The first pane's share, as a percentage. */
  initial: number;
  children: [ComponentChildren, ComponentChildren];
}

export function Split({ direction, label, initial, children: [first, second] }: SplitProps): JSX.Element {
  const [share, setShare] = useState(initial);
  useLayoutEffect(() => setShare(initial), [initial]);
  const toggle = () => setShare(share === initial ? 100 : initial);

  const onPointerMove = (event: PointerEvent) => {
    const divider = event.currentTarget as HTMLElement;
    const whole = divider.parentElement?.getBoundingClientRect();
    if (!whole || !divider.hasPointerCapture(event.pointerId)) return;
    const { clientX, clientY } = event;
    const to =
      100 *
      (direction === 'row' ? (clientX - whole.left) / whole.width : (clientY - whole.top) / whole.height);
    setShare(to < SMALLEST ? 0 : to > 100 - SMALLEST ? 100 : to);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'Enter') toggle();
    else setShare(Math.max(0, Math.min(100, share + (KEY_STEPS[key] ?? 0))));
  };

  return (
    <div
      class={`split split-${direction}`}
      style={{ '--first': `${share}fr`, '--second': `${100 - share}fr` }}
    >
      <div class={share === 0 ? 'side collapsed' : 'side'}>{first}</div>
      <hr
        tabIndex={0}
        aria-label={label}
        aria-orientation={direction === 'row' ? 'vertical' : 'horizontal'}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onDblClick={toggle}
        onKeyDown={onKeyDown}
      />
      <div class={share === 100 ? 'side collapsed' : 'side'}>{second}</div>
    </div>
  );
}
