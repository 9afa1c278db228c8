// The questions of the panes about cost, and of the reducer. Only the full module answers them.
import { compiledInFull, finderFor } from './compilations';
import { diffListings, sideBySide } from './diff';
import { loadFull } from './modules';
import type { AnalysisName, Listing, Request } from './types';

const compilationOf = async (request: Request) => (await compiledInFull(request)).compilation;

export const analyses = {
  stats: async (request: Request, step: number) => (await compilationOf(request)).stats(step),

  view: async (request: Request, step: number, analysis: AnalysisName) =>
    (await compilationOf(request)).analysisView(step, analysis),

  explain: async (request: Request, step: number, analysis: AnalysisName, line: number) =>
    (await compilationOf(request)).explain(step, analysis, line),

  async blockGraph(request: Request, step: number, name: string, asTree: boolean) {
    const { layOut } = await import('./graphs');
    return layOut((await compilationOf(request)).blockGraph(step, name, asTree), 'TB');
  },

  sides: async (before: Listing, after: Listing) => sideBySide(diffListings(before, after)),

  /** With `isRun`, it is also a complaint that the interpreter does not come to an end. */
  complaints: async (request: Request, isRun: boolean) =>
    (await loadFull()).complaints(request, await finderFor(request), isRun),
};

export type Analyses = typeof analyses;
