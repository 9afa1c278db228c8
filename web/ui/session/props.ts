// What the parts of the page, and its dialogs, are given.
import type { Workspace } from '../workspace/workspace';
import type { Session } from './session';

export interface PageProps {
  workspace: Workspace;
  session: Session;
}

export interface DialogProps extends PageProps {
  onClose(): void;
}
