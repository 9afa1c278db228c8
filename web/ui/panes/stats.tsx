// What the shader costs, and the lines to look at.
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Location, Remark, Stats } from '../../compiler/types';
import css from '../explorer/costs.css?inline';
import { ESTIMATES, FIGURES } from '../explorer/figures';
import { type Mark, useSourceMarks } from '../explorer/marks';
import { Remarks } from '../explorer/Remarks';
import { chosenStep, StepChoice } from '../explorer/StepChoice';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { Styles } from '../widgets/Styles';
import { analyze } from '../workspace/analyze';
import type { Pane, PaneProps } from '../workspace/pane';
import type { Workspace } from '../workspace/workspace';

const MOST_BRANCHES = 100;

function marksOf(stats: Stats): Mark[] {
  const at = (location: Location | undefined, text: string): Mark[] =>
    location ? [{ tab: location.file, line: location.start.line, text }] : [];
  return [
    ...at(stats.peakLocation, `peak of ${stats.peakLiveScalars} live`),
    ...stats.divergentBranches.flatMap(({ location }) => at(location, 'divergent branch')),
    ...stats.indexedArrays.flatMap(({ location }) => at(location, 'computed index')),
    ...stats.uniformWork.flatMap(({ location, instructions }) =>
      at(location, `${instructions} the same for every pixel`),
    ),
  ];
}

function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Findings({ workspace, stats }: { workspace: Workspace; stats: Stats }): JSX.Element {
  const list = (title: string, remarks: Remark[]) =>
    remarks.length > 0 && (
      <Section title={title}>
        <Remarks workspace={workspace} remarks={remarks} />
      </Section>
    );
  const peak = {
    message: `${counted(stats.peakLiveScalars, 'scalar')} at once`,
    location: stats.peakLocation,
  };
  const arrays = stats.indexedArrays.map(({ name, scalars, location }) => ({
    message: `\`${name}\`, of ${counted(scalars, 'scalar')}, may not fit in registers`,
    location,
  }));
  const uniform = stats.uniformWork.map(({ instructions, location }) => ({
    message: `${counted(instructions, 'instruction')} that the host could run once`,
    location,
  }));
  const hidden = stats.divergentBranches.length - MOST_BRANCHES;
  return (
    <>
      {list('Peak of live scalars', [peak])}
      {stats.divergentBranches.length > 0 && (
        <Section title="Divergent branches">
          {stats.divergentBranches.slice(0, MOST_BRANCHES).map(({ location, copies, reasons }, index) => (
            <details key={index}>
              <summary>
                {location ? `${location.file}, line ${location.start.line}` : 'Added by the compiler'}
                {copies > 1 && `, ${copies} times`}
              </summary>
              <Remarks
                workspace={workspace}
                remarks={[...reasons, { message: 'so this branch diverges', location }]}
              />
            </details>
          ))}
          {hidden > 0 && <p class="note">and {hidden} more</p>}
        </Section>
      )}
      {list('Arrays with computed indices', arrays)}
      {list('The same for every pixel', uniform)}
    </>
  );
}

function StatsOutput(props: PaneProps): JSX.Element {
  const { workspace, compiled } = props;
  const step = chosenStep(props);
  const { value: stats, error } = useLoaded(() => analyze('stats', compiled.request, step), [compiled, step]);
  useSourceMarks(
    workspace,
    useMemo(() => stats && marksOf(stats), [stats]),
  );
  return (
    <div class="listing">
      <Styles css={css} />
      <div class="toolbar">
        <StepChoice {...props} />
        <span class="caption" title={ESTIMATES}>
          {ESTIMATES}
        </span>
      </div>
      {stats ? (
        <div class="costs">
          <table class="figures">
            <tbody>
              {FIGURES.map(({ label, of }, index) => (
                <tr key={index}>
                  <th scope="row">{label}</th>
                  <td>{of(stats).toLocaleString('en')}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <div>
            <Findings workspace={workspace} stats={stats} />
          </div>
        </div>
      ) : (
        <p class="empty">{error?.message}</p>
      )}
    </div>
  );
}

export const pane: Pane = { View: StatsOutput };
