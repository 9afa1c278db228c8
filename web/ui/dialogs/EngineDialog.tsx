// Exporting WGSL in the shape that an engine takes.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { Checkbox, CopyButton, Field, NumberInput } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';

export function EngineDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const [options, setOptions] = useState({ bindGroup: 0, plainFunction: false, srgb: false });
  const set = (change: Partial<typeof options>) => setOptions({ ...options, ...change });
  const request = workspace.compiled.value?.request;
  const { value: summary, error } = useLoaded(
    () => request && ask('summary', { ...request, options: { ...request.options, ...options } }),
    [request, options],
  );
  const wgsl = summary?.wgsl;
  const refusal =
    error?.message ?? summary?.diagnostics.find(({ severity }) => severity === 'error')?.message;
  return (
    <Dialog title="WGSL for an engine" wide onClose={onClose}>
      <div class="row">
        <Field label="First bind group">
          <NumberInput
            value={options.bindGroup}
            min={0}
            max={7}
            onChange={(bindGroup) => set({ bindGroup })}
          />
        </Field>
        <Checkbox
          label="A plain function, with no bindings"
          checked={options.plainFunction}
          onChange={(plainFunction) => set({ plainFunction })}
        />
        <Checkbox label="For an sRGB target" checked={options.srgb} onChange={(srgb) => set({ srgb })} />
      </div>
      <textarea readOnly rows={16} aria-label="Exported WGSL" wrap="off" value={wgsl ?? refusal ?? ''} />
      {wgsl && (
        <div class="actions">
          <CopyButton label="Copy the WGSL" text={wgsl} />
          <button
            type="button"
            class="primary"
            onClick={() => saveFile(workspace.project.value.title, 'wgsl', wgsl)}
          >
            Download
          </button>
        </div>
      )}
    </Dialog>
  );
}
