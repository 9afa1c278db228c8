// The IR's basic blocks: as a flow graph with its loops, as a dominator tree, or in the listing.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { functionNames } from '../../compiler/listing';
import { AnalysisOutput } from '../explorer/AnalysisOutput';
import { GraphView } from '../explorer/GraphOutput';
import { useSourceMarks } from '../explorer/marks';
import { chosenStep, StepChoice } from '../explorer/StepChoice';
import { optionsOf, Select } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { analyze } from '../workspace/analyze';
import type { Pane, PaneProps } from '../workspace/pane';
import { sourcesOf } from '../workspace/places';

const FORMS = [
  ['graph', 'Flow graph'],
  ['tree', 'Dominator tree'],
  ['listing', 'In the IR'],
] as const;
type Form = (typeof FORMS)[number][0];

function Drawn({
  asTree,
  choice,
  ...props
}: PaneProps & { asTree: boolean; choice: JSX.Element }): JSX.Element {
  const { workspace, compiled } = props;
  const { request } = compiled;
  const step = chosenStep(props);
  const only = workspace.view.value.function;
  const { value, error } = useLoaded(async () => {
    const { listing, marks } = await analyze('view', request, step, 'dominators');
    const sources = sourcesOf(request);
    const placed = marks.map(({ place, text }) => ({
      ...place,
      tab: sources[place.source]?.name ?? '',
      text,
    }));
    // The longest function is the likeliest to have some control flow.
    const [longest] = listing.functions?.toSorted((a, b) => b.last - b.first - (a.last - a.first)) ?? [];
    return { request, step, placed, names: functionNames(listing), longest: longest?.name };
  }, [request, step]);
  useSourceMarks(workspace, value?.placed);
  const name = value?.names.find((name) => name === only) ?? value?.longest;
  const drawn = useLoaded(
    () => (value && name ? analyze('blockGraph', value.request, value.step, name, asTree) : undefined),
    [value, name, asTree],
  );
  return (
    <GraphView {...props} drawing={drawn.value} error={error ?? drawn.error} label="Blocks">
      {choice}
      <StepChoice {...props} />
      {value && value.names.length > 1 && (
        <Select
          label="Function"
          options={optionsOf(value.names)}
          value={name ?? ''}
          onChange={(name) => workspace.look({ function: name })}
        />
      )}
      <span class="caption">
        {asTree ? 'Every path to a block goes through those above it.' : 'A back edge closes each loop.'}
      </span>
    </GraphView>
  );
}

function DominatorsOutput(props: PaneProps): JSX.Element {
  const [form, setForm] = useState<Form>('graph');
  const choice = <Select label="Form" options={FORMS} value={form} onChange={setForm} />;
  if (form !== 'listing') return <Drawn {...props} asTree={form === 'tree'} choice={choice} />;
  return (
    <AnalysisOutput {...props} analysis="dominators">
      {choice}
    </AnalysisOutput>
  );
}

export const pane: Pane = { View: DominatorsOutput };
