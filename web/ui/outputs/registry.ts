// Finds the pane for each row of project/outputs.ts, by the name of its file.
import type { OutputName } from '../../project/outputs';
import type { Pane } from '../workspace/pane';

const FILES = import.meta.glob<Pane>('../panes/*.tsx', { eager: true, import: 'pane' });

export function paneOf(name: OutputName): Pane {
  const pane = FILES[`../panes/${name}.tsx`];
  if (!pane) throw new Error(`The output \`${name}\` needs a file web/ui/panes/${name}.tsx.`);
  return pane;
}
