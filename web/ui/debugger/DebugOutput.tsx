// The debugger's tab: chooses an invocation and the code to follow it through, and has it recorded.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { PassName } from '../../project/model';
import { SAMPLE_RATE } from '../../render/core/inputs';
import type { ScenePass } from '../../render/core/scene';
import { SOUND_BLOCK } from '../../render/targets';
import { NumberInput, optionsOf, Select } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import type { PaneProps } from '../workspace/pane';
import { tabOf } from '../workspace/pipeline';
import { replayOf } from '../workspace/redraw';
import { stepKeys } from '../workspace/steps';
import type { Workspace } from '../workspace/workspace';
import { type Capture, capture } from './capture';
import css from './debugger.css?inline';
import { entriesOf, passOf } from './entries';
import { FrameView, type Probing, selectedExpression } from './FrameView';
import { type Run, record } from './run';
import { Stepper } from './Stepper';

const FACES = ['+x', '−x', '+y', '−y', '+z', '−z'].map((name, index) => [index, `Face ${name}`] as const);
const HEAT_MAP: Probing = { probe: 'work', title: 'Instructions run for each pixel, before optimizing' };

/** What the one or two numbers that choose an invocation are called. */
function labelsOf(tab: PassName, stage: string | undefined, pass: ScenePass | undefined): [string, string?] {
  if (tab === 'Sound') return ['Sample'];
  if (stage !== 'vertex') return ['x', 'y'];
  const { instances = 1, isPerInstance } = pass?.draw ?? {};
  return instances > 1 || isPerInstance ? ['Vertex', 'Instance'] : ['Vertex'];
}

/** Sound is drawn a block at a time, row by row. */
function placeOfSample(sample: number): { first: number; pixel: [number, number] } {
  const { width, height } = SOUND_BLOCK;
  const within = sample % (width * height);
  return { first: sample - within, pixel: [within % width, Math.floor(within / width)] };
}

function choose(workspace: Workspace, pixel: [number, number]): void {
  workspace.player.pause();
  workspace.look({ pixel, stop: undefined });
}

function Coordinates({
  workspace,
  labels,
}: {
  workspace: Workspace;
  labels: [string, string?];
}): JSX.Element {
  const [x = 0, y = 0] = workspace.view.value.pixel ?? [];
  const [first, second] = labels;
  const isPlace = first === 'x';
  return (
    <>
      {isPlace ? 'At' : first}
      <NumberInput label={first} min={0} max={1e8} value={x} onChange={(x) => choose(workspace, [x, y])} />
      {!isPlace && second}
      {second && (
        <NumberInput label={second} min={0} max={1e6} value={y} onChange={(y) => choose(workspace, [x, y])} />
      )}
    </>
  );
}

function invitation(tab: PassName, stage: string | undefined): string {
  if (tab === 'Sound')
    return `Type the number of a sample, at ${SAMPLE_RATE.toLocaleString('en')} a second, to see how it was computed.`;
  if (stage === 'vertex') return 'Type the index of a vertex to see how it was computed.';
  if (tab === 'Cube A') return 'Choose a face, and type a position on it, to see how it was computed.';
  if (stage === 'compute') return 'Type the position of an invocation, or click the picture, to see it run.';
  return 'Click a pixel of the picture to see how it was computed.';
}

