// A file fixes the language, the stage or the host of its text, and that must not hold for another shader pasted over it.
import { ask } from '../../compiler/shared';
import type { Summary } from '../../compiler/types';
import type { Project } from '../../project/model';
import { requestOf } from '../../scene/build';
import { withTodaysDefaults } from '../../scene/legacy';
import { LANGUAGE_LABELS } from '../widgets/labels';
import { notify } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';

const UNFIXED = { language: undefined, stage: undefined, host: undefined };

const read = (project: Project) => ask('summary', requestOf(project, 'Image'));
const isRefused = ({ steps }: Summary) => steps.length === 0;
const nameOf = ({ hosting, lang }: Summary) => hosting?.label ?? LANGUAGE_LABELS[lang];

/** Lets the text decide again, if it cannot be read as it was told to be and looks like something else. */
export async function reconsiderLanguage(workspace: Workspace): Promise<void> {
  const project = workspace.project.peek();
  const opened = workspace.opened.peek();
  const { language, stage, host, legacy } = project;
  const asFixed = await read(project);
  if (!isRefused(asFixed) && !(legacy && asFixed.resemblesHost)) return;
  const asDetected = await read({ ...withTodaysDefaults(project), ...UNFIXED });
  const { hosting } = asDetected;
  const isAlike = asDetected.lang === asFixed.lang && hosting?.name === asFixed.hosting?.name;
  if (isAlike && (isRefused(asDetected) || !isRefused(asFixed))) return;
  // An old project has no host, and new text must not be held to that.
  if (!hosting && !language && !stage && !host) return;

  const now = workspace.project.peek();
  if (opened !== workspace.opened.peek() || now.language !== language || now.stage !== stage) return;
  workspace.edit((old) => ({ ...(hosting ? withTodaysDefaults(old) : old), ...UNFIXED }), 'typed');
  const restore = () => {
    if (opened === workspace.opened.peek())
      workspace.edit((old) => ({ ...old, language, stage, host, legacy }));
  };
  const before = stage ?? nameOf(asFixed);
  notify(`The pasted code is read as ${nameOf(asDetected)}.`, {
    action: { label: `Keep ${before}`, run: restore },
  });
}
