// Chooses the pass after which an analysis looks at the IR. The choice is shared with the IR's own pane.
import type { JSX } from 'preact';
import type { Step } from '../../compiler/types';
import { Select } from '../widgets/fields';
import type { PaneProps } from '../workspace/pane';
import { stepKeys } from '../workspace/steps';

/** Costs are of the code that optimizing leaves. What WebGPU needs after that, a driver undoes. */
export function lastOptimized(steps: Step[]): number {
  return steps.findLastIndex(({ phase }) => phase === 'read' || phase === 'adapt' || phase === 'optimize');
}

export function chosenStep({ workspace, compiled: { summary } }: PaneProps): number {
  const chosen = stepKeys(summary.steps).indexOf(workspace.view.value.step ?? '');
  return chosen < 0 ? lastOptimized(summary.steps) : chosen;
}

export function StepChoice({ workspace, compiled: { summary } }: PaneProps): JSX.Element {
  const { step } = workspace.view.value;
  const keys = stepKeys(summary.steps).filter((key, index) => key === step || summary.steps[index]?.changed);
  return (
    <Select
      label="Pass"
      options={[[undefined, 'After optimizing'], ...keys.map((key) => [key, `After ${key}`] as const)]}
      value={keys.find((key) => key === step)}
      onChange={(step) => workspace.look({ step })}
    />
  );
}
