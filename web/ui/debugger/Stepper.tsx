// Steps through a recorded run, forwards and backwards, and shows the state at the stop.
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CodeView, type Shown } from '../code/CodeView';
import { Icon, type IconName } from '../widgets/Icon';
import { Prose } from '../widgets/Prose';
import type { Stop } from '../workspace/inspection';
import { visit } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { move } from './breakpoints';
import { Breakpoints, CallStack } from './lists';
import { Outcome } from './Outcome';
import { placeFinder, type Run } from './run';
import type { Activation } from './timeline';
import { Variables } from './Variables';
import { Watches } from './Watches';

interface StepperProps {
  workspace: Workspace;
  run: Run;
  /** Whether another run is on its way to replace this one. */
  isOutdated: boolean;
}

/** Marks the current line in the source editor, and returns the marks for the IR listing, if there is one. */
function useMarks(workspace: Workspace, run: Run, activation: Activation): Stop {
  const placeOf = useMemo(() => placeFinder(run), [run]);
  const own = useMemo(
    () => ({
      hasNonFinite: run.timeline.recording.nonFinite !== undefined,
      sources: run.sources,
      tab: '',
      line: activation.site.line,
      values: run.timeline.lineValues(activation),
    }),
    [activation],
  );
  useLayoutEffect(() => {
    const place = placeOf(activation.site);
    workspace.inspection.stop.value = place && {
      ...own,
      ...place,
      values: run.listing ? new Map() : own.values,
    };
    if (place) visit(workspace, place);
    return () => {
      workspace.inspection.stop.value = undefined;
    };
  }, [own]);
  return own;
}

/** Gives the stop to go to, unless a breakpoint is on the way. */
type Target = (from: number) => number;
type Command = [icon: IconName, label: string, key: string, target: Target];

function commandsOf({ timeline }: Run): Command[] {
  return [
    ['rewind', 'Back to a breakpoint', 'Shift+F8', () => 0],
    ['stepBack', 'Step back', 'Shift+F10', (from) => timeline.over(from, -1)],
    ['stepOver', 'Step over', 'F10', (from) => timeline.over(from, 1)],
    ['stepIn', 'Step in', 'F11', (from) => Math.min(from + 1, timeline.last)],
    ['stepOut', 'Step out', 'Shift+F11', (from) => timeline.out(from)],
    ['resume', 'Continue', 'F8', () => timeline.last],
  ];
}

/** The keys work wherever the focus is in the page, or in the embed, that `inside` is part of. */
function useKeys(
  inside: RefObject<Element | null>,
  commands: Command[],
  obey: (target: Target) => void,
): void {
  useLayoutEffect(() => {
    const root = inside.current?.getRootNode();
    const onKeyDown = (event: Event) => {
      const { key, shiftKey, altKey, ctrlKey, metaKey } = event as KeyboardEvent;
      const command = commands.find(([, , own]) => own === `${shiftKey ? 'Shift+' : ''}${key}`);
      if (!command || altKey || ctrlKey || metaKey || (event.target as Element).closest('dialog')) return;
      // The editor has a use of its own for F8.
      event.stopPropagation();
      event.preventDefault();
      const [, , , target] = command;
      obey(target);
    };
    root?.addEventListener('keydown', onKeyDown, { capture: true });
    return () => root?.removeEventListener('keydown', onKeyDown, { capture: true });
  });
}

export function Stepper({ workspace, run, isOutdated }: StepperProps): JSX.Element {
  const { timeline, listing, sources } = run;
  const { stop: wanted = 0 } = workspace.view.value;
  const stop = Math.min(wanted, timeline.last);
  const [level, setLevel] = useState(0);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const stack = useMemo(() => timeline.stack(stop), [timeline, stop]);
  const activation = (stack[level] ?? stack[0]) as Activation;
  const marks = useMarks(workspace, run, activation);
  const language = listing ? 'ir' : workspace.language.value;
  const shown = useMemo(
    (): Shown | undefined => listing && { ...listing, language: 'ir', sources },
    [listing],
  );

  const go = (stop: number, why?: string) => {
    setLevel(0);
    setProblem(why);
    workspace.look({ stop });
  };
  const liveRun = useRef<Run | undefined>(undefined);
  liveRun.current = isOutdated ? undefined : run;
  // A condition takes time, and each command must start where the one before has ended.
  const queue = useRef(Promise.resolve());
  const obey = (target: Target) => {
    queue.current = queue.current.then(async () => {
      const stopNow = () => Math.min(workspace.view.peek().stop ?? 0, timeline.last);
      const from = stopNow();
      const arrival = await move(workspace, run, from, target(from));
      if (liveRun.current === run && stopNow() === from) go(arrival.stop, arrival.problem);
    });
  };
  const commands = commandsOf(run);
  const fieldset = useRef<HTMLFieldSetElement>(null);
  useKeys(fieldset, commands, obey);

  return (
    <fieldset class="stepper" disabled={isOutdated} aria-label="Run" ref={fieldset}>
      <div class="toolbar">
        {commands.map(([icon, label, key, target]) => (
          <button
            key={label}
            type="button"
            class="icon-button"
            aria-label={label}
            title={`${label} (${key})`}
            aria-keyshortcuts={key}
            onClick={() => obey(target)}
          >
            <Icon name={icon} />
          </button>
        ))}
        <button type="button" class="quiet" onClick={() => go(timeline.last)}>
          Run to end
        </button>
        <input
          type="range"
          aria-label="Step"
          max={timeline.last}
          value={stop}
          onInput={(e) => go(e.currentTarget.valueAsNumber)}
        />
        <span class="readout">
          {stop + 1}/{timeline.last + 1}
        </span>
      </div>
      <Outcome run={run} stop={stop} onGo={go} />
      {problem && (
        <p class="outcome-of-run error" role="alert">
          <Prose text={problem} />
        </p>
      )}
      <div class={shown ? 'state with-listing' : 'state'}>
        {shown && <CodeView workspace={workspace} shown={shown} stop={marks} />}
        <div class="lists">
          <Variables
            run={run}
            language={language}
            activation={activation}
            earlierWrites={timeline.at(Math.max(0, stop - 1)).writes}
            onGo={go}
          />
          <div>
            <CallStack run={run} stack={stack} chosen={activation} onChoose={setLevel} />
            <Watches
              workspace={workspace}
              language={language}
              run={run}
              stop={stop}
              activation={activation}
            />
            <Breakpoints workspace={workspace} run={run} />
          </div>
        </div>
      </div>
    </fieldset>
  );
}
