// A button that opens a list of commands.
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { indexAfterKey } from './hooks';

export interface MenuItem {
  label: string;
  hint?: string;
  disabled?: boolean;
  run(): unknown;
}

interface MenuProps {
  /** Needed where the button shows only an icon. */
  label?: string;
  class?: string;
  items: MenuItem[];
  children: ComponentChildren;
}

const MARGIN = 8;

export function Menu({ label, class: className = 'quiet', items, children }: MenuProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const entries = () => [...(list.current?.querySelectorAll<HTMLElement>('button:enabled') ?? [])];

  const open = ({ currentTarget }: MouseEvent) => {
    const menu = list.current;
    if (!menu) return;
    const { left, bottom } = (currentTarget as HTMLElement).getBoundingClientRect();
    menu.showPopover();
    menu.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - menu.offsetWidth - MARGIN))}px`;
    menu.style.top = `${Math.max(MARGIN, Math.min(bottom + 4, innerHeight - menu.offsetHeight - MARGIN))}px`;
    entries()[0]?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Tab') list.current?.hidePopover();
    const all = entries();
    const next = all[indexAfterKey(event.key, all.indexOf(event.target as HTMLElement), all.length) ?? -1];
    if (next) event.preventDefault();
    next?.focus();
  };
  const choose = (item: MenuItem) => {
    list.current?.hidePopover();
    item.run();
  };

  return (
    <>
      <button
        type="button"
        class={className}
        aria-haspopup="menu"
        aria-label={label}
        title={label}
        onClick={open}
      >
        {children}
      </button>
      <div ref={list} class="menu" role="menu" popover="auto" onKeyDown={onKeyDown}>
        {items.map((item) => (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            disabled={item.disabled}
            onClick={() => choose(item)}
          >
            {item.label}
            {item.hint && <small>{item.hint}</small>}
          </button>
        ))}
      </div>
    </>
  );
}
