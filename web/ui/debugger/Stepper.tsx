// Steps through a recorded run, forwards and backwards, and shows the state at the stop.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { CodeView, type Shown } from '../code/CodeView';
import { Icon, type IconName } from '../widgets/Icon';
import { Prose } from '../widgets/Prose';
import type { Stop } from '../workspace/inspection';
import { visit } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { Breakpoints, CallStack, Watches } from './lists';
import { Outcome } from './Outcome';
import { lookupAt, nextBreak, placeFinder, type Run } from './run';
import type { Activation } from './timeline';
import { Variables } from './Variables';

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

export function Stepper({ workspace, run, isOutdated }: StepperProps): JSX.Element {
  const { timeline, listing, sources } = run;
  const { stop: wanted = 0, breakpoints = [] } = workspace.view.value;
  const stop = Math.min(wanted, timeline.last);
  const [level, setLevel] = useState(0);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const stack = useMemo(() => timeline.stack(stop), [timeline, stop]);
  const activation = (stack[level] ?? stack[0]) as Activation;
  const marks = useMarks(workspace, run, activation);
  const shown = useMemo(
    (): Shown | undefined => listing && { ...listing, language: 'ir', sources },
    [listing],
  );

  const go = (stop: number, why?: string) => {
    setLevel(0);
    setProblem(why);
    workspace.look({ stop });
  };
  const resume = (direction: 1 | -1) => {
    const found = nextBreak(run, breakpoints, stop, direction);
    go(found.stop, found.problem);
  };
  const commands: [icon: IconName, label: string, key: string, run: () => void][] = [
    ['rewind', 'Back to a breakpoint', 'Shift+F8', () => resume(-1)],
    ['stepBack', 'Step back', 'Shift+F10', () => go(timeline.over(stop, -1))],
    ['stepOver', 'Step over', 'F10', () => go(timeline.over(stop, 1))],
    ['stepIn', 'Step in', 'F11', () => go(Math.min(stop + 1, timeline.last))],
    ['stepOut', 'Step out', 'Shift+F11', () => go(timeline.out(stop))],
    ['resume', 'Continue', 'F8', () => resume(1)],
  ];
  const onKeyDown = (event: KeyboardEvent) => {
    const command = commands.find(([, , key]) => key === `${event.shiftKey ? 'Shift+' : ''}${event.key}`);
    if (command) event.preventDefault();
    if (!isOutdated) command?.[3]();
  };

  return (
    <fieldset class="stepper" disabled={isOutdated} aria-label="Run" onKeyDown={onKeyDown}>
      <div class="toolbar">
        {commands.map(([icon, label, key, command]) => (
          <button
            key={label}
            type="button"
            class="icon-button"
            aria-label={label}
            title={`${label} (${key})`}
            aria-keyshortcuts={key}
            onClick={command}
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
            activation={activation}
            earlierWrites={timeline.at(Math.max(0, stop - 1)).writes}
            onGo={go}
          />
          <div>
            <CallStack stack={stack} chosen={activation} onChoose={setLevel} />
            <Watches workspace={workspace} lookup={lookupAt(run, activation)} />
            <Breakpoints workspace={workspace} />
          </div>
        </div>
      </div>
    </fieldset>
  );
}
