// Offers to inline one of the calls on the line that the cursor is on.
import type { JSX } from 'preact';
import { ask } from '../../compiler/shared';
import type { CallSite } from '../../compiler/types';
import type { CompiledPass } from '../../scene/build';
import { useLoaded } from '../widgets/hooks';
import { Menu } from '../widgets/Menu';
import { changePipeline, pipelineOf, tabOf, withCallInlined } from '../workspace/pipeline';
import { asCompiled } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';

export function InlineOffer({
  workspace,
  compiled,
}: {
  workspace: Workspace;
  compiled: CompiledPass;
}): JSX.Element | null {
  const [first, last] = asCompiled(
    workspace,
    workspace.editorTab.value,
    ...(workspace.view.value.highlight ?? ([1, 0] as const)),
  );
  const line = first === last && workspace.editorTab.value === tabOf(compiled) ? first : undefined;
  const all = useLoaded(
    () => (line ? ask('calls', compiled.request) : undefined),
    [compiled, line !== undefined],
  ).value;
  const calls =
    all?.filter(({ location }) => location.file === tabOf(compiled) && location.start.line === line) ?? [];
  const [only] = calls;
  if (!only) return null;

  const inline = (call: CallSite) => {
    changePipeline(workspace, compiled, withCallInlined(pipelineOf(workspace, compiled), call));
    workspace.look({ step: 'inline-calls' });
  };
  if (calls.length === 1) {
    return (
      <button type="button" class="quiet offer" onClick={() => inline(only)}>
        Inline this call
      </button>
    );
  }
  const items = calls.map((call) => ({
    label: `${call.callee}, column ${call.location.start.column}`,
    run: () => inline(call),
  }));
  return (
    <Menu class="quiet offer" items={items}>
      Inline one call
    </Menu>
  );
}
