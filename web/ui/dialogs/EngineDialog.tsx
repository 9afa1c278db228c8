// Exporting WGSL in the shape that an engine takes.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { PassName } from '../../project/model';
import { CompileError } from '../../scene/build';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { Checkbox, CopyButton, Field, NumberInput, optionsOf, Select } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';

interface Choices {
  tab: PassName;
  bindGroup: number;
  plainFunction: boolean;
  srgb: boolean;
}

async function exported(workspace: Workspace, choices: Choices): Promise<{ wgsl: string; choices: Choices }> {
  const { passes } = await workspace.built();
  const { tab, bindGroup, plainFunction, srgb } = choices;
  const request = passes.get(tab)?.request;
  if (!request) throw new Error(`${tab} has no code of its own.`);
  // A Vertex tab binds in the groups after the fragment shader's, and must stay clear of them.
  const options = { ...request.options, bindGroup: bindGroup + (request.options?.bindGroup ?? 0) };
  if (tab !== 'Vertex') Object.assign(options, { plainFunction, srgb });
  const { wgsl, diagnostics } = await ask('summary', { ...request, options });
  if (wgsl === undefined) throw new CompileError(diagnostics);
  return { wgsl, choices };
}

export function EngineDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const tabs = [...(workspace.build.value?.passes.keys() ?? [])];
  const [choices, setChoices] = useState<Choices>({
    tab: tabs.find((name) => name === workspace.tab.value) ?? 'Image',
    bindGroup: 0,
    plainFunction: false,
    srgb: false,
  });
  const set = (change: Partial<Choices>) => setChoices({ ...choices, ...change });
  const { value: result, error } = useLoaded(() => exported(workspace, choices), [choices]);
  const { title } = workspace.project.value;
  const fileName = tabs.length > 1 ? `${title} ${choices.tab}` : title;
  return (
    <Dialog title="WGSL for an engine" wide onClose={onClose}>
      {tabs.length > 1 && (
        <p class="note">
          Each of this project’s {tabs.length} passes is a module of its own. This is {choices.tab}.
        </p>
      )}
      <div class="row">
        {tabs.length > 1 && (
          <Field label="Tab">
            <Select
              label="Tab"
              options={optionsOf(tabs)}
              value={choices.tab}
              onChange={(tab) => set({ tab })}
            />
          </Field>
        )}
        <Field label="First bind group">
          <NumberInput
            value={choices.bindGroup}
            min={0}
            max={7}
            onChange={(bindGroup) => set({ bindGroup })}
          />
        </Field>
        {choices.tab !== 'Vertex' && (
          <>
            <Checkbox
              label="A plain function, with no bindings"
              checked={choices.plainFunction}
              onChange={(plainFunction) => set({ plainFunction })}
            />
            <Checkbox label="For an sRGB target" checked={choices.srgb} onChange={(srgb) => set({ srgb })} />
          </>
        )}
      </div>
      {error ? (
        <p class="error" role="alert">
          <Prose text={`There is no WGSL for ${choices.tab} as it now is. ${error.message}`} />
        </p>
      ) : (
        <textarea readOnly rows={16} aria-label="Exported WGSL" wrap="off" value={result?.wgsl ?? ''} />
      )}
      {result && (
        <div class="actions" inert={result.choices !== choices}>
          <CopyButton label="Copy the WGSL" text={result.wgsl} />
          <button type="button" class="primary" onClick={() => saveFile(fileName, 'wgsl', result.wgsl)}>
            Download
          </button>
        </div>
      )}
    </Dialog>
  );
}
