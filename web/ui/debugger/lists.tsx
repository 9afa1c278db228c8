// The debugger's smaller lists: the calls, the watches and the breakpoints.
import type { JSX } from 'preact';
import type { Breakpoint } from '../../project/model';
import { IconButton } from '../widgets/Icon';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';
import { type Lookup, parseExpression } from './expression';
import type { Activation } from './timeline';
import { valueText } from './values';

interface CallStackProps {
  stack: Activation[];
  chosen: Activation;
  onChoose(level: number): void;
}

export function CallStack({ stack, chosen, onChoose }: CallStackProps): JSX.Element {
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
              <code>{activation.site.function}</code> <span class="place">line {activation.site.line}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Watched({ text, lookup }: { text: string; lookup: Lookup }): JSX.Element {
  try {
    return <code>{valueText(parseExpression(text)(lookup))}</code>;
  } catch (error) {
    return (
      <small>
        <Prose text={(error as Error).message} />
      </small>
    );
  }
}

export function Watches({ workspace, lookup }: { workspace: Workspace; lookup: Lookup }): JSX.Element {
  const { watches = [] } = workspace.view.value;
  const add = (input: HTMLInputElement) => {
    if (input.value.trim()) workspace.look({ watches: [...new Set([...watches, input.value.trim()])] });
    input.value = '';
  };
  return (
    <section aria-label="Watches">
      <h2>Watches</h2>
      <ul>
        {watches.map((text) => (
          <li key={text}>
            <span>
              <code>{text} = </code>
              <Watched text={text} lookup={lookup} />
            </span>
            <IconButton
              icon="close"
              label={`Stop watching ${text}`}
              onClick={() => workspace.look({ watches: watches.filter((other) => other !== text) })}
            />
          </li>
        ))}
      </ul>
      <input
        aria-label="Add a watch"
        placeholder="length(p) - 1.0"
        spellcheck={false}
        onChange={(event) => add(event.currentTarget)}
      />
    </section>
  );
}

export function Breakpoints({ workspace }: { workspace: Workspace }): JSX.Element {
  const { breakpoints = [] } = workspace.view.value;
  const replace = (index: number, ...replacement: Breakpoint[]) =>
    workspace.look({ breakpoints: breakpoints.toSpliced(index, 1, ...replacement) });
  const nameOf = ({ tab, line }: Breakpoint) =>
    `${workspace.project.value.passes.length > 1 ? `${tab} ` : ''}line ${line}`;
  return (
    <section aria-label="Breakpoints">
      <h2>Breakpoints</h2>
      {breakpoints.length === 0 && <small>Click left of a line’s number, or press F9 on the line.</small>}
      <ul>
        {breakpoints.map((breakpoint, index) => (
          <li key={nameOf(breakpoint)}>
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
          </li>
        ))}
      </ul>
    </section>
  );
}
