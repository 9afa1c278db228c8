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
      {options.map(([option, text], index) => (
        <option key={index} selected={option === value}>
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

interface EnteredInputProps {
  value: string | number;
  attributes: JSX.IntrinsicElements['input'];
  onEnter(input: HTMLInputElement): void;
}

/** A field whose text counts once it is entered and valid, and not at each key. */
export function EnteredInput({ value, attributes, onEnter }: EnteredInputProps): JSX.Element {
  // Without this, drawing the field again while someone types in it would put the old value back.
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const accept = (input: HTMLInputElement) => {
    if (!input.reportValidity()) return;
    setTyped(undefined);
    onEnter(input);
  };
  return (
    <input
      {...attributes}
      value={typed ?? value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => accept(currentTarget)}
    />
  );
}

export function NumberInput({ label, step = 1, value, min, max, onChange }: NumberInputProps): JSX.Element {
  return (
    <EnteredInput
      attributes={{ type: 'number', required: true, 'aria-label': label, step, min, max }}
      value={value}
      onEnter={(input) => onChange(input.valueAsNumber)}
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
