// The rows of a table of costs.
import type { Stats, WorkCounts } from '../../compiler/types';

export interface Figure {
  label: string;
  of(stats: Stats): number;
}

const instructions = (label: string, kind: keyof WorkCounts): Figure => ({
  label,
  of: (stats) => stats.instructions[kind],
});
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export const FIGURES: Figure[] = [
  instructions('Arithmetic instructions', 'arithmetic'),
  { label: '… counted by lane', of: (stats) => stats.scalarOperations.arithmetic },
  instructions('Transcendental instructions', 'transcendental'),
  { label: '… counted by lane', of: (stats) => stats.scalarOperations.transcendental },
  instructions('Texture instructions', 'texture'),
  instructions('Memory instructions', 'memory'),
  instructions('Branches, loops and calls', 'branch'),
  { label: 'Divergent branches', of: (stats) => sum(stats.divergentBranches.map(({ copies }) => copies)) },
  { label: 'Peak of live scalars', of: (stats) => stats.peakLiveScalars },
  { label: 'Arrays with computed indices', of: (stats) => stats.indexedArrays.length },
  {
    label: 'Instructions that are the same for every pixel',
    of: (stats) => sum(stats.uniformWork.map(({ instructions }) => instructions)),
  },
];

export const ESTIMATES = 'Estimates: a driver compiles again, and each instruction counts once.';
