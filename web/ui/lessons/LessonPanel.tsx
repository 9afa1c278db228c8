// The step that the student is on: its words, its question, its task, and the way to the others.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { StepLink } from '../../lessons/link';
import type { CourseLanguage } from '../../lessons/spelling';
import { Select } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';
import { LANGUAGE_LABELS } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import css from './lesson.css?inline';
import { Markdown, Origin } from './Markdown';
import { answerTo, chooseLanguage } from './notebook';
import { Prediction } from './Prediction';
import type { Reader } from './reader';
import { Pictures, TaskBar, useStanding } from './Task';

function go(reader: Reader, change: Partial<StepLink>): void {
  reader.surroundings.go({ ...reader.position.link, ...change }).catch(({ message }: Error) => {
    reader.warning.value = message;
  });
}

function Steps({ reader }: { reader: Reader }): JSX.Element {
  const { course, lesson, step: open } = reader.position;
  return (
    <nav class="steps" aria-label="Steps">
      {lesson.steps.map((step, index) => {
        const { passed } = step === open ? reader.answer.value : answerTo(course, lesson, step);
        const label = `Step ${index + 1}: ${step.title.replaceAll('`', '')}${passed ? ', done' : ''}`;
        return (
          <button
            key={index}
            type="button"
            class={passed ? 'done' : undefined}
            title={label}
            aria-label={label}
            aria-current={step === open ? 'step' : undefined}
            onClick={() => go(reader, { step: index + 1 })}
          />
        );
      })}
    </nav>
  );
}

function Onward({ reader }: { reader: Reader }): JSX.Element | null {
  const { course, file, lesson, step } = reader.position;
  const number = lesson.steps.indexOf(step) + 1;
  const nextLesson = course.lessons[course.lessons.indexOf(file) + 1];
  const { close } = reader.surroundings;
  const button = (label: string, run: () => void) => (
    <button type="button" class="primary" onClick={run}>
      {label}
    </button>
  );
  if (number < lesson.steps.length) return button('Next', () => go(reader, { step: number + 1 }));
  if (nextLesson) return button('Next lesson', () => go(reader, { lesson: nextLesson.name, step: 1 }));
  return close ? button('Finish', close) : null;
}

function LanguageChoice({ reader }: { reader: Reader }): JSX.Element | null {
  const { language, languages } = reader.position.lesson;
  if (!language) return null;
  const choose = (chosen: CourseLanguage) => {
    chooseLanguage(chosen);
    go(reader, { language: chosen });
  };
  const options = languages.map((each) => [each, LANGUAGE_LABELS[each]] as const);
  return <Select label="Language of the lesson" options={options} value={language} onChange={choose} />;
}

/** In pixels, as in lesson.css. */
const READ_ON_HEIGHT = 26;

/** Stands at the foot of the text while more of it is out of sight, since a phone shows no scroll bar. */
function ReadOn(): JSX.Element {
  const end = useRef<HTMLDivElement>(null);
  const [hasMore, setHasMore] = useState(false);
  const reading = () => end.current?.closest('.reading');
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setHasMore(!entries.at(-1)?.isIntersecting), {
      root: reading(),
      rootMargin: '12px',
    });
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, []);
  const readOn = () => reading()?.scrollBy({ top: 0.8 * (reading()?.clientHeight ?? 0), behavior: 'smooth' });
  return (
    <>
      <div class="read-on">{hasMore && <IconButton icon="down" label="Read on" onClick={readOn} />}</div>
      <div ref={end} />
    </>
  );
}

export function LessonPanel({ reader }: { reader: Reader }): JSX.Element {
  const { course, file, lesson, step } = reader.position;
  const { prediction, hints = 0, work } = reader.answer.value;
  const { close } = reader.surroundings;
  const index = lesson.steps.indexOf(step);
  const standing = useStanding(reader);
  const [isFolded, setFolded] = useState(false);
  const text = useRef<HTMLDivElement>(null);
  const hintsAtFirst = useRef(hints);
  useLayoutEffect(() => {
    hintsAtFirst.current = hints;
    setFolded(false);
    text.current?.scrollTo(0, 0);
  }, [reader]);
  useLayoutEffect(() => {
    if (hints === hintsAtFirst.current) return;
    setFolded(false);
    text.current?.scrollTo(0, text.current.scrollHeight);
  }, [hints]);
  // Where the text does not all fit, a student who has begun to type needs the task more than the opening.
  const hasBegun = work !== undefined;
  useLayoutEffect(() => {
    const turn = text.current?.querySelector<HTMLElement>('.turn');
    if (!hasBegun || !turn || !text.current) return;
    const [inner, outer] = [turn.getBoundingClientRect(), text.current.getBoundingClientRect()];
    if (inner.bottom > outer.bottom - READ_ON_HEIGHT) text.current.scrollBy(0, inner.top - outer.top - 4);
  }, [reader, hasBegun]);

  return (
    <aside
      class={`pane lesson${step.isPictorial ? ' pictorial' : ''}${isFolded ? ' folded' : ''}`}
      aria-label="Lesson"
      data-hides={prediction === undefined ? step.question?.hides : undefined}
    >
      <Styles css={css} />
      <div class="bar">
        <h2>
          <Prose text={lesson.title} />
        </h2>
        <Steps reader={reader} />
        <button
          type="button"
          class="quiet"
          disabled={index === 0}
          onClick={() => go(reader, { step: index })}
        >
          Back
        </button>
        <Onward reader={reader} />
        <IconButton
          icon={isFolded ? 'down' : 'up'}
          label={isFolded ? 'Show the text' : 'Fold the text away'}
          onClick={() => setFolded(!isFolded)}
        />
        {close && <IconButton icon="close" label="Close the lesson" onClick={close} />}
      </div>
      {reader.warning.value && (
        <p class="warning" role="alert">
          <Prose text={reader.warning.value} />
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class="reading" ref={text} tabIndex={0}>
        <Origin.Provider value={{ address: file.address, images: course.images }}>
          <article aria-live="polite">
            <header>
              <h3>
                <Prose text={step.title} />
              </h3>
              <LanguageChoice reader={reader} />
            </header>
            <Markdown tokens={step.prose} />
            {step.question && <Prediction reader={reader} question={step.question} />}
            {step.hints.slice(0, hints).map((hint, number) => (
              <div key={number} class="hint">
                <strong>Hint {number + 1}</strong>
                <Markdown tokens={hint} />
              </div>
            ))}
          </article>
        </Origin.Provider>
        {standing?.pictures && <Pictures {...standing.pictures} />}
        <ReadOn />
      </div>
      {standing && <TaskBar reader={reader} standing={standing} />}
    </aside>
  );
}
