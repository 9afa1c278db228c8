// The settings of a tab's draw.
import type { JSX } from 'preact';
import { findPass } from '../../project/edit';
import { BLENDS, type Drawing, MESH_NAMES, TOPOLOGIES } from '../../project/model';
import { setDrawing } from '../../project/running';
import { type Draw, entryPoint } from '../../render/core/backend';
import type { ScenePass } from '../../render/core/scene';
import { Field, optionsOf, Select } from '../widgets/fields';
import type { Workspace } from '../workspace/workspace';
import { CountField } from './CountField';

interface Props {
  workspace: Workspace;
  pass: ScenePass;
}

function EntryFields({ workspace, pass }: Props): JSX.Element {
  const entries = workspace.build.value?.passes.get(pass.name)?.summary.reflection?.entryPoints ?? [];
  const namesOf = (stage: string) =>
    optionsOf(entries.filter((entry) => entry.stage === stage).map(({ name }) => name));
  const vertices = namesOf('vertex');
  const fragments = namesOf('fragment');
  const set = (change: Drawing) => workspace.edit((project) => setDrawing(project, pass.name, change));
  return (
    <>
      {vertices.length > 0 && (
        <Field label="Vertex function">
          <Select
            label="Vertex function"
            options={fragments.length > 0 ? [...vertices, ['', 'none: cover the picture']] : vertices}
            value={pass.vertex?.entry ?? ''}
            onChange={(vertex) => set({ vertex })}
          />
        </Field>
      )}
      {fragments.length > 0 && (
        <Field label="Fragment function">
          <Select
            label="Fragment function"
            options={fragments}
            value={entryPoint(pass.shader, 'fragment')?.name}
            onChange={(fragment) => set({ fragment })}
          />
        </Field>
      )}
    </>
  );
}

function GeometryFields({ workspace, pass, draw }: Props & { draw: Draw }): JSX.Element {
  const chosen = findPass(workspace.project.value, pass.name)?.drawing ?? {};
  const set = (change: Drawing) => workspace.edit((project) => setDrawing(project, pass.name, change));
  const hasMesh = draw.attributes.length > 0;
  return (
    <>
      {hasMesh && (
        <Field label="Mesh">
          <Select
            label="Mesh"
            options={optionsOf(MESH_NAMES)}
            value={draw.mesh}
            onChange={(mesh) => workspace.edit((project) => ({ ...project, mesh }))}
          />
        </Field>
      )}
      <CountField
        label="Vertices"
        value={chosen.vertices}
        usual={draw.vertices ?? (hasMesh ? 'all' : 3)}
        onChange={(vertices) => set({ vertices })}
      />
      {!draw.isPerInstance && (
        <CountField
          label="Instances"
          value={chosen.instances}
          usual={draw.instances}
          onChange={(instances) => set({ instances })}
        />
      )}
      <Field label="Topology">
        <Select
          label="Topology"
          options={optionsOf(TOPOLOGIES)}
          value={draw.topology}
          onChange={(topology) => set({ topology })}
        />
      </Field>
      <Field label="Blending">
        <Select
          label="Blending"
          options={optionsOf(BLENDS)}
          value={draw.blend}
          onChange={(blend) => set({ blend })}
        />
      </Field>
    </>
  );
}

export function DrawFields({ workspace, pass }: Props): JSX.Element | null {
  if (!entryPoint(pass.shader, 'fragment')) return null;
  return (
    <fieldset class="row">
      <legend>Draw</legend>
      {!workspace.project.value.legacy && <EntryFields workspace={workspace} pass={pass} />}
      {pass.draw && <GeometryFields workspace={workspace} pass={pass} draw={pass.draw} />}
    </fieldset>
  );
}
