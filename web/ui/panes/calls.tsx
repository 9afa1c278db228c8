// Which function calls which.
import type { Pane } from '../workspace/pane';

export const pane: Pane = {
  async load() {
    const { GraphOutput } = await import('../explorer/GraphOutput');
    return (props) => <GraphOutput {...props} output="calls" />;
  },
};
