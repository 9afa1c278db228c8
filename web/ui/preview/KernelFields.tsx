// The settings of one kernel.
import type { JSX } from 'preact';
import { findPass } from '../../project/edit';
import { type KernelSettings, MOST_REPEATS, SCHEDULES } from '../../project/model';
import { setKernel, setKernelOrder } from '../../project/running';
import type { Dispatch } from '../../render/core/backend';
import type { Kernel, ScenePass } from '../../render/core/scene';
import { Field, optionsOf, Select } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';
import { CountField } from './CountField';

const AXES = ['Invocations in x', 'in y', 'in z'];

function sidesOf(dispatch: Dispatch): (number | string)[] {
  return Array.isArray(dispatch) ? dispatch : ['width', 'height', 1];
}

interface Props {
  workspace: Workspace;
  pass: ScenePass;
  kernel: Kernel;
}

export function KernelFields({ workspace, pass, kernel }: Props): JSX.Element {
  const { name } = kernel;
  const chosen = findPass(workspace.project.value, pass.name)?.kernels?.find((each) => each.name === name);
  const order = (pass.kernels ?? []).map((each) => each.name);
  const place = order.indexOf(name);
  const set = (change: Partial<KernelSettings>) =>
    workspace.edit((project) =>
      setKernel(setKernelOrder(project, pass.name, order), pass.name, name, change),
    );
  const runEarlier = () => {
    const reordered = order.toSpliced(place, 1).toSpliced(place - 1, 0, name);
    workspace.edit((project) => setKernelOrder(project, pass.name, reordered));
  };
  const setSide = (axis: number, side: number | undefined) => {
    const { width, height } = workspace.player.status;
    const size: KernelSettings['size'] = Array.isArray(kernel.dispatch)
      ? [...kernel.dispatch]
      : [width || 1, height || 1, 1];
    size[axis] = side ?? 1;
    set({ size: side === undefined && axis === 0 ? undefined : size });
  };
  return (
    <fieldset class="row">
      <legend>
        Kernel <code>{name}</code>
      </legend>
      <Field label="Runs">
        <Select
          label="Runs"
          options={optionsOf(SCHEDULES)}
          value={kernel.runs}
          onChange={(runs) => set({ runs })}
        />
      </Field>
      {sidesOf(kernel.dispatch).map((usual, axis) => (
        <CountField
          key={axis}
          label={AXES[axis] ?? ''}
          value={chosen?.size?.[axis]}
          usual={usual}
          onChange={(side) => setSide(axis, side)}
        />
      ))}
      <CountField
        label="Repeats"
        value={chosen?.repeats}
        usual={kernel.repeats}
        max={MOST_REPEATS}
        onChange={(repeats) => set({ repeats })}
      />
      {place > 0 && <IconButton icon="up" label={`Run ${name} earlier`} onClick={runEarlier} />}
    </fieldset>
  );
}
