// Switches passes off, moves them and adds them. Each change compiles at once.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { Pipeline } from '../../project/model';
import type { CompiledPass } from '../../scene/build';
import { Checkbox, optionsOf, Select } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import { Styles } from '../widgets/Styles';
import { changePipeline, pipelineOf } from '../workspace/pipeline';
import type { Workspace } from '../workspace/workspace';
import css from './tools.css?inline';

interface PipelineEditorProps {
  workspace: Workspace;
  compiled: CompiledPass;
  onDone(): void;
}

export function PipelineEditor({ workspace, compiled, onDone }: PipelineEditorProps): JSX.Element {
  const pipeline = pipelineOf(workspace, compiled);
  const known = useLoaded(() => ask('passes'), []).value?.filter(({ required }) => !required) ?? [];
  const list = useRef<HTMLOListElement>(null);
  /** After a pass is moved, the row and the button in it that should get the focus. */
  const moved = useRef<[row: number, control: number] | undefined>(undefined);
  useLayoutEffect(() => {
    const [row = -1, control = 0] = moved.current ?? [];
    list.current?.children[row]?.querySelectorAll<HTMLElement>('input, button')[control]?.focus();
    moved.current = undefined;
  });

  const change = (changed?: Pipeline) => changePipeline(workspace, compiled, changed);
  const move = (entry: Pipeline[number], from: number, by: -1 | 1) => {
    const to = Math.max(0, Math.min(pipeline.length - 1, from + by));
    moved.current = [to, by < 0 ? 1 : 2];
    change(pipeline.toSpliced(from, 1).toSpliced(to, 0, entry));
  };
  const add = (name: string | undefined) => {
    moved.current = [pipeline.length, 0];
    if (name) change([...pipeline, { name }]);
  };
  return (
    <div class="passes pipeline">
      <Styles css={css} />
      <ol ref={list} aria-label="Pipeline">
        {pipeline.map((entry, index) => (
          <li key={index} title={known.find(({ name }) => name === entry.name)?.help}>
            <Checkbox
              label={entry.name}
              checked={!entry.off}
              onChange={(isOn) => change(pipeline.with(index, { name: entry.name, off: !isOn }))}
            />
            <IconButton
              icon="up"
              label={`Run ${entry.name} earlier`}
              onClick={() => move(entry, index, -1)}
            />
            <IconButton icon="down" label={`Run ${entry.name} later`} onClick={() => move(entry, index, 1)} />
          </li>
        ))}
      </ol>
      <Select
        key={pipeline.length}
        label="Add a pass"
        options={[[undefined, 'Add a pass…'], ...optionsOf(known.map(({ name }) => name).sort())]}
        value={undefined}
        onChange={add}
      />
      <div class="passes-foot">
        <button type="button" class="quiet" onClick={() => change()}>
          Reset
        </button>
        <button type="button" class="quiet" onClick={onDone}>
          Done
        </button>
      </div>
    </div>
  );
}
