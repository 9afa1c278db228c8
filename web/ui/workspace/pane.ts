// What a pane of the compiler's output is. Each file in ui/panes exports one.
import type { ComponentType } from 'preact';
import type { CompiledPass } from '../../scene/build';
import type { Workspace } from './workspace';

export interface PaneProps {
  workspace: Workspace;
  /** The open tab's last compile that got past the front end. */
  compiled: CompiledPass;
}

export interface Pane {
  View: ComponentType<PaneProps>;
}
