// The compiler's passes, with the size of the module after each. Those that changed nothing are folded away.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Step } from '../../compiler/types';
import { indexAfterKey } from '../widgets/hooks';
import { counted } from '../widgets/labels';

interface PassListProps {
  steps: Step[];
  /** The index of the chosen step, or -1 for none. */
  selected: number;
  /** Whether the user has changed which passes run. */
  isCustom: boolean;
  onSelect(index: number): void;
  onEdit(): void;
}

function Growth({ by }: { by: number }): JSX.Element {
  return (
    <span class={by > 0 ? 'grew' : 'shrank'}>{by === 0 ? '' : `${by > 0 ? '+' : '−'}${Math.abs(by)}`}</span>
  );
}

/** Scrolls only the list. `scrollIntoView` would also scroll the page around an embed. */
function revealSelected(list: HTMLElement | null): void {
  const option = list?.querySelector<HTMLElement>('[aria-selected="true"]');
  if (!list || !option) return;
  const lowest = option.offsetTop + option.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(option.offsetTop, Math.max(list.scrollTop, lowest));
  // In a narrow pane the list is a row.
  list.scrollLeft = option.offsetLeft + (option.offsetWidth - list.clientWidth) / 2;
}

export function PassList({ steps, selected, isCustom, onSelect, onEdit }: PassListProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [showsIdle, setShowsIdle] = useState(false);
  const all = steps.map((step, index) => ({ ...step, index, isIdle: index > 0 && !step.changed }));
  const listed = all.filter(({ isIdle, index }) => showsIdle || !isIdle || index === selected);
  useEffect(() => revealSelected(list.current), [selected, showsIdle]);

  const onKeyDown = (event: KeyboardEvent) => {
    const current = listed.findIndex(({ index }) => index === selected);
    const next = listed[indexAfterKey(event.key, current, listed.length) ?? -1];
    if (!next) return;
    event.preventDefault();
    onSelect(next.index);
  };
  return (
    <div class="passes">
      <div class="passes-head" aria-hidden="true">
        <span title="The passes, in the order in which they ran">Pass</span>
        <span title="Instructions after the pass">Size</span>
        <span title="Instructions that the pass added or removed">Change</span>
        <span title="Milliseconds that the pass took">ms</span>
      </div>
      <div
        ref={list}
        role="listbox"
        aria-label="Passes"
        aria-activedescendant={selected < 0 ? undefined : `step-${selected}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {listed.map(({ name, instructions, milliseconds, index, isIdle }) => (
          <button
            key={index}
            type="button"
            role="option"
            id={`step-${index}`}
            class={isIdle ? 'idle' : undefined}
            title={`${name} took ${milliseconds.toFixed(1)} ms and left ${counted(instructions, 'instruction')}`}
            tabIndex={-1}
            aria-selected={index === selected}
            onClick={() => {
              onSelect(index);
              list.current?.focus();
            }}
          >
            <span>{name}</span> <span>{instructions}</span>{' '}
            <Growth by={instructions - (steps[index - 1]?.instructions ?? instructions)} />{' '}
            <span>{milliseconds < 9.95 ? milliseconds.toFixed(1) : Math.round(milliseconds)}</span>
          </button>
        ))}
      </div>
      <div class="passes-foot">
        <button
          type="button"
          class="quiet"
          title="Passes that changed nothing"
          onClick={() => setShowsIdle(!showsIdle)}
        >
          {showsIdle ? 'Hide' : 'Show'} {all.filter(({ isIdle }) => isIdle).length} idle
        </button>
        <button
          type="button"
          class={isCustom ? 'quiet offer' : 'quiet'}
          aria-label={isCustom ? 'Edited pipeline' : 'Edit the pipeline'}
          onClick={onEdit}
        >
          {isCustom ? 'Edited' : 'Edit'}
        </button>
      </div>
    </div>
  );
}
