// One column of a storage buffer, against its rows. Each component of a vector gets a line.
import type { JSX } from 'preact';
import type { BufferPlan } from '../../render/core/backend';
import type { Column } from '../../render/core/columns';
import { readRows } from '../../render/storage';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';

const MOST_ROWS = 65_536;
const WIDTH = 256;
const HEIGHT = 80;
const LINE_COLORS = ['var(--accent)', '#e0793a', '#3aa675', '#c45ab3'];

export function numberText(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

/** Where several rows share a pixel, the line goes through their least and their greatest, so no spike is lost. */
function pathOf(values: number[], least: number, most: number): string {
  const heightOf = (value: number) => (HEIGHT * (most - value)) / (most - least || 1);
  const steps = Math.min(WIDTH, values.length);
  const points: string[] = [];
  for (let step = 0; step < steps; step++) {
    const start = Math.floor((step * values.length) / steps);
    const end = Math.floor(((step + 1) * values.length) / steps);
    const finite = values.slice(start, end).filter(Number.isFinite);
    if (finite.length === 0) continue;
    const x = (WIDTH * step) / (steps - 1);
    points.push(`${x} ${heightOf(Math.min(...finite))}`, `${x} ${heightOf(Math.max(...finite))}`);
  }
  return points.length > 0 ? `M${points.join('L')}` : '';
}

interface PlotProps {
  workspace: Workspace;
  buffer: BufferPlan;
  column: Column;
  moment: unknown;
}

export function Plot({ workspace, buffer, column, moment }: PlotProps): JSX.Element {
  const shown = { ...column, offsets: column.offsets.slice(0, LINE_COLORS.length) };
  const { value: rows = [], error } = useLoaded(() => {
    const store = workspace.player.renderer?.storeOf(buffer);
    return store && readRows(store, buffer.binding.name, shown, 0, MOST_ROWS);
  }, [buffer, column.name, moment]);
  const finite = rows.flat().filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  const most = finite.reduce((a, b) => Math.max(a, b), finite[0] ?? 0);
  const leftOut = rows.length * shown.offsets.length - finite.length;
  const caption = [
    `${column.name}: ${numberText(least)} to ${numberText(most)}`,
    rows.length > 0 && rows.length < column.rows && `in the first ${rows.length} rows`,
    leftOut > 0 && `and ${leftOut} not finite`,
  ];
  return (
    <figure class="plot">
      <svg viewBox={`-2 -2 ${WIDTH + 4} ${HEIGHT + 4}`} role="img" aria-label={`Plot of ${column.name}`}>
        {shown.offsets.map((_, part) => (
          <path
            key={part}
            style={{ stroke: LINE_COLORS[part] }}
            d={pathOf(
              rows.map((row) => row[part] ?? 0),
              least,
              most,
            )}
          />
        ))}
      </svg>
      <figcaption>{error?.message ?? caption.filter(Boolean).join(' ')}</figcaption>
    </figure>
  );
}
