// The debugger.
import { DebugOutput } from '../debugger/DebugOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = {
  // The key makes it start afresh for each document that is opened.
  View: (props) => <DebugOutput key={props.workspace.opened.value} {...props} />,
};
