// A row of tabs, with the arrow keys, and the panel that they control.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { indexAfterKey } from './hooks';

export interface Tab<Id> {
  id: Id;
  label: string;
  /** Shown as a dot. */
  severity?: 'error' | 'warning';
}

interface TabsProps<Id> {
  /** Starts the ids that tie the tabs to their panel. */
  name: string;
  label: string;
  tabs: Tab<Id>[];
  selected: Id;
  onSelect(id: Id): void;
}

const tabId = (name: string, id: string) => `${name}-${id.replaceAll(' ', '-')}`;

export function Tabs<Id extends string>({
  name,
  label,
  tabs,
  selected,
  onSelect,
}: TabsProps<Id>): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  // `scrollIntoView` would also scroll the page that an embed is in.
  useLayoutEffect(() => {
    const row = list.current;
    if (!row) return;
    const observer = new ResizeObserver(() => {
      const tab = row.querySelector('[aria-selected=true]')?.getBoundingClientRect();
      const { left, right } = row.getBoundingClientRect();
      if (tab) row.scrollLeft += Math.min(tab.left - left, Math.max(0, tab.right - right));
    });
    observer.observe(row);
    return () => observer.disconnect();
  }, [selected]);
  const onKeyDown = (event: KeyboardEvent) => {
    const current = tabs.findIndex(({ id }) => id === selected);
    const index = indexAfterKey(event.key, current, tabs.length) ?? -1;
    const next = tabs[index];
    if (!next) return;
    event.preventDefault();
    onSelect(next.id);
    ((event.currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={onKeyDown}>
      {tabs.map(({ id, label, severity }) => (
        <button
          key={id}
          type="button"
          role="tab"
          id={tabId(name, id)}
          class={severity}
          aria-selected={id === selected}
          aria-controls={id === selected ? `${name}-panel` : undefined}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

interface TabPanelProps {
  name: string;
  selected: string;
  children: ComponentChildren;
}

export function TabPanel({ name, selected, children }: TabPanelProps): JSX.Element {
  return (
    <div class="tab-panel" role="tabpanel" id={`${name}-panel`} aria-labelledby={tabId(name, selected)}>
      {children}
    </div>
  );
}
