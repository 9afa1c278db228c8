// The IR after any pass, with what an analysis says of each line, and all that it knows of the chosen one.
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { AnalysisName } from '../../compiler/types';
import { CodeView, type Shown } from '../code/CodeView';
import { NumberInput } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { Styles } from '../widgets/Styles';
import { analyze } from '../workspace/analyze';
import type { LineMarks } from '../workspace/inspection';
import type { PaneProps } from '../workspace/pane';
import { sourcesOf } from '../workspace/places';
import css from './costs.css?inline';
import { useSourceMarks } from './marks';
import { Remarks } from './Remarks';
import { chosenStep, StepChoice } from './StepChoice';

const CAPTIONS: Record<AnalysisName, string> = {
  liveness: 'The scalars that are live before each line. Click a line for the values.',
  uniformity: 'What may differ between invocations. Click a line for the reasons.',
  dominators: 'Where each basic block starts. Click a line for its block’s edges and dominators.',
};

interface AnalysisProps extends PaneProps {
  analysis: AnalysisName;
  /** More controls for the toolbar. */
  children?: ComponentChildren;
}

export function AnalysisOutput({ analysis, children, ...props }: AnalysisProps): JSX.Element {
  const { workspace, compiled } = props;
  const { request } = compiled;
  const step = chosenStep(props);
  const { value: view, error } = useLoaded(async () => {
    const { listing, notes, marks, focus } = await analyze('view', request, step, analysis);
    const sources = sourcesOf(request);
    const shown: Shown = { ...listing, language: 'ir', sources };
    return {
      request,
      step,
      shown,
      focus,
      notes: new Map(notes.map(({ line, text }) => [line, text])),
      marks: marks.map(({ place, text }) => ({
        tab: sources[place.source]?.name ?? '',
        line: place.line,
        text,
      })),
    };
  }, [request, step]);
  useSourceMarks(workspace, view?.marks);

  // A line's number means nothing in another listing.
  const [picked, pick] = useState<{ shown?: Shown; line: number } | undefined>(undefined);
  const line = (picked && picked.shown === view?.shown ? picked.line : view?.focus) ?? 1;
  const choose = (line: number) => pick({ shown: view?.shown, line });
  const stop = useMemo(
    (): LineMarks | undefined => view && { tab: '', line, values: view.notes },
    [view, line],
  );
  const explained = useLoaded(
    () => view && analyze('explain', view.request, view.step, analysis, line),
    [view, line],
  );
  const remarks = explained.error ? [{ message: explained.error.message }] : explained.value;

  return (
    <div class="listing analysis">
      <Styles css={css} />
      <div class="toolbar">
        {children}
        <StepChoice {...props} />
        <span class="caption" title={CAPTIONS[analysis]}>
          {CAPTIONS[analysis]}
        </span>
        <NumberInput label="Line of the IR" value={line} min={1} onChange={choose} />
      </div>
      {view ? (
        <CodeView workspace={workspace} shown={view.shown} stop={stop} onPick={choose} />
      ) : (
        <p class="empty">{error?.message}</p>
      )}
      <Remarks workspace={workspace} remarks={remarks ?? []} />
    </div>
  );
}
