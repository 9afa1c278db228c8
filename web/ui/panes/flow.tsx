// The blocks of a SPIR-V function, and the branches between them.
import { GraphOutput } from '../explorer/GraphOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = { View: (props) => <GraphOutput {...props} output="flow" /> };
