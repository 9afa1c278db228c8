// Links a pane to the source both ways: which lines it should light, and how it points at lines in the
// editor.
import type { Source, SourceLine } from '../../compiler/types';
import type { Place, Workspace } from './workspace';

export function placesOf(origins: SourceLine[], sources: Source[]): Place[] {
  return origins.map(({ source, line }) => ({ tab: sources[source]?.name ?? '', line }));
}

/** The tab and the first and last lines to follow: the one under the pointer, or else those selected. */
export function followed({ inspection, view, tab }: Workspace): [string, number, number] {
  const hovered = inspection.hovered.value;
  if (hovered) return [hovered.tab, hovered.line, hovered.line];
  return [tab.value, ...(view.value.highlight ?? ([1, 0] as const))];
}

export function isWithin({ tab, line }: Place, [wanted, first, last]: [string, number, number]): boolean {
  return tab === wanted && line >= first && line <= last;
}

export function pointAt({ pointedAt }: Workspace, places: Place[] = []): void {
  if (JSON.stringify(places) !== JSON.stringify(pointedAt.peek())) pointedAt.value = places;
}

/** Scrolls the editor to the first of the places that is in its tab. */
export function reveal(workspace: Workspace, places: Place[] = []): void {
  const place = places.find(({ tab }) => tab === workspace.tab.value);
  if (place) workspace.goTo(place);
}
