// The IR after any pass, whole or as that pass's changes.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CompiledPass } from '../../compiler/build';
import { ask } from '../../compiler/shared';
import type { Remark } from '../../compiler/types';
import { Checkbox } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace';
import { CodeView, type Shown } from './CodeView';
import { PassList } from './PassList';
import { stepKeys } from './steps';
import { Toolbar } from './Toolbar';

function Remarks({ workspace, remarks }: { workspace: Workspace; remarks: Remark[] }): JSX.Element {
  return (
    <ul class="remarks" aria-label="Remarks">
      {remarks.slice(0, 200).map(({ message, location }, index) => (
        <li key={index}>
          <button
            type="button"
            onClick={() => location && workspace.goTo({ tab: location.file, ...location.start })}
          >
            <span>
              <Prose text={message} />
            </span>
            {location && <span class="place">line {location.start.line}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function IrOutput({
  workspace,
  compiled,
}: {
  workspace: Workspace;
  compiled: CompiledPass;
}): JSX.Element {
  const { request, summary } = compiled;
  const keys = stepKeys(summary.steps);
  const chosen = keys.indexOf(workspace.view.value.step ?? '');
  const step = summary.steps[chosen];
  const [wantsDiff, setWantsDiff] = useState(true);
  const isDiff = wantsDiff && chosen > 0 && step?.changed === true;

  const help = useLoaded(() => ask('passes'), []).value?.find(({ name }) => name === step?.name)?.help;
  const { value: shown, error } = useLoaded(async (): Promise<Shown> => {
    const listing = await ask(isDiff ? 'diff' : 'ir', request, chosen < 0 ? keys.length - 1 : chosen);
    return { ...listing, language: 'ir', isDiff, sources: request.sources };
  }, [request, chosen, isDiff]);

  const caption = () => {
    if (!step) return 'The final IR. Choose a pass to see what it changed.';
    if (chosen === 0) return 'The IR as the front end made it.';
    return step.changed ? (help ?? '') : `Changed nothing here. ${help ?? ''}`;
  };
  const download = () =>
    saveFile(workspace.project.value.title, shown?.isDiff ? 'diff' : 'ir', shown?.text ?? '');
  return (
    <div class="explorer">
      <PassList
        steps={summary.steps}
        selected={chosen}
        onSelect={(index) => workspace.look({ step: keys[index] })}
      />
      <div class="listing">
        <Toolbar text={shown?.text} onDownload={download}>
          <span class="caption" title={caption()}>
            <Prose text={caption()} />
          </span>
          {chosen > 0 && <Checkbox label="Diff" checked={wantsDiff} onChange={setWantsDiff} />}
          {step && (
            <button type="button" class="quiet" onClick={() => workspace.look({ step: undefined })}>
              Final
            </button>
          )}
        </Toolbar>
        {shown ? <CodeView workspace={workspace} shown={shown} /> : <p class="empty">{error?.message}</p>}
        {step && step.remarks.length > 0 && <Remarks workspace={workspace} remarks={step.remarks} />}
      </div>
    </div>
  );
}
