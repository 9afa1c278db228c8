// Follows a call that was chosen for inlining through an edit.
import { type ChangeDesc, MapMode, type Text } from '@codemirror/state';
import type { ViewUpdate } from '@codemirror/view';
import { setPipeline } from '../../project/edit';
import type { Project } from '../../project/model';
import { matchLines } from '../workspace/drift';
import { CHOSEN_CALLS, isChosen, placesIn } from '../workspace/pipeline';

const indentOf = (text: string) => text.search(/\S|$/);

/** Where `LINE` or `LINE:COLUMN` of the text `before` is in the text `after`, if it is still there. */
export function movedPlace(
  place: string,
  before: Text,
  changes: ChangeDesc,
  after: Text,
): string | undefined {
  const [number = 0, column] = place.split(':').map(Number);
  // The compiler reports a place that makes no sense.
  if (!/^\d+(:\d+)?$/.test(place) || number < 1 || number > before.lines) return place;
  const line = before.line(number);
  // Columns count characters, and the editor counts UTF-16 units.
  const offset = column ? [...line.text].slice(0, column - 1).join('').length : indentOf(line.text);

  let position = changes.mapPos(line.from + offset, 1, MapMode.TrackAfter);
  if (position === null) {
    // Moving a line, or pasting over it, deletes it and puts it in again.
    const again = matchLines(before.toString(), after.toString()).get(number);
    const now = again === undefined ? undefined : after.line(again);
    if (now?.text.trim() !== line.text.trim()) return undefined;
    position = now.from + offset + indentOf(now.text) - indentOf(line.text);
  }
  const { number: movedLine, from } = after.lineAt(position);
  return column ? `${movedLine}:${[...after.sliceString(from, position)].length + 1}` : String(movedLine);
}

/** Moves each place of `inline@` in the tab's pipeline along with its call. One whose call is gone is dropped. */
export function moveChosenCalls(
  project: Project,
  tab: string,
  { startState, changes, state }: ViewUpdate,
): Project {
  const pass = project.passes.find(({ name }) => name === tab);
  if (!pass?.pipeline?.some(isChosen)) return project;
  const moved = pass.pipeline.flatMap((entry) => {
    if (!isChosen(entry)) return entry;
    const places = placesIn(entry).flatMap(
      (place) => movedPlace(place, startState.doc, changes, state.doc) ?? [],
    );
    return places.length > 0 ? { ...entry, name: CHOSEN_CALLS + places.join('+') } : [];
  });
  return setPipeline(project, pass.name, moved);
}
