// Links a pane to the source both ways: which lines it should light, and how it points at lines in the
// editor. Panes count lines in the text that was compiled, and the editor in the text as it now is.
import type { Request, Source, SourceLine } from '../../compiler/types';
import { codeIn } from '../../project/edit';
import { matchLines } from './drift';
import type { Place, Workspace } from './workspace';

/** The texts of a compile, as its listings and traces count them. */
export function sourcesOf({ sources, files = [] }: Request): Source[] {
  return [...sources, ...files];
}

/** The pointer asks at every move, so the latest answer for each source is kept. */
const matched = new WeakMap<Source, { code: string; lines: Map<number, number> }>();

/** Where each compiled line of a tab now is, or `undefined` if the tab has not been edited since. */
function movedLines({ compiled, project }: Workspace, tab: string): Map<number, number> | undefined {
  const source = compiled.value && sourcesOf(compiled.value.request).find(({ name }) => name === tab);
  const code = codeIn(project.value, tab) ?? '';
  if (!source || source.text === code) return undefined;
  if (matched.get(source)?.code !== code) matched.set(source, { code, lines: matchLines(source.text, code) });
  return matched.get(source)?.lines;
}

/** A place in the compiled text, as a place in the editor. A line that is gone has none. */
export function inEditor(workspace: Workspace, place: Place): Place | undefined {
  const moved = movedLines(workspace, place.tab);
  const line = moved ? moved.get(place.line) : place.line;
  return line === undefined ? undefined : { ...place, line };
}

/** The first and the last compiled line that are now within these lines of the editor. */
export function asCompiled(workspace: Workspace, tab: string, first: number, last: number): [number, number] {
  const moved = movedLines(workspace, tab);
  if (!moved) return [first, last];
  let lowest = Infinity;
  let highest = 0;
  for (const [compiled, now] of moved) {
    if (now < first || now > last) continue;
    lowest = Math.min(lowest, compiled);
    highest = Math.max(highest, compiled);
  }
  return [lowest, highest];
}

export function placesOf(origins: SourceLine[], sources: Source[]): Place[] {
  return origins.map(({ source, line }) => ({ tab: sources[source]?.name ?? '', line }));
}

/** The tab and the first and last lines to follow: the one under the pointer, or else those selected. */
export function followed(workspace: Workspace): [string, number, number] {
  const hovered = workspace.inspection.hovered.value;
  if (hovered) return [hovered.tab, ...asCompiled(workspace, hovered.tab, hovered.line, hovered.line)];
  const tab = workspace.editorTab.value;
  const [first, last] = workspace.view.value.highlight ?? [1, 0];
  return first <= last ? [tab, ...asCompiled(workspace, tab, first, last)] : [tab, first, last];
}

export function isWithin({ tab, line }: Place, [wanted, first, last]: [string, number, number]): boolean {
  return tab === wanted && line >= first && line <= last;
}

export function pointAt(workspace: Workspace, places: Place[] = []): void {
  const now = places.flatMap((place) => inEditor(workspace, place) ?? []);
  if (JSON.stringify(now) !== JSON.stringify(workspace.pointedAt.peek())) workspace.pointedAt.value = now;
}

/** Takes the editor to a place in the compiled text, in whichever tab that is. */
export function visit(workspace: Workspace, place: Place): void {
  const now = inEditor(workspace, place);
  if (now) workspace.goTo(now);
}

/** Takes the editor to the first of the places that is in its tab, or that leads into an included file or out of it. */
export function reveal(workspace: Workspace, places: Place[] = []): void {
  const { project, file, editorTab } = workspace;
  const isFile = (tab: string) => project.value.files?.some(({ name }) => name === tab);
  const place = places.find(({ tab }) => tab === editorTab.value || isFile(tab) || file.value);
  if (place) visit(workspace, place);
}
