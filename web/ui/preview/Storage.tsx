// A compute shader's storage buffers, as tables.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import type { Member } from '../../compiler/types';
import type { StorageContents } from '../../render/core/backend';
import { elementCount, RUNTIME_ARRAY_LENGTH, unpack } from '../../render/core/layout';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';

const REFRESHES_PER_SECOND = 2;

/** One column of the table: a text for each element of the member, up to a limit. */
function cells(member: Member, bytes: ArrayBuffer): string[] {
  const numbers = unpack(member, bytes).map((value) =>
    Number.isInteger(value) ? value : Number(value.toPrecision(5)),
  );
  const width = numbers.length / elementCount(member);
  const length = Math.min(elementCount(member), RUNTIME_ARRAY_LENGTH);
  return Array.from({ length }, (_, row) => numbers.slice(row * width, (row + 1) * width).join(', '));
}

function Table({ binding: { name, members = [] }, bytes }: StorageContents): JSX.Element {
  const columns = members.map((member) => cells(member, bytes));
  const rows = Array.from(
    { length: Math.max(0, ...columns.map((column) => column.length)) },
    (_, row) => row,
  );
  return (
    <table>
      <caption>{name}</caption>
      <thead>
        <tr>
          <th scope="col">#</th>
          {members.map((member) => (
            <th key={member.name} scope="col">
              {member.name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row}>
            <th scope="row">{row}</th>
            {columns.map((column, index) => (
              <td key={index}>{column[row]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Storage({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const { status, player } = workspace;
  const shown = useComputed(() => status.value.shown).value;
  const moment = useComputed(() => {
    const { isPlaying, time, frame } = status.value;
    return isPlaying ? Math.floor(time * REFRESHES_PER_SECOND) : -1 - frame;
  }).value;
  const hasStorage = shown?.passes.some(({ shader }) =>
    shader.reflection.bindings.some(({ kind }) => kind === 'storage-buffer'),
  );
  const buffers = useLoaded(
    () => (hasStorage ? player.readStorage() : undefined),
    [shown, hasStorage && moment],
  ).value;
  if (!buffers) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section class="storage" aria-label="Storage buffers" tabIndex={0}>
      {buffers.map((contents) => (
        <Table key={contents.binding.name} {...contents} />
      ))}
    </section>
  );
}
