// Chooses among the entry points of a tab of HLSL.
import type { JSX } from 'preact';
import { findPass, withPass } from '../../project/edit';
import type { Pass, PassName } from '../../project/model';
import type { CompiledPass } from '../../scene/build';
import { choicesIn, vertexEntryOf } from '../../scene/entries';
import { Field, optionsOf, Select } from '../widgets/fields';
import { Styles } from '../widgets/Styles';
import type { Workspace } from '../workspace/workspace';
import styles from './entries.css?inline';

const STAGE_NAMES: Record<string, string> = {
  fragment: 'pixel',
  'tess-control': 'hull',
  'tess-eval': 'domain',
};

interface Props {
  workspace: Workspace;
  tab: PassName;
  compiled: CompiledPass;
}

export function EntryPicker({ workspace, tab, compiled }: Props): JSX.Element | null {
  const project = workspace.project.value;
  const pass = findPass(project, tab);
  if (!pass) return null;
  const set = (change: Partial<Pass>) =>
    workspace.edit((old) => withPass(old, tab, (before) => ({ ...before, ...change })));
  const entries = choicesIn(compiled).map(({ name, stage }): [string, string] => [
    name,
    `${name} (${STAGE_NAMES[stage] ?? stage})`,
  ]);
  const vertices = optionsOf(choicesIn(compiled, 'vertex').map(({ name }) => name));
  const drawsBoth = tab === 'Image' && compiled.summary.stage === 'fragment' && !findPass(project, 'Vertex');
  return (
    <div class="entry-picker">
      <Styles css={styles} />
      <Field label="Entry point">
        <Select
          label="Entry point"
          options={entries}
          value={compiled.request.options?.entry}
          onChange={(entry) => set({ entry })}
        />
      </Field>
      {drawsBoth && vertices.length > 0 && (
        <Field label="Vertex shader">
          <Select
            label="Vertex shader"
            options={[...vertices, ['', 'none: cover the picture']]}
            value={vertexEntryOf(compiled, pass) ?? ''}
            onChange={(vertexEntry) => set({ vertexEntry })}
          />
        </Field>
      )}
    </div>
  );
}
