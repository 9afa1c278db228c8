// Puts words at the ends of source lines, for as long as a pane is open.
import { useEffect } from 'preact/hooks';
import type { Place, Workspace } from '../workspace/workspace';

export interface Mark extends Place {
  text: string;
}

/** `marks` must be the same array from one render to the next, until they change. */
export function useSourceMarks({ inspection }: Workspace, marks: Mark[] | undefined): void {
  useEffect(() => {
    const byTab = new Map<string, Map<number, string>>();
    for (const { tab, line, text } of marks ?? []) {
      const lines = byTab.get(tab) ?? new Map<number, string>();
      const words = new Set([...(lines.get(line)?.split(' · ') ?? []), text]);
      byTab.set(tab, lines.set(line, [...words].join(' · ')));
    }
    inspection.marks.value = byTab;
    return () => {
      inspection.marks.value = undefined;
    };
  }, [marks]);
}
