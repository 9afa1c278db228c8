// The line at the foot of the page: how the compile went, and whether the work is saved.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { version } from '../../../package.json';
import type { Summary } from '../../compiler/types';
import type { PageProps } from '../session/props';
import { SaveStatus } from '../session/SaveStatus';
import { counted } from '../widgets/labels';
import { ShrinkOffer } from './ShrinkOffer';
import { describeSize } from './size';

function describe({ milliseconds, steps, wgsl }: Summary): string {
  const output = wgsl && `${(wgsl.length / 1000).toFixed(1)} kB of WGSL`;
  return [describeSize(steps), output, `compiled in ${milliseconds.toFixed(1)} ms`]
    .filter(Boolean)
    .join(' · ');
}

export function StatusBar({ workspace, session }: PageProps): JSX.Element {
  const api = useComputed(() => workspace.status.value.api).value;
  const isWorking = workspace.progress.value === 'working';
  const [build, summary] = [workspace.build.value, workspace.compiled.value?.summary];
  const errors = build?.diagnostics.filter(({ severity }) => severity === 'error').length ?? 0;
  const { passes, files } = workspace.project.value;
  const isBehind =
    !workspace.compilesAsYouType.value && (build?.project.passes !== passes || build.project.files !== files);
  return (
    <footer class="status-bar">
      <span class={errors > 0 ? 'outcome error' : summary ? 'outcome' : 'outcome waiting'}>
        {errors > 0
          ? counted(errors, 'error')
          : summary
            ? describe(summary)
            : isWorking
              ? 'Compiling…'
              : 'Not compiled yet'}
      </span>
      {isBehind && (
        <button type="button" class="quiet" onClick={() => workspace.compile()}>
          Compile (Alt+Enter)
        </button>
      )}
      <ShrinkOffer workspace={workspace} />
      <span class="spacer" />
      <SaveStatus keeper={session.keeper} />
      <span>{api}</span>
      <span>v{version}</span>
    </footer>
  );
}
