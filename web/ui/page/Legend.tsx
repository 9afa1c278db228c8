// Says what the numbers and the coloured bars beside the source mean.
import type { JSX } from 'preact';
import type { Workspace } from '../workspace/workspace';

export function Legend({ workspace }: { workspace: Workspace }): JSX.Element {
  return (
    <ul class="source-legend">
      <li>
        <b>cost</b> instructions from that line
      </li>
      <li>
        <b>∅</b> optimized away
      </li>
      <li hidden={workspace.view.value.output === 'debug'}>
        <i class="tint-0" />
        <i class="tint-1" />
        <i class="tint-2" /> same colour in the output
      </li>
    </ul>
  );
}
