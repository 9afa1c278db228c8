// The values of WGSL's overrides.
import type { JSX } from 'preact';
import type { Override } from '../../compiler/types';
import { setOverride } from '../../project/running';
import { EnteredInput, Field } from '../widgets/fields';
import type { Workspace } from '../workspace/workspace';

/** What each type can hold. Any other is a float. */
const LIMITS: Record<string, { min: number; max: number }> = {
  bool: { min: 0, max: 1 },
  int: { min: -(2 ** 31), max: 2 ** 31 - 1 },
  uint: { min: 0, max: 2 ** 32 - 1 },
};

function OverrideField({ workspace, override }: { workspace: Workspace; override: Override }): JSX.Element {
  const { name, type } = override;
  const chosen = new Map(Object.entries(workspace.project.value.overrides ?? {}));
  const limits = LIMITS[type];
  const set = (value: number | undefined) => workspace.edit((project) => setOverride(project, name, value));
  return (
    <Field label={name}>
      <EnteredInput
        attributes={{
          type: 'number',
          ...limits,
          step: limits ? 1 : 'any',
          placeholder: String(Number((override.default ?? 1).toPrecision(7))),
        }}
        value={chosen.get(name) ?? ''}
        onEnter={(input) => set(input.value === '' ? undefined : input.valueAsNumber)}
      />
    </Field>
  );
}

export function OverrideFields({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const compiled = [...(workspace.build.value?.passes.values() ?? [])];
  const all = compiled.flatMap(({ summary }) => summary.reflection?.overrides ?? []);
  const distinct = new Map(all.map((override) => [override.name, override]));
  if (distinct.size === 0) return null;
  return (
    <>
      <h3>Overrides</h3>
      <div class="row">
        {[...distinct.values()].map((override) => (
          <OverrideField key={override.name} workspace={workspace} override={override} />
        ))}
      </div>
    </>
  );
}
