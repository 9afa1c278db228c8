// The two sides of a diff, which scroll as one.
import type { JSX } from 'preact';
import type { Workspace } from '../workspace/workspace';
import { CodeView, type Shown } from './CodeView';

function scrollTogether({ currentTarget, target }: Event): void {
  const { scrollTop } = target as Element;
  for (const side of (currentTarget as Element).querySelectorAll('.cm-scroller')) {
    if (side.scrollTop !== scrollTop) side.scrollTop = scrollTop;
  }
}

export function SideBySide({ workspace, sides }: { workspace: Workspace; sides: Shown[] }): JSX.Element {
  return (
    <div class="sides" onScrollCapture={scrollTogether}>
      {sides.map((shown, index) => (
        <CodeView key={index} workspace={workspace} shown={shown} />
      ))}
    </div>
  );
}
