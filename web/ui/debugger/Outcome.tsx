// How a run ended: its colour beside the GPU's, and anything that went wrong on the way.
import type { JSX } from 'preact';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { gap, isVisible } from '../workspace/difference';
import { colorOnGpu } from './capture';
import { NonFiniteStory } from './NonFiniteStory';
import type { Run } from './run';
import { numberText, valueText, vectorOf } from './values';

function Color({ rgba, isSound }: { rgba: number[]; isSound: boolean }): JSX.Element {
  if (isSound) {
    const [left, right] = rgba.map((part) => numberText(Math.fround(part), 'float', 4));
    return <code>{`left ${left}, right ${right}`}</code>;
  }
  const percentages = rgba.slice(0, 3).map((part) => `${100 * Math.min(1, part || 0)}%`);
  return (
    <>
      <span class="chip" style={{ background: `rgb(${percentages.join(' ')})` }} />
      <code>{valueText(vectorOf('float', rgba.map(Math.fround)), 4)}</code>
    </>
  );
}

function Colors({ run }: { run: Run }): JSX.Element {
  const { color } = run.timeline.recording;
  const loaded = useLoaded(
    async () => ({ run, gpu: await colorOnGpu(run.captured, run.pixel) }),
    [run],
  ).value;
  const gpu = loaded?.run === run ? loaded.gpu : undefined;
  if (!color) return <>The pixel was discarded.</>;
  const isSound = run.asked.request.pass === 'sound';
  const isOnScreen = !run.captured.replay.isBottomUp;
  const differs = gpu?.some((part, index) => isVisible(gap(part, color[index] ?? 0, isOnScreen)));
  return (
    <>
      <Color rgba={color} isSound={isSound} /> {gpu && !differs && 'as on the GPU'}
      {gpu && differs && (
        <strong title="GPUs approximate sin, pow and texture filtering, and are free to treat NaN their own way.">
          The GPU’s {isSound ? 'sample' : 'colour'} differs: <Color rgba={gpu} isSound={isSound} />
        </strong>
      )}
    </>
  );
}

export function Outcome({
  run,
  stop,
  onGo,
}: {
  run: Run;
  stop: number;
  onGo(stop: number): void;
}): JSX.Element {
  const { timeline, captured } = run;
  const { failure, isCutShort, nonFinite, instructions } = timeline.recording;
  return (
    <div class="outcome-of-run" role="status">
      <p>
        {failure ? (
          <span class="error">The run stopped at {failure}.</span>
        ) : (
          captured.stage === 'fragment' && <Colors run={run} />
        )}
        <span class="place">{counted(instructions, 'instruction')}</span>
      </p>
      {run.isNearest && (
        <p>
          <strong>Nothing runs there. This is the nearest, at {run.pixel.join(', ')}.</strong>
        </p>
      )}
      {captured.warnings.map((warning) => (
        <p key={warning}>
          <strong>
            <Prose text={warning} />
          </strong>
        </p>
      ))}
      {isCutShort && (
        <p>
          <strong>
            This run is too long to keep. Only its first {counted(timeline.last + 1, 'step')} are recorded.
          </strong>
        </p>
      )}
      {nonFinite && <NonFiniteStory timeline={timeline} origin={nonFinite} stop={stop} onGo={onGo} />}
    </div>
  );
}
