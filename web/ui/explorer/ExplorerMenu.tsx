// The pass explorer's larger tools. Those in dialogs load when first opened.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import { findPass, newProject } from '../../project/edit';
import { FIRST_VIEW } from '../../project/model';
import { Dialog } from '../widgets/Dialog';
import { useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { Menu } from '../widgets/Menu';
import type { PaneProps } from '../workspace/pane';
import { tabOf } from '../workspace/pipeline';

const TOOLS = {
  Comparison: 'Compare two pipelines',
  Bisection: 'Which pass changed the picture?',
  BugReport: 'Command line and bug report',
} as const;
type ToolName = keyof typeof TOOLS;

/** Opens the dump as a project of its own, with no optimizing, so that what the user writes is what runs. */
async function editAsSource({ workspace, compiled }: PaneProps, step: number): Promise<void> {
  const { text } = await ask('ir', compiled.request, step);
  const { project, view } = workspace.document;
  const { title, uniforms, media } = project;
  const passes = [
    { name: 'Image' as const, code: text, channels: findPass(project, tabOf(compiled))?.channels ?? [] },
  ];
  const fields = { title: `${title} (IR)`, language: 'ir', opt: 0, passes, uniforms, media } as const;
  workspace.openAnother({ project: newProject(text, fields), view: { ...FIRST_VIEW, still: view.still } });
}

export function ExplorerMenu({ step, ...props }: PaneProps & { step: number }): JSX.Element {
  const [open, setOpen] = useState<ToolName | undefined>(undefined);
  const { value: tools, error } = useLoaded(() => open && import('./tools'), [open]);
  const Tool = open && tools?.[open];
  const items = [
    ...Object.entries(TOOLS).map(([name, label]) => ({ label, run: () => setOpen(name as ToolName) })),
    { label: 'Edit this IR', run: () => editAsSource(props, step) },
  ];
  return (
    <>
      <Menu items={items}>
        Tools <Icon name="down" />
      </Menu>
      {open && (
        <Dialog title={TOOLS[open]} wide={open !== 'BugReport'} onClose={() => setOpen(undefined)}>
          {Tool ? <Tool {...props} /> : <p class="empty">{error?.message}</p>}
        </Dialog>
      )}
    </>
  );
}
