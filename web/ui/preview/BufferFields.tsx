// The settings of one storage buffer.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { BUFFER_STARTS, type BufferSettings, MOST_ITEMS } from '../../project/model';
import { dataFrom, setBuffer, setSwap } from '../../project/running';
import type { BufferPlan, StorePlan } from '../../render/core/backend';
import { columnsOf } from '../../render/core/columns';
import { lengthIn, usualRange } from '../../render/core/contents';
import type { Scene } from '../../render/core/scene';
import { partnerOf } from '../../scene/compute';
import { Field, NumberInput, optionsOf, Select } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import type { Workspace } from '../workspace/workspace';
import { CountField } from './CountField';

interface Props {
  workspace: Workspace;
  scene: Scene;
  store: StorePlan;
  buffer: BufferPlan;
}

function kernelsThatWrite({ passes }: Scene, buffer: string): string[] {
  const kernels = passes.flatMap((pass) => pass.kernels ?? []);
  const writers = kernels.filter(({ shader }) =>
    shader.reflection.bindings.some(({ name, access }) => name === buffer && access !== 'read-only'),
  );
  return [...new Set(writers.map(({ name }) => name))];
}

function FileField({ workspace, buffer }: Pick<Props, 'workspace' | 'buffer'>): JSX.Element {
  const [problem, setProblem] = useState('');
  const choose = async () => {
    const [file] = await chooseFiles({});
    if (!file) return;
    const data = await dataFrom(file, workspace.project.value);
    const length = buffer.length && Math.min(MOST_ITEMS, lengthIn(data, buffer));
    workspace.edit((project) =>
      setBuffer({ ...project, media: [...project.media, data] }, buffer.binding.name, {
        file: data.id,
        length,
      }),
    );
    setProblem('');
  };
  const name = workspace.project.value.media.find(({ id }) => id === buffer.file)?.name;
  return (
    <>
      <button
        type="button"
        class="link"
        onClick={() => choose().catch((error: Error) => setProblem(error.message))}
      >
        {name ?? 'Choose a file'}
      </button>
      {problem && <p class="note warning">{problem}</p>}
    </>
  );
}

export function BufferFields({ workspace, scene, store, buffer }: Props): JSX.Element {
  const { name } = buffer.binding;
  const chosen = workspace.project.value.buffers?.find((each) => each.name === name);
  const set = (change: Partial<BufferSettings>) =>
    workspace.edit((project) => setBuffer(project, name, change));
  const writers = kernelsThatWrite(scene, name);
  const starts = BUFFER_STARTS.filter((start) => start !== 'kernel' || writers.length > 0);
  const others = store.buffers.map(({ binding }) => binding.name).filter((other) => other !== name);
  const [column] = columnsOf(buffer);
  const [least, most] = buffer.range ?? (column ? usualRange(column) : [0, 1]);
  return (
    <fieldset class="row">
      <legend>
        Buffer <code>{name}</code>
      </legend>
      {buffer.length !== undefined && (
        <CountField
          label="Length"
          value={chosen?.length}
          usual={buffer.length}
          onChange={(length) => set({ length })}
        />
      )}
      <Field label="Starts from">
        <Select
          label="Starts from"
          options={optionsOf(starts)}
          value={buffer.start}
          onChange={(start) =>
            set({ start, file: undefined, kernel: start === 'kernel' ? writers[0] : undefined })
          }
        />
      </Field>
      {buffer.start === 'random' && (
        <>
          <Field label="Least">
            <NumberInput step="any" value={least} onChange={(value) => set({ range: [value, most] })} />
          </Field>
          <Field label="Greatest">
            <NumberInput step="any" value={most} onChange={(value) => set({ range: [least, value] })} />
          </Field>
        </>
      )}
      {buffer.start === 'file' && <FileField workspace={workspace} buffer={buffer} />}
      {buffer.start === 'kernel' && (
        <Field label="Kernel">
          <Select
            label="Kernel"
            options={optionsOf(writers)}
            value={chosen?.kernel}
            onChange={(kernel) => set({ kernel })}
          />
        </Field>
      )}
      {others.length > 0 && (
        <Field label="Swaps with">
          <Select
            label="Swaps with"
            options={[[undefined, 'nothing'], ...optionsOf(others)]}
            value={partnerOf(store.swaps, name)}
            onChange={(other) => workspace.edit((project) => setSwap(project, name, other))}
          />
        </Field>
      )}
    </fieldset>
  );
}
