// The variables that can be seen from a place in the run. Choosing one plots it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Language } from '../../compiler/types';
import { Plot } from './Plot';
import type { Run } from './run';
import type { Activation, Variable } from './timeline';
import { typeNameIn } from './type-names';
import { type Value, valueText } from './values';

/** An inlined function has thousands of values, and the latest are those that matter. */
const MOST_IR_VALUES = 40;

function ValueCell({ value, language }: { value: Value; language?: Language }): JSX.Element {
  return (
    <td
      class={value.numbers.every(Number.isFinite) ? undefined : 'error'}
      title={typeNameIn(language, value.type.name)}
    >
      {valueText(value)}
    </td>
  );
}

interface VariablesProps {
  run: Run;
  /** The one in which to name types. */
  language?: Language;
  activation: Activation;
  /** How many writes the run had made at the previous stop. Variables written since then are marked. */
  earlierWrites: number;
  onGo(stop: number): void;
}

export function Variables({ run, language, activation, earlierWrites, onGo }: VariablesProps): JSX.Element {
  const { timeline, captured } = run;
  const [plotted, setPlotted] = useState<number | undefined>(undefined);
  const all = timeline.variables(activation);
  const own = all.filter(({ isGlobal }) => !isGlobal);
  const locals = own[0]?.name.startsWith('%')
    ? own.toSorted((a, b) => b.write - a.write).slice(0, MOST_IR_VALUES)
    : own;

  const rows = (variable: Variable) => [
    <tr key={variable.id} class={variable.write >= earlierWrites ? 'changed' : undefined}>
      <th scope="row">
        <button
          type="button"
          title="Plot it"
          aria-pressed={variable.id === plotted}
          onClick={() => setPlotted(variable.id === plotted ? undefined : variable.id)}
        >
          {variable.name}
        </button>
      </th>
      <ValueCell language={language} value={timeline.value(variable)} />
    </tr>,
    variable.id === plotted && (
      <tr key="plot">
        <td colSpan={2}>
          <Plot timeline={timeline} variable={variable} frame={activation.frame} onGo={onGo} />
        </td>
      </tr>
    ),
  ];
  return (
    <section aria-label="Variables">
      <h2>Variables</h2>
      <table>
        <tbody>{locals.flatMap(rows)}</tbody>
      </table>
      {/* A vertex's or an invocation's results are globals. */}
      <details open={captured.stage !== 'fragment'}>
        <summary>Globals and uniforms</summary>
        <table>
          <tbody>
            {all.filter(({ isGlobal }) => isGlobal).flatMap(rows)}
            {[...captured.uniforms].map(([name, value]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <ValueCell language={language} value={value} />
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </section>
  );
}
