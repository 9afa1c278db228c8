// A box for a whole number that may be left empty, to follow the code.
import type { JSX } from 'preact';
import { MOST_ITEMS } from '../../project/model';
import { EnteredInput, Field } from '../widgets/fields';

interface CountFieldProps {
  label: string;
  value: number | undefined;
  /** What holds while the box is empty. */
  usual: number | string;
  max?: number;
  onChange(value: number | undefined): void;
}

export function CountField({
  label,
  value,
  usual,
  max = MOST_ITEMS,
  onChange,
}: CountFieldProps): JSX.Element {
  return (
    <Field label={label}>
      <EnteredInput
        attributes={{ type: 'number', min: 1, max, step: 1, placeholder: String(usual) }}
        value={value ?? ''}
        onEnter={(input) => onChange(input.value === '' ? undefined : input.valueAsNumber)}
      />
    </Field>
  );
}
