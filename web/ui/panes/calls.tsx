// Which function calls which.
import { GraphOutput } from '../explorer/GraphOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = { View: (props) => <GraphOutput {...props} output="calls" /> };
