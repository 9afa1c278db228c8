// The line at the foot of the page: how the compile went, and whether the work is saved.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { version } from '../../../package.json';
import type { Summary } from '../../compiler/types';
import type { PageProps } from '../session/props';
import { SaveStatus } from '../session/SaveStatus';
import { counted } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';
import { ShrinkOffer } from './ShrinkOffer';
import { describeSize } from './size';

function describe({ milliseconds, steps, wgsl }: Summary): string {
  const output = wgsl && `${(wgsl.length / 1000).toFixed(1)} kB of WGSL`;
  return [describeSize(steps), output, `compiled in ${milliseconds.toFixed(1)} ms`]
    .filter(Boolean)
    .join(' · ');
}

/** How the latest compile went, and the class that colours its dot. */
function outcomeOf(workspace: Workspace): [words: string, look: string] {
  const { build, compiled, failure, isDownloading, progress } = workspace;
  if (isDownloading.value) return ['Downloading…', 'waiting'];
  if (failure.value) return ['Failed', 'error'];
  const errors = build.value?.diagnostics.filter(({ severity }) => severity === 'error').length ?? 0;
  if (errors > 0) return [counted(errors, 'error'), 'error'];
  if (compiled.value) return [describe(compiled.value.summary), ''];
  return [progress.value === 'working' ? 'Compiling…' : 'Not compiled yet', 'waiting'];
}

export function StatusBar({ workspace, session }: PageProps): JSX.Element {
  const api = useComputed(() => workspace.status.value.api).value;
  const [outcome, look] = outcomeOf(workspace);
  const built = workspace.build.value?.project;
  const { passes, files } = workspace.project.value;
  const isBehind = !workspace.compilesAsYouType.value && (built?.passes !== passes || built.files !== files);
  return (
    <footer class="status-bar">
      <span class={`outcome ${look}`}>{outcome}</span>
      {(isBehind || workspace.failure.value) && (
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
