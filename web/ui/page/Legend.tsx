// Says what the numbers and the coloured bars beside the source mean.
import type { JSX } from 'preact';

export function Legend(): JSX.Element {
  return (
    <ul class="source-legend">
      <li>
        <b>cost</b> instructions from that line
      </li>
      <li>
        <b>∅</b> optimized away
      </li>
      <li>
        <i class="tint-0" />
        <i class="tint-1" />
        <i class="tint-2" /> same colour in the output
      </li>
    </ul>
  );
}
