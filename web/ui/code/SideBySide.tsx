// The two sides of a diff, which scroll as one, both down and across.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Workspace } from '../workspace/workspace';
import { CodeView, type Shown } from './CodeView';

/** Where each side was last put. The scroll event that this causes must not pull the other side back. */
const followedTo = new WeakMap<Element, string>();
const positionOf = ({ scrollLeft, scrollTop }: Element) => `${scrollLeft},${scrollTop}`;

function scrollTogether({ currentTarget, target }: Event): void {
  const leader = target as Element;
  if (!leader.matches('.cm-scroller') || followedTo.get(leader) === positionOf(leader)) return;
  followedTo.delete(leader);
  for (const side of (currentTarget as Element).querySelectorAll('.cm-scroller')) {
    if (side === leader) continue;
    side.scrollTo(leader.scrollLeft, leader.scrollTop);
    followedTo.set(side, positionOf(side));
  }
}

function longestLine(sides: Shown[]): number {
  const lines = sides.flatMap(({ text }) => text.split('\n'));
  return lines.reduce((longest, line) => Math.max(longest, line.length), 0);
}

export function SideBySide({ workspace, sides }: { workspace: Workspace; sides: Shown[] }): JSX.Element {
  const longest = useMemo(() => longestLine(sides), [sides]);
  return (
    <div class="sides" style={{ '--longest': `${longest}ch` }} onScrollCapture={scrollTogether}>
      {sides.map((shown, index) => (
        <CodeView key={index} workspace={workspace} shown={shown} isSide />
      ))}
    </div>
  );
}
