// The blocks of a SPIR-V function, and the branches between them.
import type { Pane } from '../workspace/pane';

export const pane: Pane = {
  async load() {
    const { GraphOutput } = await import('../explorer/GraphOutput');
    return (props) => <GraphOutput {...props} output="flow" />;
  },
};
