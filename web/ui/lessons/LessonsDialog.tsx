// Chooses a lesson, opens one from a file, or helps to write one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LESSON_TEXTS } from '../../lessons/catalog';
import { parseLesson, stepText } from '../../lessons/format';
import { readText } from '../../project/files';
import { recall, remember } from '../session/memory';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { chooseFiles, saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { openLesson } from './state';
import './lessons.css';

const DRAFT = 'lesson-draft';
const FIRST_DRAFT = '# My lesson\n';

export function LessonsDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const lessons = useLoaded(() => Promise.all(LESSON_TEXTS.map(parseLesson)), []).value ?? [];
  const [draft, setDraft] = useState(String(recall('localStorage', DRAFT) ?? FIRST_DRAFT));
  const [problem, setProblem] = useState('');
  const write = (text: string) => {
    setDraft(text);
    remember('localStorage', DRAFT, text);
  };
  const attempt = (command: () => Promise<void>) => () =>
    command().catch(({ message }: Error) => setProblem(message));
  const start = async (text: string) => {
    openLesson.value = { lesson: await parseLesson(text), step: 0 };
    onClose();
  };
  const openFile = async () => {
    const [file] = await chooseFiles({ accept: '.md,text/markdown' });
    if (file) await start(await readText(file));
  };
  const addStep = async () => write(`${draft.trimEnd()}\n\n${await stepText(workspace.document)}`);

  return (
    <Dialog title="Lessons" onClose={onClose}>
      <ol class="lessons">
        {lessons.map(({ title, steps, text }) => (
          <li key={title}>
            <button type="button" onClick={attempt(() => start(text))}>
              {title} <small>{counted(steps.length, 'step')}</small>
            </button>
          </li>
        ))}
      </ol>
      <div>
        <button type="button" class="quiet offer" onClick={attempt(openFile)}>
          Open a lesson file
        </button>
      </div>
      <details class="draft" open={draft !== FIRST_DRAFT}>
        <summary>Write a lesson</summary>
        <p class="note">
          Set the page up as a step should look, add it here, and write its words. The draft stays in this
          browser.
        </p>
        <textarea
          aria-label="Lesson text"
          rows={10}
          spellcheck={false}
          value={draft}
          onInput={(event) => write(event.currentTarget.value)}
        />
        <button type="button" class="primary" onClick={attempt(addStep)}>
          Add this view as a step
        </button>
        <button type="button" class="quiet" onClick={attempt(() => start(draft))}>
          Try the lesson
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => saveFile(/^# (.*)/m.exec(draft)?.[1] ?? 'lesson', 'md', draft)}
        >
          Download
        </button>
      </details>
      {problem && (
        <p class="error" role="alert">
          <Prose text={problem} />
        </p>
      )}
    </Dialog>
  );
}
