// Finds the pane for each row of project/outputs.ts, by the name of its file. The page opens on the IR, so that
// pane comes with it. Any other is downloaded when it is first opened.
import type { ComponentType } from 'preact';
import type { OutputName } from '../../project/outputs';
import type { Pane, PaneProps } from '../workspace/pane';

const FIRST = import.meta.glob<Pane>('../panes/ir.tsx', { eager: true, import: 'pane' });
const LATER = import.meta.glob<Pane>(['../panes/*.tsx', '!../panes/ir.tsx'], { import: 'pane' });

const loaded = new Map(Object.entries(FIRST));
const fileOf = (name: OutputName) => `../panes/${name}.tsx`;

/** The pane's component, if that has been downloaded. */
export function viewOf(name: OutputName): ComponentType<PaneProps> | undefined {
  return loaded.get(fileOf(name))?.View;
}

export async function loadPane(name: OutputName): Promise<void> {
  const file = fileOf(name);
  if (loaded.has(file)) return;
  const load = LATER[file];
  if (!load) throw new Error(`The output \`${name}\` needs a file web/ui/panes/${name}.tsx.`);
  loaded.set(file, await load());
}
