// A lesson that is being written, which the page's own view can be added to as a step.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isHeading, tokensOf } from '../../lessons/markdown';
import { stepText } from '../../lessons/step-text';
import { recall, remember } from '../session/memory';
import { saveFile } from '../widgets/files';
import type { Workspace } from '../workspace/workspace';

const DRAFT = 'lesson-draft';
const FIRST_DRAFT = '# My lesson\n';
const NOT_SAVED = 'This browser is not saving the draft. Download it to keep it.';

interface DraftProps {
  workspace: Workspace;
  /** Reports a failure of the command. */
  attempt(command: Promise<void>): void;
  onTry(text: string): Promise<void>;
}

export function Draft({ workspace, attempt, onTry }: DraftProps): JSX.Element {
  const [draft, setDraft] = useState(String(recall('localStorage', DRAFT) ?? FIRST_DRAFT));
  const [news, setNews] = useState('');
  const write = (text: string, confirmation = '') => {
    setDraft(text);
    setNews(remember('localStorage', DRAFT, text) ? confirmation : NOT_SAVED);
  };
  const addStep = async () => {
    const text = `${draft.trimEnd()}\n\n${await stepText(workspace.document)}`;
    const number = tokensOf(text).filter((token) => isHeading(token, 2)).length;
    write(text, `Added this view as step ${number}.`);
  };
  const download = () => saveFile(/^# (.*)/m.exec(draft)?.[1] ?? 'lesson', 'md', draft);
  return (
    <details class="draft" open={draft !== FIRST_DRAFT}>
      <summary>Write a lesson</summary>
      <p class="note">
        Set the page up as a step should look, add it here, and write its words. The draft stays in this
        browser. The manual describes{' '}
        <a href="./manual/lessons.html" target="_blank" rel="noreferrer">
          the format
        </a>
        .
      </p>
      <textarea
        aria-label="Lesson text"
        rows={10}
        spellcheck={false}
        value={draft}
        onInput={(event) => write(event.currentTarget.value)}
      />
      <div class="actions">
        <button type="button" class="primary" onClick={() => attempt(addStep())}>
          Add this view as a step
        </button>
        <button type="button" class="quiet" onClick={() => attempt(onTry(draft))}>
          Try the lesson
        </button>
        <button type="button" class="quiet" onClick={download}>
          Download
        </button>
        <span role="status">{news}</span>
      </div>
    </details>
  );
}
