// The step that the reader is on: its words, its task, and the way to the next.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Lesson, type Step, solved } from '../../lessons/format';
import type { Document } from '../../project/model';
import { useLoaded } from '../widgets/hooks';
import { Icon, IconButton } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';
import { evidenceOf } from './evidence';
import { Markdown } from './Markdown';
import { openLesson } from './state';
import './lessons.css';

/** A lesson that is being presented stays so, and one that is paused stays paused. */
function show(workspace: Workspace, { project, view }: Document): void {
  const { presented } = workspace.view.peek();
  const wasPlaying = workspace.player.status.isPlaying || workspace.view.peek().pixel !== undefined;
  workspace.openAnother({ project, view: { ...view, presented } });
  if (!wasPlaying) workspace.player.pause();
}

function Task({ workspace, step }: { workspace: Workspace; step: Step }): JSX.Element {
  const shown = useComputed(() => workspace.status.value.shown).value;
  const { value: passed } = useLoaded(async () => {
    const evidence = evidenceOf(workspace);
    return (await Promise.all(step.checks.map((check) => check(evidence)))).every(Boolean);
  }, [workspace.build.value, workspace.inspection.stop.value, shown]);
  return (
    <div class={passed ? 'task done' : 'task'}>
      <span role="status">
        <Icon name={passed ? 'check' : 'info'} /> {passed ? 'That’s it.' : 'Not done yet.'}
      </span>
      {!passed && step.solution.length > 0 && (
        <button type="button" class="quiet" onClick={() => show(workspace, solved(step))}>
          Show me
        </button>
      )}
    </div>
  );
}

export function LessonPanel({
  workspace,
  lesson,
  step: index,
}: {
  workspace: Workspace;
  lesson: Lesson;
  step: number;
}): JSX.Element {
  const step = lesson.steps[index] as Step;
  const text = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    show(workspace, step.document);
    text.current?.scrollTo(0, 0);
  }, [step]);
  const go = (to: number) => {
    openLesson.value = lesson.steps[to] && { lesson, step: to };
  };
  return (
    <aside class="pane lesson" aria-label="Lesson">
      <div class="bar">
        <h2>{lesson.title}</h2>
        <span class="place">
          {index + 1} of {lesson.steps.length}
        </span>
        <button type="button" class="quiet" disabled={index === 0} onClick={() => go(index - 1)}>
          Back
        </button>
        <button type="button" class="primary" onClick={() => go(index + 1)}>
          {index + 1 < lesson.steps.length ? 'Next' : 'Finish'}
        </button>
        <IconButton icon="close" label="Close the lesson" onClick={() => go(-1)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <article ref={text} tabIndex={0} aria-live="polite">
        <h3>{step.title}</h3>
        <Markdown tokens={step.prose} />
      </article>
      {step.checks.length > 0 && <Task key={index} workspace={workspace} step={step} />}
    </aside>
  );
}
