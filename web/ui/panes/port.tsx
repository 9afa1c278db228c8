// The source in another language, as a person would write it.
import { PortOutput } from '../explorer/PortOutput';
import type { Pane } from '../workspace/pane';

export const pane: Pane = { View: PortOutput };
