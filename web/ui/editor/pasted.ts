// A file fixes the language, the stage or the host of its text, and that must not hold for another shader pasted over it.
import { ask } from '../../compiler/shared';
import type { Summary } from '../../compiler/types';
import type { Project } from '../../project/model';
import { requestOf } from '../../scene/build';
import { LANGUAGE_LABELS } from '../widgets/labels';
import { notify } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';

const UNFIXED = { language: undefined, stage: undefined, host: undefined };

const read = (project: Project) => ask('summary', requestOf(project, 'Image'));
const isRefused = ({ steps }: Summary) => steps.length === 0;

/** Lets the text decide again, if it cannot be read as it was told to be and looks like something else. */
export async function reconsiderLanguage(workspace: Workspace): Promise<void> {
  const project = workspace.project.peek();
  const opened = workspace.opened.peek();
  const { language, stage, host } = project;
  const asFixed = await read(project);
  if (!isRefused(asFixed)) return;
  const asDetected = await read({ ...project, ...UNFIXED });
  if (isRefused(asDetected) && asDetected.lang === asFixed.lang) return;

  const now = workspace.project.peek();
  if (opened !== workspace.opened.peek() || now.language !== language || now.stage !== stage) return;
  workspace.edit((old) => ({ ...old, ...UNFIXED }), 'typed');
  const restore = () => {
    if (opened === workspace.opened.peek()) workspace.edit((old) => ({ ...old, language, stage, host }));
  };
  const before = stage ?? LANGUAGE_LABELS[asFixed.lang];
  notify(`The pasted code is read as ${LANGUAGE_LABELS[asDetected.lang]}.`, {
    action: { label: `Keep ${before}`, run: restore },
  });
}