export function DebugOutput({ workspace, compiled }: PaneProps): JSX.Element {
  const { request, summary } = compiled;
  const { player, view } = workspace;
  const tab = tabOf(compiled);
  const { through, pixel } = view.value;
  const pass = passOf(workspace, compiled);
  const entries = entriesOf(compiled, pass);
  const entry = entries.find(({ name }) => name === view.value.entry) ?? entries[0];
  const [face, setFace] = useState(0);
  const sample = tab === 'Sound' && pixel ? placeOfSample(pixel[0]) : undefined;
  const hostPasses = pass?.hosting?.passes ?? [];
  const [chosenPass, setChosenPass] = useState(Infinity);
  const hostPass = Math.max(0, Math.min(chosenPass, hostPasses.length - 1));
  const part = sample?.first ?? (tab === 'Cube A' ? face : hostPass);
  const [drawn, setDrawn] = useState<Probing | undefined>(undefined);
  // The heat map is part of the view, so that links and lessons keep it.
  const probing = view.value.showsHeatMap ? HEAT_MAP : drawn;
  const setProbing = (wanted: Probing | undefined) => {
    setDrawn(wanted === HEAT_MAP ? undefined : wanted);
    workspace.look({ showsHeatMap: wanted === HEAT_MAP || undefined });
  };
  const isPlaying = useComputed(() => workspace.status.value.isPlaying).value;
  const problem = useComputed(() => workspace.status.value.problem).value;
  const frame = useComputed(() => {
    const { isPlaying, shown } = workspace.status.value;
    return isPlaying || !shown || shown !== workspace.running.value?.scene
      ? undefined
      : player.renderer?.lastFrame;
  }).value;
  useEffect(() => pixel && player.pause(), [pixel]);

  // The target's required passes change the IR's inputs and its origin, so they are not offered.
  const keys = stepKeys(summary.steps);
  const steps = summary.steps.map((step, index) => ({ ...step, index, key: keys[index] }));
  const choices = steps.filter(({ phase, changed }) => phase === 'read' || (changed && phase === 'optimize'));
  const step = choices.find(({ key }) => key === through)?.index;
  const inputs = useMemo(() => {
    let captured: Promise<Capture> | undefined;
    return () =>
      (captured ??= replayOf(workspace, tab, part).then((replay) =>
        capture(workspace, request, replay, entry?.name, pass),
      ));
  }, [request, frame, part, entry?.name]);
  const question = useMemo(() => ({}), [inputs, pixel, step]);
  const { value, error } = useLoaded(async () => {
    if (!pixel || !frame) return value;
    return { question, run: await record(request, await inputs(), sample?.pixel ?? pixel, step) };
  }, [question]) as { value?: { question: object; run: Run }; error?: Error };

  const selected = selectedExpression(workspace, request);
  const shown = probing && (probing.request ?? request) === request ? probing : undefined;
  const probe = (wanted: Probing | undefined) => {
    player.pause();
    setProbing(wanted);
  };
  const isFragment = entry?.stage === 'fragment';
  const waiting = () => {
    if (!workspace.running.value || problem) return 'The debugger needs a picture, and the preview has none.';
    if (!pixel || isPlaying) return invitation(tab, entry?.stage);
    return error?.message ?? 'Recording…';
  };
  return (
    <div class="listing debugger">
      <Styles css={css} />
      <div class="toolbar">
        {entries.length > 1 && (
          <Select
            label="Entry point"
            options={optionsOf(entries.map(({ name }) => name))}
            value={entry?.name ?? ''}
            onChange={(entry) => workspace.look({ entry, stop: undefined })}
          />
        )}
        <Coordinates workspace={workspace} labels={labelsOf(tab, entry?.stage, pass)} />
        {tab === 'Cube A' && <Select label="Face" options={FACES} value={face} onChange={setFace} />}
        {hostPasses.length > 1 && (
          <Select
            label="Host’s pass"
            options={hostPasses.map(
              ({ target = 'picture' }, index) => [index, `Pass ${index}: ${target}`] as const,
            )}
            value={hostPass}
            onChange={setChosenPass}
          />
        )}
        <Select
          label="Step through"
          options={[[undefined, 'Source'], ...choices.map(({ key }) => [key, `IR after ${key}`] as const)]}
          value={keys[step ?? -1]}
          onChange={(through) => workspace.look({ through, stop: undefined })}
        />
        <span class="spacer" />
        {isFragment && (
          <>
            <button
              type="button"
              class="quiet"
              disabled={!selected}
              title="Select an expression in the source, and see its value over the whole frame"
              onClick={() => probe(selected)}
            >
              Draw selection
            </button>
            <button
              type="button"
              class="quiet"
              aria-pressed={shown === HEAT_MAP}
              onClick={() => probe(shown === HEAT_MAP ? undefined : HEAT_MAP)}
            >
              Heat map
            </button>
          </>
        )}
      </div>
      {shown && frame && isFragment && (
        <FrameView
          {...{ workspace, tab, request, frame, part }}
          probing={shown}
          onClose={() => setProbing(undefined)}
        />
      )}
      {value && pixel && !isPlaying && workspace.running.value ? (
        <Stepper workspace={workspace} run={value.run} isOutdated={value.question !== question} />
      ) : (
        <p class="empty">
          <Prose text={waiting()} />
          {(!pixel || isPlaying) && workspace.running.value && (
            <button type="button" class="quiet offer" onClick={() => choose(workspace, pixel ?? [0, 0])}>
              Record this one
            </button>
          )}
        </p>
      )}
    </div>
  );
}
