// Two pipelines side by side: their pictures, the difference between those, and their final IR.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { Options, Request } from '../../compiler/types';
import type { Shown } from '../code/CodeView';
import { SideBySide } from '../code/SideBySide';
import { EnteredInput, Field } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import { differenceOf } from '../workspace/difference';
import type { PaneProps } from '../workspace/pane';
import { momentOf } from '../workspace/photograph';
import { tabOf } from '../workspace/pipeline';
import { sourcesOf } from '../workspace/places';
import { redraw, replayOf } from '../workspace/redraw';
import type { Fault } from '../workspace/reducing';
import { Pictures, type PicturesProps } from './Pictures';
import { Reduction } from './Reduction';
import css from './tools.css?inline';

/** Each try draws two pictures, so they are kept small. */
const SHRINKING_WIDTH = 320;
const PRESETS = ['-O0', '-O1', '-O2', '-O2 --fast-math'];

/** A level, as the command line writes it, or else passes with commas between them. */
function optionsFrom(text: string): Options {
  const [, level, fastMath] = /^-O([012])( +--fast-math)?$/.exec(text.trim()) ?? [];
  if (!level) return { passes: text.split(/[\s,]+/).filter(Boolean) };
  return { passes: undefined, opt: Number(level) as Options['opt'], fastMath: fastMath !== undefined };
}

function textFrom({ passes, opt = 2, fastMath }: Options = {}): string {
  return passes?.join() ?? `-O${opt}${fastMath ? ' --fast-math' : ''}`;
}

async function sizeOf(request: Request): Promise<string> {
  const { steps, diagnostics } = await ask('summary', request);
  const last = steps.at(-1);
  if (!last) throw new Error(diagnostics.find(({ severity }) => severity === 'error')?.message);
  return counted(last.instructions, 'instruction');
}

export function Comparison({ workspace, compiled }: PaneProps): JSX.Element {
  const { request } = compiled;
  const own = textFrom(request.options);
  const [texts, setTexts] = useState([own === '-O0' ? '-O2' : '-O0', own]);
  const [first, second] = texts.map((text) => ({
    ...request,
    options: { ...request.options, ...optionsFrom(text) },
  })) as [Request, Request];

  const code = useLoaded(async () => {
    const captions: PicturesProps['captions'] = [await sizeOf(first), await sizeOf(second)];
    const look = { language: 'ir', isDiff: true, sources: sourcesOf(request) } as const;
    const sides = (await ask('compare', first, second)).map((listing): Shown => ({ ...listing, ...look }));
    return { captions, sides };
  }, texts);
  const drawn = useLoaded(async () => {
    const replay = await replayOf(workspace, tabOf(compiled));
    const pictures: PicturesProps['pictures'] = [
      await redraw(workspace, replay, first),
      await redraw(workspace, replay, second),
    ];
    const isOnScreen = !replay.isBottomUp;
    return { pictures, isOnScreen, differs: differenceOf(...pictures, isOnScreen).count > 0 };
  }, texts);
  const error = code.error ?? drawn.error;

  const [fault, setFault] = useState<Fault | undefined>(undefined);
  if (fault) return <Reduction workspace={workspace} fault={fault} />;
  const shrink = () => {
    const pipelines = texts.map(optionsFrom) as [Options, Options];
    setFault({
      kind: 'difference',
      tab: tabOf(compiled),
      pipelines,
      moment: momentOf(workspace, SHRINKING_WIDTH),
    });
  };

  return (
    <>
      <div class="pipelines">
        <Styles css={css} />
        {texts.map((text, index) => (
          <Field key={index} label={index === 0 ? 'First pipeline' : 'Second pipeline'}>
            <EnteredInput
              attributes={{ list: 'pipelines' }}
              value={text}
              onEnter={(input) => setTexts(texts.with(index, input.value))}
            />
          </Field>
        ))}
        <datalist id="pipelines">
          {[...new Set([...PRESETS, own])].map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      </div>
      <p class={error ? 'error' : 'note'} role="status">
        <Prose
          text={
            error?.message ??
            'Give a level, such as `-O1` or `-O2 --fast-math`, or passes, such as `promote,inline`.'
          }
        />
      </p>
      {code.value && drawn.value && <Pictures {...drawn.value} captions={code.value.captions} />}
      {drawn.value?.differs && (
        <div>
          <button type="button" class="primary" onClick={shrink}>
            Shrink the source while they differ
          </button>
        </div>
      )}
      {code.value && (
        <div class="listing compared">
          <SideBySide workspace={workspace} sides={code.value.sides} />
        </div>
      )}
    </>
  );
}
