// Marks one piece of work against one task. It needs a compiler and a GPU, and nothing of the page.
import type { Ask } from '../compiler/service';
import type { Document } from '../project/model';
import { Attempt, Unmet } from './attempt';
import type { DebuggerState } from './checks';
import type { Step } from './format';
import { type Comparison, comparePictures, targetOf, USUAL_LIKENESS } from './pictures';

export interface Work {
  document: Document;
  debugger?: DebuggerState;
}

export interface Verdict {
  /** What the first check that fails found wrong. It is missing where the task is done. */
  problem?: string;
  /** Draws what the page shows beside a picture task. Of code that does not compile, there is only the target. */
  pictures(): Promise<Partial<Comparison> | undefined>;
}

/** So that a solution is compiled and drawn once, for any number of answers. */
const solutions = new WeakMap<Step, Attempt>();

/** Rejects where the work could not be marked: the lesson is at fault, or the browser cannot draw it. */
export async function mark(ask: Ask, step: Step, work: Work): Promise<Verdict> {
  const solution = solutions.get(step) ?? new Attempt(ask, (step.solved ?? step.document).project);
  solutions.set(step, solution);
  const own = new Attempt(ask, work.document.project);
  const evidence = { start: step.document, own, solution, view: work.document.view, debugger: work.debugger };

  const pictures = async () => {
    // In a step about the picture, the target helps even where only a function is checked.
    const usual = step.isPictorial && step.solved ? USUAL_LIKENESS : undefined;
    const likeness = step.checks.find((check) => check.likeness)?.likeness ?? usual;
    if (!likeness) return undefined;
    if ((await own.build()).scene) return comparePictures(own, solution, likeness);
    return { target: await targetOf(solution, likeness) };
  };
  try {
    for (const { judge, advice } of step.checks) {
      const problem = await judge(evidence);
      if (problem !== undefined) return { problem: advice ?? problem, pictures };
    }
  } catch (error) {
    if (error instanceof Unmet) return { problem: error.message, pictures };
    throw error;
  }
  return { pictures };
}
