// Form fields.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { IconButton } from './Icon';

interface SelectProps<T> {
  label: string;
  options: readonly (readonly [value: T, text: string])[];
  value: T;
  onChange(value: T): void;
}

export function Select<T>({ label, options, value, onChange }: SelectProps<T>): JSX.Element {
  const choose = (index: number) => {
    const option = options[index];
    if (option) onChange(option[0]);
  };
  return (
    <select
      aria-label={label}
      title={label}
      onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}
    >
      {options.map(([option, text]) => (
        <option key={text} selected={option === value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Options whose labels are the values themselves. */
export function optionsOf<T extends string>(values: readonly T[]): [T, string][] {
  return values.map((value) => [value, value]);
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children.
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): JSX.Element {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface NumberInputProps {
  label?: string;
  value: number;
  min?: number;
  max?: number;
  step?: number | 'any';
  onChange(value: number): void;
}

/** Passes on only values that are valid. */
export function NumberInput({ label, step = 1, onChange, ...rest }: NumberInputProps): JSX.Element {
  const accept = (input: HTMLInputElement) => input.reportValidity() && onChange(input.valueAsNumber);
  return (
    <input
      type="number"
      required
      aria-label={label}
      step={step}
      {...rest}
      onChange={(e) => accept(e.currentTarget)}
    />
  );
}

/** Returns whether the copy worked. A page that is not on HTTPS has no clipboard, and the user may refuse it. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function CopyButton({ label, text }: { label: string; text: string }): JSX.Element {
  const [copied, setCopied] = useState<boolean | undefined>(undefined);
  const copy = async () => {
    setCopied(await copyText(text));
    setTimeout(() => setCopied(undefined), 1500);
  };
  if (copied === undefined) return <IconButton icon="copy" label={label} onClick={copy} />;
  return (
    <IconButton
      icon={copied ? 'check' : 'error'}
      label={copied ? 'Copied' : 'Could not copy'}
      onClick={copy}
    />
  );
}

export function CopyField({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div class="copy-field">
      <input
        readOnly
        aria-label={label}
        value={text}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <CopyButton label={`Copy the ${label.toLowerCase()}`} text={text} />
    </div>
  );
}
