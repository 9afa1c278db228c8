// The debugger's smaller lists: the calls and the breakpoints.

import type { JSX } from 'preact';
import { tabsOf } from '../../project/edit';
import type { Breakpoint } from '../../project/model';
import { IconButton } from '../widgets/Icon';
import { inEditor } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { targetOf } from './breakpoints';
import type { Run } from './run';
import type { Activation } from './timeline';

interface CallStackProps {
  run: Run;
  stack: Activation[];
  chosen: Activation;
  onChoose(level: number): void;
}

export function CallStack({ run, stack, chosen, onChoose }: CallStackProps): JSX.Element {
  const placeOf = ({ site: { source, line } }: Activation): string => {
    const isIncluded = !run.listing && source >= run.asked.request.sources.length;
    return `${isIncluded ? `${run.sources[source]?.name} ` : ''}line ${line}`;
  };
  return (
    <section aria-label="Call stack">
      <h2>Call stack</h2>
      <ul>
        {stack.map((activation, level) => (
          <li key={level}>
            <button
              type="button"
              class="call"
              aria-pressed={activation === chosen}
              onClick={() => onChoose(level)}
            >
              <code>{activation.site.function}</code> <span class="place">{placeOf(activation)}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Says where a breakpoint stops the run, if that is not on its own line. */
function noteOn(workspace: Workspace, run: Run, breakpoint: Breakpoint): string | undefined {
  const { tab } = breakpoint;
  if (!run.sources.some(({ name }) => name === tab)) return undefined;
  const target = targetOf(workspace, run, breakpoint);
  if (!target) return 'Never stops: no code that can run is here.';
  if (target.stopsOn === target.line) return undefined;
  const line = inEditor(workspace, { tab, line: target.stopsOn })?.line ?? target.stopsOn;
  return `Stops on line ${line}.`;
}

export function Breakpoints({ workspace, run }: { workspace: Workspace; run: Run }): JSX.Element {
  const { breakpoints = [] } = workspace.view.value;
  const replace = (index: number, ...replacement: Breakpoint[]) =>
    workspace.look({ breakpoints: breakpoints.toSpliced(index, 1, ...replacement) });
  const nameOf = ({ tab, line }: Breakpoint) =>
    `${tabsOf(workspace.project.value).length > 1 ? `${tab} ` : ''}line ${line}`;
  return (
    <section aria-label="Breakpoints">
      <h2>Breakpoints</h2>
      {breakpoints.length === 0 && <small>Click left of a line’s number, or press F9 on the line.</small>}
      <ul>
        {breakpoints.map((breakpoint, index) => (
          <li key={nameOf(breakpoint)} class="breakpoint-row">
            <span class="place">{nameOf(breakpoint)}</span>
            <input
              aria-label={`Condition on ${nameOf(breakpoint)}`}
              placeholder="always"
              spellcheck={false}
              value={breakpoint.condition ?? ''}
              onInput={(event) => replace(index, { ...breakpoint, condition: event.currentTarget.value })}
            />
            <IconButton
              icon="close"
              label={`Remove the breakpoint on ${nameOf(breakpoint)}`}
              onClick={() => replace(index)}
            />
            <small>{noteOn(workspace, run, breakpoint)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
