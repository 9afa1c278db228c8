// The page's layouts. Each has two columns: one holds a single pane, and the other two, one above the other.
import type { PANE_NAMES, View } from '../../project/model';
import type { LayoutName } from '../session/settings';
import type { IconName } from '../widgets/Icon';

export type PaneName = (typeof PANE_NAMES)[number];

/** The left column's share of the width, and the upper pane's share of the height, as percentages. */
export interface Shares {
  width: number;
  height: number;
}

export interface Layout extends Shares {
  label: string;
  hint: string;
  icon: IconName;
  left: PaneName[];
  right: PaneName[];
  /** A phone has no room for columns, and shows only these. */
  onPhone: PaneName[];
}

export const LAYOUTS: Record<LayoutName, Layout> = {
  write: {
    label: 'Write',
    hint: 'The code beside a large picture',
    icon: 'layoutWrite',
    left: ['source'],
    right: ['preview', 'output'],
    width: 50,
    height: 48,
    onPhone: ['source', 'preview'],
  },
  inspect: {
    label: 'Inspect',
    hint: 'The compiler’s work at full height',
    icon: 'layoutInspect',
    left: ['source', 'preview'],
    right: ['output'],
    width: 37,
    height: 70,
    onPhone: ['preview', 'output'],
  },
  debug: {
    label: 'Debug',
    hint: 'Step through one pixel',
    icon: 'layoutDebug',
    left: ['source'],
    right: ['preview', 'output'],
    width: 54,
    height: 34,
    onPhone: ['source', 'preview', 'output'],
  },
};

/** The layout in which a phone shows what a link or a lesson is about. */
export function layoutShowing({ output, step }: View): LayoutName {
  if (output === 'debug') return 'debug';
  return output !== 'ir' || step !== undefined ? 'inspect' : 'write';
}

/** The layout's two panes that share a column, the upper one first. */
export function stackOf({ left, right }: Layout): PaneName[] {
  return left.length > 1 ? left : right;
}

/** The panes that have not been collapsed by dragging a divider to an edge. */
export function uncollapsed(layout: Layout, { width, height }: Shares): PaneName[] {
  const [upper, lower] = stackOf(layout);
  const panes = [...(width > 0 ? layout.left : []), ...(width < 100 ? layout.right : [])];
  return panes.filter((pane) => !(pane === upper && height === 0) && !(pane === lower && height === 100));
}

/** The shares that are settled because all of one side of a divider is absent. */
export function settledShares(layout: Layout, present: PaneName[]): Partial<Shares> {
  const settle = (first: PaneName[], second: PaneName[]) => {
    if (!first.some((pane) => present.includes(pane))) return 0;
    return second.some((pane) => present.includes(pane)) ? undefined : 100;
  };
  const stack = stackOf(layout);
  return { width: settle(layout.left, layout.right), height: settle(stack.slice(0, 1), stack.slice(1)) };
}
