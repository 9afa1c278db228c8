// Sliders, colour pickers, toggles, menus and buttons for the shader's own uniforms.
import type { JSX } from 'preact';
import { resetUniform, setUniform } from '../../project/edit';
import type { Control } from '../../scene/controls';
import { hexToColor } from '../../scene/hints';
import { NumberInput, Select } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';

interface ControlProps {
  control: Control;
  values: number[];
  onChange(values: number[]): void;
}

function toHex(color: number[]): string {
  const byte = (part: number) => Math.round(255 * Math.max(0, Math.min(1, part)));
  return `#${color
    .slice(0, 3)
    .map((part) => byte(part).toString(16).padStart(2, '0'))
    .join('')}`;
}

/** A drag gives far more digits than mean anything, so it stops at thousandths of the range. */
function rounded(value: number, range: number): number {
  const decimals = 3 - Math.floor(Math.log10(range || 1));
  return Number(value.toFixed(Math.max(0, Math.min(20, decimals))));
}

function Component({ control, values, onChange, index }: ControlProps & { index: number }): JSX.Element {
  const { kind, isWhole, choices = [] } = control;
  const name = control.label ?? control.name;
  // The only slider of a colour is its alpha.
  const { min, max } = kind === 'color' ? { min: 0, max: 1 } : control;
  const label =
    values.length === 1 ? name : values.length > 4 ? `${name}[${index}]` : `${name}.${'xyzw'[index]}`;
  const value = values[index] ?? 0;
  const set = (to: number) => onChange(values.with(index, to));
  if (kind === 'menu') {
    const isListed = choices.some(([choice]) => choice === value);
    const options = isListed ? choices : [...choices, [value, `${value}`] as const];
    return <Select label={label} options={options} value={value} onChange={set} />;
  }
  if (kind === 'toggle') {
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={value !== 0}
        onChange={(e) => set(Number(e.currentTarget.checked))}
      />
    );
  }
  const step = isWhole ? 1 : 'any';
  return (
    <span class="component">
      {kind !== 'matrix' && (
        <input
          type="range"
          aria-label={label}
          min={min}
          max={max}
          step={step}
          value={value}
          onInput={(e) => set(rounded(e.currentTarget.valueAsNumber, max - min))}
        />
      )}
      <NumberInput
        label={`${label} as a number`}
        step={step}
        value={isWhole ? value : Number(value.toPrecision(7))}
        onChange={set}
      />
    </span>
  );
}

function ControlRow({ onReset, ...props }: ControlProps & { onReset(): void }): JSX.Element {
  const { control, values, onChange } = props;
  const name = control.label ?? control.name;
  const isColor = control.kind === 'color';
  const pick = (hex: string) => onChange([...hexToColor(hex), ...values.slice(3)]);
  return (
    <div class={`control control-${control.kind}`}>
      <code title={control.label ? `${name}: ${control.name}` : name}>{name}</code>
      <div>
        {isColor && (
          <input
            type="color"
            aria-label={name}
            value={toHex(values)}
            onInput={(e) => pick(e.currentTarget.value)}
          />
        )}
        {values.map(
          (_, index) => (!isColor || index === 3) && <Component key={index} {...props} index={index} />,
        )}
      </div>
      {`${values}` !== `${control.initial}` && (
        <IconButton icon="close" label={`Reset ${name}`} onClick={onReset} />
      )}
    </div>
  );
}

/** An event lasts one frame, so a paused preview moves on by one. */
function EventRow({
  workspace: { player },
  control,
}: {
  workspace: Workspace;
  control: Control;
}): JSX.Element {
  const fire = () => {
    player.renderer?.host?.fire(control.name);
    if (!player.status.isPlaying) player.step();
  };
  return (
    <div class="control-event">
      <button type="button" title={control.name} onClick={fire}>
        {control.label ?? control.name}
      </button>
    </div>
  );
}

export function Controls({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const controls = workspace.controls.value.filter(({ kind }) => kind !== 'hidden');
  if (controls.length === 0) return null;
  return (
    <fieldset class="controls" aria-label="Uniforms">
      {controls.map((control) =>
        control.kind === 'event' ? (
          <EventRow key={control.name} workspace={workspace} control={control} />
        ) : (
          <ControlRow
            key={control.name}
            control={control}
            values={workspace.uniforms.value.get(control.name) ?? control.initial}
            onChange={(values) => workspace.edit((project) => setUniform(project, control.name, values))}
            onReset={() => workspace.edit((project) => resetUniform(project, control.name))}
          />
        ),
      )}
    </fieldset>
  );
}
