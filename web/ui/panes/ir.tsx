// The IR after any pass, whole or as that pass's changes.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { Step } from '../../compiler/types';
import { CodeView, type Shown } from '../code/CodeView';
import { SideBySide } from '../code/SideBySide';
import { FunctionChoice, Toolbar } from '../code/Toolbar';
import { ExplorerMenu } from '../explorer/ExplorerMenu';
import { InlineOffer } from '../explorer/InlineOffer';
import { PassList } from '../explorer/PassList';
import { Remarks } from '../explorer/Remarks';
import { Select } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import type { Pane, PaneProps } from '../workspace/pane';
import { sourcesOf } from '../workspace/places';
import { lastStepInSsa, stepKeys } from '../workspace/steps';

const LAYOUTS = [
  [undefined, 'Diff'],
  ['sides', 'Side by side'],
  ['whole', 'Whole'],
] as const;

function Purpose({ step, isFirst }: { step: Step | undefined; isFirst: boolean }): JSX.Element {
  const help = useLoaded(() => ask('passes'), []).value?.find(({ name }) => name === step?.name)?.help;
  if (!step) return <span class="caption">The final IR in SSA. Choose a pass to see what it changed.</span>;
  if (isFirst) return <span class="caption">The IR as the front end made it.</span>;
  const text = `${step.changed ? '' : 'Changed nothing here. '}${help ? `${help}.` : ''}`;
  return (
    <span class="caption" title={text}>
      <Prose text={text} />
    </span>
  );
}

function IrOutput({ workspace, compiled }: PaneProps): JSX.Element {
  const { request, summary } = compiled;
  const { layout, step: key = '', function: only } = workspace.view.value;
  const keys = stepKeys(summary.steps);
  const chosen = keys.indexOf(key);
  const [step, index] = [summary.steps[chosen], chosen < 0 ? lastStepInSsa(summary.steps) : chosen];
  const hasChanges = chosen > 0 && step?.changed === true;
  const wanted = hasChanges ? layout : 'whole';
  const [isEditing, setIsEditing] = useState(false);
  const editor = useLoaded(
    () => (isEditing ? import('../explorer/PipelineEditor') : undefined),
    [isEditing],
  ).value;

  const { value, error } = useLoaded(async () => {
    const { listings, ...rest } = await ask('step', request, index, wanted, only);
    const look = { language: 'ir', isDiff: wanted !== 'whole', sources: sourcesOf(request) } as const;
    return { ...rest, shown: listings.map((listing): Shown => ({ ...listing, ...look })) };
  }, [request, index, wanted, only]);
  const [shown, second] = value?.shown ?? [];
  const download = () =>
    saveFile(workspace.project.value.title, shown?.isDiff ? 'diff' : 'ir', value?.text ?? '');

  return (
    <div class="explorer">
      {editor ? (
        <editor.PipelineEditor workspace={workspace} compiled={compiled} onDone={() => setIsEditing(false)} />
      ) : (
        <PassList
          steps={summary.steps}
          selected={chosen}
          isCustom={request.options?.passes !== undefined}
          onSelect={(index) => workspace.look({ step: keys[index] })}
          onEdit={() => setIsEditing(true)}
        />
      )}
      <div class="listing">
        <Toolbar text={value?.text} onDownload={download}>
          {hasChanges && (
            <Select
              label="Layout"
              options={LAYOUTS}
              value={layout}
              onChange={(layout) => workspace.look({ layout })}
            />
          )}
          <FunctionChoice
            names={value?.functions ?? []}
            value={only}
            onChange={(name) => workspace.look({ function: name })}
          />
          <span class="spacer" />
          <ExplorerMenu workspace={workspace} compiled={compiled} step={index} />
        </Toolbar>
        <div class="toolbar purpose">
          <Purpose step={step} isFirst={chosen === 0} />
          <InlineOffer workspace={workspace} compiled={compiled} />
          {step && (
            <button type="button" class="quiet" onClick={() => workspace.look({ step: undefined })}>
              Final
            </button>
          )}
        </div>
        {second && value ? (
          <SideBySide workspace={workspace} sides={value.shown} />
        ) : shown?.text ? (
          <CodeView workspace={workspace} shown={shown} />
        ) : (
          <p class="empty">
            {error?.message ?? (shown && only && `There is no function ${only} after this pass.`)}
          </p>
        )}
        {step && step.remarks.length > 0 && <Remarks workspace={workspace} remarks={step.remarks} />}
      </div>
    </div>
  );
}

export const pane: Pane = { View: IrOutput };
