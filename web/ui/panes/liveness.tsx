// The values that are still needed at each instruction.
import { AnalysisOutput } from '../explorer/AnalysisOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = { View: (props) => <AnalysisOutput {...props} analysis="liveness" /> };
