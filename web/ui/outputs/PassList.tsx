// The compiler's passes, with the size of the module after each.
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Step } from '../../compiler/types';
import { indexAfterKey } from '../widgets/hooks';

interface PassListProps {
  steps: Step[];
  /** -1 for none. */
  selected: number;
  onSelect(index: number): void;
}

function Growth({ by }: { by: number }): JSX.Element {
  return (
    <span class={by > 0 ? 'grew' : 'shrank'}>{by === 0 ? '' : `${by > 0 ? '+' : '−'}${Math.abs(by)}`}</span>
  );
}

export function PassList({ steps, selected, onSelect }: PassListProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Not `scrollIntoView`, which would scroll a page around an embed too.
    const [box, option] = [list.current, list.current?.children[selected] as HTMLElement | undefined];
    if (!box || !option) return;
    const lowest = option.offsetTop + option.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(option.offsetTop, Math.max(box.scrollTop, lowest));
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent) => {
    const next = indexAfterKey(event.key, selected, steps.length);
    if (next === undefined) return;
    event.preventDefault();
    onSelect(next);
  };
  return (
    <div
      ref={list}
      class="passes"
      role="listbox"
      aria-label="Passes"
      aria-activedescendant={selected < 0 ? undefined : `step-${selected}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {steps.map(({ name, instructions, changed, milliseconds }, index) => (
        <button
          key={index}
          type="button"
          role="option"
          id={`step-${index}`}
          class={changed || index === 0 ? undefined : 'idle'}
          title={`${milliseconds.toFixed(1)} ms`}
          tabIndex={-1}
          aria-selected={index === selected}
          onClick={() => onSelect(index)}
        >
          <span>{name}</span> <span>{instructions}</span>{' '}
          <Growth by={instructions - (steps[index - 1]?.instructions ?? instructions)} />
        </button>
      ))}
    </div>
  );
}
