// The debugger.
import type { Pane } from '../workspace/pane';

export const pane: Pane = {
  async load() {
    const { DebugOutput } = await import('../debugger/DebugOutput');
    // The key makes it start afresh for each document that is opened.
    return (props) => <DebugOutput key={props.workspace.opened.value} {...props} />;
  },
};
