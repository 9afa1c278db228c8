// Shrinks the project while a fault still shows, and opens the result as a project of its own.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { tabsOf } from '../../project/edit';
import { FIRST_VIEW, type Project } from '../../project/model';
import { counted } from '../widgets/labels';
import { Prose } from '../widgets/Prose';
import { type Fault, type Progress, reduce } from '../workspace/reducing';
import type { Workspace } from '../workspace/workspace';

const WHILE: Record<Fault['kind'], string> = {
  crash: 'it still crashes the compiler',
  refusal: 'the browser still refuses it',
  difference: 'the two pipelines still draw it differently',
};

function linesIn(project: Project): number {
  const codes = tabsOf(project).map(({ code }) => code.trim());
  return codes.reduce((sum, code) => sum + (code ? code.split('\n').length : 0), 0);
}

function textOf(project: Project): string {
  const tabs = tabsOf(project);
  return tabs.map(({ name, code }) => (tabs.length > 1 ? `// ${name}\n${code}` : code)).join('\n');
}

export function Reduction({ workspace, fault }: { workspace: Workspace; fault: Fault }): JSX.Element {
  const [whole] = useState(workspace.project.peek());
  const [{ project, tries }, setProgress] = useState<Progress>({ project: whole, tries: 0 });
  const [outcome, setOutcome] = useState<'Done' | 'Stopped' | Error | undefined>(undefined);
  const isWanted = useRef(true);
  useEffect(() => {
    const run = async () => {
      for await (const progress of reduce(whole, workspace.language.peek() ?? 'shadertoy', fault)) {
        setProgress(progress);
        if (!isWanted.current) return 'Stopped' as const;
      }
      return 'Done' as const;
    };
    workspace.alone(run).then(setOutcome, setOutcome);
    return () => {
      isWanted.current = false;
    };
  }, []);

  const stop = () => {
    isWanted.current = false;
  };
  const open = ({ currentTarget }: Event) => {
    const { still } = workspace.document.view;
    (currentTarget as Element).closest('dialog')?.dispatchEvent(new Event('cancel'));
    const title = `${project.title} (shrunk)`;
    workspace.openAnother({ project: { ...project, title }, view: { ...FIRST_VIEW, still } });
  };
  const sizes = `${linesIn(project)} of ${counted(linesIn(whole), 'line')} left, after ${counted(tries, 'edit')} tried`;
  return (
    <>
      <p class="note">Edits are kept for as long as {WHILE[fault.kind]}. Your own project stays as it is.</p>
      <p role="status" class={outcome instanceof Error ? 'error' : undefined}>
        <Prose text={outcome instanceof Error ? outcome.message : `${outcome ?? 'Shrinking'}: ${sizes}.`} />
      </p>
      <textarea readOnly rows={14} aria-label="Smallest source so far" value={textOf(project)} />
      <p>
        {outcome ? (
          <button type="button" class="primary" disabled={tries === 0} onClick={open}>
            Open as a new project
          </button>
        ) : (
          <button type="button" onClick={stop}>
            Stop
          </button>
        )}
      </p>
    </>
  );
}
