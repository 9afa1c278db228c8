// The questions that the pass explorer asks. Code that few visits need is loaded on demand.
import { compiled, compiledInFull } from './compilations';
import { functionNames, narrow } from './listing';
import { loadFull } from './modules';
import type { Request } from './types';

const finalIr = ({ compilation, summary }: Awaited<ReturnType<typeof compiled>>) =>
  compilation.ir(summary.steps.length - 1);
const compilationOf = async (request: Request) => (await compiled(request)).compilation;
const fullCompilationOf = async (request: Request) => (await compiledInFull(request)).compilation;

export const exploring = {
  /** What a step did: as one diff, as its two sides, or as the whole IR after it. */
  async step(request: Request, step: number, layout?: 'sides' | 'whole', only?: string) {
    const compilation = await compilationOf(request);
    const [after, before] = [compilation.ir(step), layout === 'whole' ? undefined : compilation.ir(step - 1)];
    const functions = functionNames(before ?? after);
    if (!before) return { functions, text: after.text, listings: [narrow(after, only)] };
    const { diffListings, sideBySide } = await import('./diff');
    const diff = diffListings(narrow(before, only), narrow(after, only));
    return { functions, text: diff.text, listings: layout === 'sides' ? sideBySide(diff) : [diff] };
  },

  async compare(first: Request, second: Request) {
    const { diffListings, sideBySide } = await import('./diff');
    return sideBySide(diffListings(finalIr(await compiled(first)), finalIr(await compiled(second))));
  },

  linkedWgsl: async (request: Request) => (await compilationOf(request)).linkedWgsl(),

  async callGraph(request: Request, step: number) {
    const { layOut } = await import('./graphs');
    return layOut((await fullCompilationOf(request)).callGraph(step), 'LR');
  },

  async flowGraph(request: Request, name: string) {
    const { layOut } = await import('./graphs');
    return layOut((await fullCompilationOf(request)).flowGraph(name), 'TB');
  },

  spirvFunctions: async (request: Request) => functionNames((await fullCompilationOf(request)).disassembly()),
  outline: async (request: Request, what: 'tokens' | 'syntax') =>
    (await fullCompilationOf(request)).outline(request, what === 'syntax'),
  costs: async (request: Request) => (await compilationOf(request)).costs(),
  calls: async (request: Request) => (await compilationOf(request)).calls(),
  operations: async () => (await loadFull()).operations(),
};
