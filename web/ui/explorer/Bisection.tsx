// Finds the pass that changes the picture, by binary search over the pipeline.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import { bisect, differenceOf } from '../workspace/difference';
import type { PaneProps } from '../workspace/pane';
import { passesOf, tabOf } from '../workspace/pipeline';
import { redraw, replayOf, withPasses } from '../workspace/redraw';
import { stepKeys } from '../workspace/steps';
import { Pictures, type PicturesProps } from './Pictures';
import css from './tools.css?inline';

interface Finding extends PicturesProps {
  verdict: string;
  /** The pass at fault, as the view names it. */
  step?: string;
}

async function search(
  { workspace, compiled }: PaneProps,
  onDraw: (length: number) => void,
): Promise<Finding> {
  const [passes, replay] = [passesOf(compiled), await replayOf(workspace, tabOf(compiled))];
  const isOnScreen = !replay.isBottomUp;
  const after = (length: number) => {
    onDraw(length);
    return redraw(workspace, replay, withPasses(compiled.request, passes.slice(0, length)));
  };
  const [plain, whole] = [await after(0), await redraw(workspace, replay, compiled.request)];
  if (differenceOf(plain, whole, isOnScreen).count === 0) {
    const verdict = 'No pass changed the picture. It looks the same with no optimizing at all.';
    return { verdict, isOnScreen, pictures: [plain, whole], captions: ['Not optimized', 'Optimized'] };
  }

  const differs = async (length: number) => differenceOf(plain, await after(length), isOnScreen).count > 0;
  const length = await bisect(passes.length, differs);
  const { steps } = compiled.summary;
  const step = stepKeys(steps).filter((_, index) => steps[index]?.phase === 'optimize')[length - 1];
  return {
    verdict: `The pass \`${passes[length - 1]}\` changed the picture. It is number ${length} of ${passes.length}.`,
    step,
    isOnScreen,
    pictures: [await after(length - 1), await after(length)],
    captions: ['Before it', 'After it'],
  };
}

export function Bisection(props: PaneProps): JSX.Element {
  const [length, setLength] = useState(0);
  const { value: finding, error } = useLoaded(() => search(props, setLength), [props.compiled]);
  const show = ({ currentTarget }: Event) => {
    props.workspace.look({ step: finding?.step });
    (currentTarget as Element).closest('dialog')?.dispatchEvent(new Event('cancel'));
  };
  return (
    <>
      <Styles css={css} />
      <p role="status" class={error ? 'error' : 'verdict'}>
        <Prose text={finding?.verdict ?? error?.message ?? `Drawing it after ${counted(length, 'step')}…`} />
      </p>
      {finding && <Pictures {...finding} />}
      {finding?.step && (
        <div>
          <button type="button" class="primary" onClick={show}>
            Show what it did
          </button>
        </div>
      )}
    </>
  );
}
