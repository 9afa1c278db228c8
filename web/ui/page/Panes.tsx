// Places the code, the picture and the output on one grid. A change of layout only moves them, so the
// editor keeps its undo history and the picture keeps running.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { LayoutName } from '../session/settings';
import { Divider } from '../widgets/Divider';
import { LAYOUTS, type PaneName, type Shares, settledShares, stackOf, uncollapsed } from './layouts';
import { screen } from './screen';

/** A lesson and a talk are about the output, so beside them the picture takes no more height than this. */
const TEACHING_HEIGHT = 32;

interface PanesProps {
  name: LayoutName;
  /** In presentation mode, the panes that were chosen. */
  presented: PaneName[] | undefined;
  /** Goes above the source. */
  lesson: ComponentChildren;
  source: ComponentChildren;
  preview: ComponentChildren;
  output: ComponentChildren;
}

export function Panes({ name, presented, lesson, source, preview, output }: PanesProps): JSX.Element {
  const layout = LAYOUTS[name];
  const isWide = screen.value === 'wide';
  const isPictureUpper = stackOf(layout)[0] === 'preview';
  const initial: Shares = { width: layout.width, height: layout.height };
  if (isPictureUpper && (lesson || presented)) initial.height = TEACHING_HEIGHT;
  const [dragged, setDragged] = useState<Partial<Shares>>({});
  useLayoutEffect(() => setDragged({}), [name, initial.height]);

  const offered = presented ?? (isWide ? [...layout.left, ...layout.right] : layout.onPhone);
  const occupied: PaneName[] = lesson ? [...offered, 'source'] : offered;
  const settled = settledShares(layout, occupied);
  const shares: Shares = {
    width: settled.width ?? dragged.width ?? initial.width,
    height: settled.height ?? dragged.height ?? initial.height,
  };
  const open = isWide ? uncollapsed(layout, shares) : occupied;
  const shown = offered.filter((pane) => open.includes(pane));

  const divider = (side: keyof Shares, label: string) =>
    isWide &&
    settled[side] === undefined && (
      <Divider
        key={side}
        orientation={side === 'width' ? 'vertical' : 'horizontal'}
        label={label}
        share={shares[side]}
        initial={initial[side]}
        onChange={(share) => setDragged({ ...dragged, [side]: share })}
      />
    );
  const across = divider('width', 'Width of the code');
  const isStackOpen = stackOf(layout).some((pane) => open.includes(pane));
  const down =
    isStackOpen && divider('height', isPictureUpper ? 'Height of the picture' : 'Height of the code');
  const style = {
    '--left': `${shares.width}fr`,
    '--right': `${100 - shares.width}fr`,
    '--upper': `${shares.height}fr`,
    '--lower': `${100 - shares.height}fr`,
  };
  return (
    <main class={presented && 'presented'} data-layout={name} data-shown={shown.join(' ')} style={style}>
      <div class="code-column" hidden={!open.includes('source')}>
        {lesson}
        {source}
      </div>
      {isPictureUpper ? across : down}
      {preview}
      {isPictureUpper ? down : across}
      {output}
    </main>
  );
}
