// Stands in for the header in presentation mode: chooses the panes, and leaves.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { PANE_NAMES } from '../../project/model';
import type { Workspace } from '../workspace/workspace';
import '../styles/presenting.css';

const LABELS = { source: 'Code', preview: 'Picture', output: 'Output' };

export function Presenter({ workspace }: { workspace: Workspace }): JSX.Element {
  const { presented = [] } = workspace.view.value;
  const leave = () => workspace.look({ presented: undefined });
  const stop = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // The button that had the focus has just been hidden.
    stop.current?.focus();
    const onKeyDown = ({ key, defaultPrevented }: KeyboardEvent) => {
      const closesSomething = defaultPrevented || document.querySelector('dialog, :popover-open');
      if (key === 'Escape' && !closesSomething) leave();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  const toggle = (pane: (typeof PANE_NAMES)[number]) => {
    const panes = PANE_NAMES.filter((name) => presented.includes(name) !== (name === pane));
    if (panes.length > 0) workspace.look({ presented: panes });
  };
  return (
    <header class="header presenter">
      <h1>{workspace.project.value.title}</h1>
      {PANE_NAMES.map((pane) => (
        <button
          key={pane}
          type="button"
          class="quiet"
          aria-pressed={presented.includes(pane)}
          onClick={() => toggle(pane)}
        >
          {LABELS[pane]}
        </button>
      ))}
      <button ref={stop} type="button" class="quiet" title="Escape" onClick={leave}>
        Stop presenting
      </button>
    </header>
  );
}
