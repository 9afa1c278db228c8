// The watches: expressions whose values follow the run.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Language } from '../../compiler/types';
import { IconButton } from '../widgets/Icon';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';
import { evaluate, type Finding, type Run } from './run';
import type { Activation } from './timeline';
import { typeNameIn } from './type-names';
import { valueText } from './values';

interface WatchesProps {
  /** The one in which to name types. */
  language?: Language;
  workspace: Workspace;
  run: Run;
  stop: number;
  activation: Activation;
}

/** What each watch gave last, and where that was. It stays in view until the next value comes. */
type Findings = Map<string, { finding: Finding; activation: Activation }>;

function useFindings({ workspace, run, stop, activation }: WatchesProps): Findings {
  const { watches } = workspace.view.value;
  const [findings, setFindings] = useState<Findings>(new Map());
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isCurrent = true;
    // The stops that the slider passes while the compiler is busy are never asked about.
    queue.current = queue.current.then(async () => {
      for (const text of watches ?? []) {
        if (!isCurrent) return;
        const finding = await evaluate(run, text, activation, [stop]);
        setFindings((old) => new Map(old).set(text, { finding, activation }));
      }
    });
    return () => {
      isCurrent = false;
    };
  }, [watches, activation]);
  return findings;
}

function Found({ finding, language }: { finding?: Finding; language?: Language }): JSX.Element {
  if (!finding) return <small>…</small>;
  if ('value' in finding)
    return <code title={typeNameIn(language, finding.value.type.name)}>{valueText(finding.value)}</code>;
  return (
    <small>
      <Prose text={finding.problem} />
    </small>
  );
}

export function Watches(props: WatchesProps): JSX.Element {
  const { workspace, language, activation } = props;
  const { watches = [] } = workspace.view.value;
  const findings = useFindings(props);
  const add = (input: HTMLInputElement) => {
    if (input.value.trim()) workspace.look({ watches: [...new Set([...watches, input.value.trim()])] });
    input.value = '';
  };
  return (
    <section aria-label="Watches">
      <h2>Watches</h2>
      <ul>
        {watches.map((text) => (
          <li key={text} aria-busy={findings.get(text)?.activation !== activation}>
            <span>
              <code>{text} = </code>
              <Found language={language} finding={findings.get(text)?.finding} />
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
