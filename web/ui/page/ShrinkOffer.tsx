// Offers to shrink a source that crashes the compiler, or that the browser refuses.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CompilerCrash } from '../../compiler/client';
import { Dialog } from '../widgets/Dialog';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';

const TITLE = 'Shrink the source';

export function ShrinkOffer({ workspace }: { workspace: Workspace }): JSX.Element {
  const kind = useComputed(() => {
    if (workspace.failure.value instanceof CompilerCrash) return 'crash';
    const { refusal, problem } = workspace.status.value;
    return refusal || /^Web(GPU|GL2):/.test(problem ?? '') ? 'refusal' : undefined;
  }).value;
  const [chosen, choose] = useState<typeof kind>(undefined);
  const { value: tools, error } = useLoaded(() => chosen && import('../explorer/tools'), [chosen]);
  return (
    <>
      {kind && (
        <button type="button" class="link" onClick={() => choose(kind)}>
          {TITLE}
        </button>
      )}
      {chosen && (
        <Dialog title={TITLE} onClose={() => choose(undefined)}>
          {tools ? (
            <tools.Reduction workspace={workspace} fault={{ kind: chosen }} />
          ) : (
            <p class="empty">{error?.message}</p>
          )}
        </Dialog>
      )}
    </>
  );
}
