// Which of its entry points a tab of HLSL runs. The compiler takes one at a time.
import type { EntryChoice, Stage } from '../compiler/types';
import type { Pass } from '../project/model';
import type { CompiledPass } from './build';

/** With nothing chosen, the first of these that the tab has makes the best picture. */
const LIKELY_STAGES: Stage[] = ['fragment', 'compute', 'vertex'];

/** The entry points that suit the stage that the tab was asked for. */
export function choicesIn({ request, summary }: CompiledPass, stage = request.options?.stage): EntryChoice[] {
  return summary.entryChoices?.filter((choice) => !stage || choice.stage === stage) ?? [];
}

/** A name that is stored but no longer in the code counts for nothing. */
function pick(choices: EntryChoice[], stored: string | undefined): EntryChoice | undefined {
  const stage = LIKELY_STAGES.find((likely) => choices.some((choice) => choice.stage === likely));
  const likely = choices.filter((choice) => !stage || choice.stage === stage);
  return (
    choices.find(({ name }) => name === stored) ?? likely.find(({ name }) => name === 'main') ?? likely[0]
  );
}

export function entryOf(compiled: CompiledPass, tab: Pass): string | undefined {
  return pick(choicesIn(compiled), tab.entry)?.name;
}

/** The vertex shader in the same tab that draws with its pixel shader. */
export function vertexEntryOf(compiled: CompiledPass, tab: Pass): string | undefined {
  if (compiled.summary.stage !== 'fragment' || tab.vertexEntry === '') return undefined;
  return pick(choicesIn(compiled, 'vertex'), tab.vertexEntry)?.name;
}
