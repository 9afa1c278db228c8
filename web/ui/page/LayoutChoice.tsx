// Which layout the page has, and the buttons that choose it.

import { type Signal, useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { lessonNeedsCode } from '../lessons/state';
import { changeSettings, LAYOUT_NAMES, type LayoutName, settings } from '../session/settings';
import { Icon } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';
import { LAYOUTS, layoutShowing } from './layouts';
import { screen } from './screen';

/**
 * A wide screen keeps the user's choice, but Debug only for what opens with its debugger. A phone hides a pane, so
 * it turns to whichever is needed.
 */
export function useLayout(workspace: Workspace): Signal<LayoutName> {
  const layout = useSignal(settings.peek().layout);
  const isPhone = () => screen.peek() !== 'wide';
  useSignalEffect(() =>
    workspace.opened.subscribe(() => {
      if (isPhone() || settings.peek().layout === 'debug')
        layout.value = lessonNeedsCode.peek() ? 'write' : layoutShowing(workspace.view.peek());
    }),
  );
  useSignalEffect(() => {
    const movesCursor = workspace.destination.value?.column !== undefined;
    if (movesCursor && isPhone() && layout.peek() === 'inspect') layout.value = 'write';
  });
  return layout;
}

interface LayoutChoiceProps {
  workspace: Workspace;
  layout: Signal<LayoutName>;
}

export function LayoutChoice({ workspace, layout }: LayoutChoiceProps): JSX.Element {
  const choose = (name: LayoutName) => {
    layout.value = name;
    if (screen.value === 'wide') changeSettings({ layout: name });
    if (name === 'debug') workspace.look({ output: 'debug' });
    else if (workspace.view.value.output === 'debug') workspace.look({ output: 'ir' });
  };
  return (
    <nav class="layouts" aria-label="Layouts">
      {LAYOUT_NAMES.map((name) => (
        <button
          key={name}
          type="button"
          title={LAYOUTS[name].hint}
          aria-pressed={name === layout.value}
          onClick={() => choose(name)}
        >
          <Icon name={LAYOUTS[name].icon} />
          {LAYOUTS[name].label}
        </button>
      ))}
    </nav>
  );
}
