// The storage buffers, as tables with pages.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BufferPlan } from '../../render/core/backend';
import { type Column, columnsOf } from '../../render/core/columns';
import { readRows } from '../../render/storage';
import { NumberInput } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import { counted } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';
import { numberText, Plot } from './Plot';

const REFRESHES_PER_SECOND = 2;
const PAGE_ROWS = 256;
const MOST_COLUMNS = 32;
const NUMBERS_IN_CELL = 16;

interface TableProps {
  workspace: Workspace;
  buffer: BufferPlan;
  /** Changes whenever the contents should be read again. */
  moment: unknown;
}

function cellText(numbers: number[] | undefined): string {
  if (!numbers) return '';
  return (
    numbers.slice(0, NUMBERS_IN_CELL).map(numberText).join(', ') +
    (numbers.length > NUMBERS_IN_CELL ? ', …' : '')
  );
}

function Pager({
  name,
  first,
  rows,
  onChange,
}: {
  name: string;
  first: number;
  rows: number;
  onChange(first: number): void;
}): JSX.Element {
  const goTo = (row: number) => onChange(Math.max(0, Math.min(row, rows - 1)));
  return (
    <div class="pager">
      <IconButton icon="up" label={`Earlier rows of ${name}`} onClick={() => goTo(first - PAGE_ROWS)} />
      <IconButton
        icon="down"
        label={`Later rows of ${name}`}
        onClick={() => first + PAGE_ROWS < rows && goTo(first + PAGE_ROWS)}
      />
      from
      <NumberInput label={`First row of ${name}`} min={0} max={rows - 1} value={first} onChange={goTo} />
      of {counted(rows, 'row')}
    </div>
  );
}

function Heading({
  workspace,
  buffer,
  column,
}: {
  workspace: Workspace;
  buffer: string;
  column: Column;
}): JSX.Element {
  const { plot } = workspace.view.value;
  const isPlotted = plot?.buffer === buffer && plot.column === column.name;
  const toggle = () => workspace.look({ plot: isPlotted ? undefined : { buffer, column: column.name } });
  return (
    <th scope="col">
      {column.name}
      {column.rows > 1 && (
        <IconButton icon="wave" label={`Plot ${column.name}`} pressed={isPlotted} onClick={toggle} />
      )}
    </th>
  );
}

function Table({ workspace, buffer, moment }: TableProps): JSX.Element {
  const { name } = buffer.binding;
  const allColumns = columnsOf(buffer);
  const columns = allColumns.slice(0, MOST_COLUMNS);
  const rowCount = Math.max(1, ...columns.map(({ rows }) => rows));
  const [wanted, setWanted] = useState(0);
  const first = Math.min(wanted, rowCount - 1);
  const { value: page, error } = useLoaded(async () => {
    const store = workspace.player.renderer?.storeOf(buffer);
    if (!store) return undefined;
    const cells = await Promise.all(columns.map((column) => readRows(store, name, column, first, PAGE_ROWS)));
    return {
      first,
      cells,
      rows: Array.from({ length: Math.min(PAGE_ROWS, rowCount - first) }, (_, row) => row),
    };
  }, [buffer, moment, first]);
  const { plot } = workspace.view.value;
  const plotted = plot?.buffer === name ? columns.find((column) => column.name === plot.column) : undefined;
  return (
    <div>
      {plotted && <Plot workspace={workspace} buffer={buffer} column={plotted} moment={moment} />}
      {rowCount > PAGE_ROWS && <Pager name={name} first={first} rows={rowCount} onChange={setWanted} />}
      {error && <p class="error">{error.message}</p>}
      <table>
        <caption>
          {name}
          {allColumns.length > MOST_COLUMNS && ` (${MOST_COLUMNS} of ${allColumns.length} members)`}
        </caption>
        <thead>
          <tr>
            <th scope="col">#</th>
            {columns.map((column) => (
              <Heading key={column.name} workspace={workspace} buffer={name} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {page?.rows.map((row) => (
            <tr key={row}>
              <th scope="row">{page.first + row}</th>
              {page.cells.map((column, index) => (
                <td key={index}>{cellText(column[row])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Storage({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const { status } = workspace;
  const buffers = useComputed(() => status.value.shown?.store?.buffers).value;
  const moment = useComputed(() => {
    const { isPlaying, time, framesDrawn } = status.value;
    return isPlaying ? Math.floor(time * REFRESHES_PER_SECOND) : -1 - framesDrawn;
  }).value;
  if (!buffers) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section class="storage" aria-label="Storage buffers" tabIndex={0}>
      {buffers.map((buffer) => (
        <Table key={buffer.binding.name} workspace={workspace} buffer={buffer} moment={moment} />
      ))}
    </section>
  );
}
