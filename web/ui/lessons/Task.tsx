// A step's task: marks the work as it changes, says how it stands, and offers help.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import { mark } from '../../lessons/marking';
import type { Comparison } from '../../lessons/pictures';
import { Icon } from '../widgets/Icon';
import { Picture } from '../widgets/Picture';
import { Prose } from '../widgets/Prose';
import type { Reader } from './reader';

/** Marking waits for a pause in the typing. */
const PAUSE_MS = 250;

export interface Standing {
  state: 'checking' | 'done' | 'wrong' | 'unmarked';
  /** While the work is being checked, this and the pictures are those of the check before. */
  problem?: string;
  pictures?: Partial<Comparison>;
}

async function standingOf(reader: Reader): Promise<Standing> {
  const work = { document: reader.workspace.document, debugger: reader.debuggerState() };
  try {
    const { problem, pictures } = await mark(ask, reader.position.step, work);
    const state = problem ? 'wrong' : 'done';
    // A function is marked on the CPU, so its verdict stands where the browser cannot draw.
    return await pictures().then(
      (drawn): Standing => ({ state, problem, pictures: drawn }),
      ({ message }: Error): Standing => ({
        state,
        problem: problem ?? `The target was not drawn. ${message}`,
      }),
    );
  } catch (error) {
    return { state: 'unmarked', problem: (error as Error).message };
  }
}

/** A verdict counts only for the very work that it was reached on. */
export function useStanding(reader: Reader): Standing | undefined {
  const { workspace, position } = reader;
  const isTask = position.step.checks.length > 0;
  // A shader that hung the preview would hang the marking too.
  const isHeld = useComputed(() => workspace.status.value.isHeld).value;
  const isSafe = useComputed(() => workspace.progress.value !== 'working').value && !isHeld;
  const inputs = [
    reader,
    workspace.project.value,
    workspace.tab.value,
    JSON.stringify(reader.debuggerState()),
  ];
  const work = useMemo(() => ({}), inputs);
  const [latest, setLatest] = useState<{ reader: Reader; work: object; standing: Standing }>();
  useEffect(() => {
    if (!isTask || !isSafe || latest?.work === work) return undefined;
    let isCurrent = true;
    const project = workspace.project.peek();
    const timer = setTimeout(async () => {
      const standing = await standingOf(reader);
      if (!isCurrent || project !== workspace.project.peek()) return;
      setLatest({ reader, work, standing });
      if (standing.state === 'done') reader.noteDone();
    }, PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [work, isSafe]);
  if (!isTask) return undefined;
  if (latest?.work === work) return latest.standing;
  if (isHeld) return { state: 'unmarked', problem: 'The picture is paused. Press play to go on.' };
  return { ...(latest?.reader === reader && latest.standing), state: 'checking' };
}

export function Pictures({ target, own, difference, time }: Partial<Comparison>): JSX.Element {
  const figures: [string, ImageData | undefined][] = [
    ['Target', target],
    ['Yours', own],
    ['Difference', difference],
  ];
  return (
    <div class="comparison">
      {figures.map(([label, image]) => (
        <figure key={label}>
          {image ? <Picture image={image} label={label} /> : <div />}
          <figcaption>{label === 'Target' && time ? `Target at ${time.toFixed(1)} s` : label}</figcaption>
        </figure>
      ))}
    </div>
  );
}

const WORDS: Record<Standing['state'], string> = {
  checking: 'Checking…',
  done: 'That’s it.',
  wrong: 'Not done yet.',
  unmarked: 'This could not be marked.',
};

const CHANGED = 'Done before, and changed since.';

export function TaskBar({ reader, standing }: { reader: Reader; standing: Standing }): JSX.Element {
  const { step } = reader.position;
  const { hints = 0, work, setAside, passed } = reader.answer.value;
  const { state, problem } = standing;
  const offer = (label: string, run: () => void) => (
    <button type="button" class="quiet" onClick={run}>
      {label}
    </button>
  );
  const hasHint = hints < step.hints.length;
  return (
    <div class={`task ${state}`}>
      <span role="status">
        <Icon name={state === 'done' ? 'check' : 'info'} />{' '}
        {state === 'wrong' && passed ? CHANGED : WORDS[state]}
      </span>
      {state !== 'done' &&
        hasHint &&
        offer(hints > 0 ? 'Another hint' : 'Hint', () => reader.note({ hints: hints + 1 }))}
      {state !== 'done' && !hasHint && step.solved && offer('Show me', () => reader.showSolution())}
      {setAside !== undefined && offer('Back to mine', () => reader.bringBack())}
      {work !== undefined && offer('Start again', () => reader.startAgain())}
      {problem && (work !== undefined || state === 'unmarked') && (
        <p class="problem" aria-live="polite">
          <Prose text={problem} />
        </p>
      )}
    </div>
  );
}
