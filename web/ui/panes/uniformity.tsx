// What may differ between invocations, and why.
import { AnalysisOutput } from '../explorer/AnalysisOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = { View: (props) => <AnalysisOutput {...props} analysis="uniformity" /> };
