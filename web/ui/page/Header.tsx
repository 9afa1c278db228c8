// The page's commands.
import type { ComponentChildren, ComponentType, JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { newProject } from '../../project/edit';
import { PANE_NAMES } from '../../project/model';
import { TEMPLATES } from '../../project/templates';
import type { DialogProps, PageProps } from '../session/props';
import { chooseFiles } from '../widgets/files';
import { Icon, IconButton } from '../widgets/Icon';
import { Menu, type MenuItem } from '../widgets/Menu';
import { reportFailure } from '../widgets/notices';
import logo from './logo.svg';

type DialogName = keyof typeof import('../dialogs');
type ExportName = Extract<keyof typeof import('../export/commands'), `export${string}`>;

const MANUAL = 'manual/index.html';

interface HeaderProps extends PageProps {
  /** While the presenter's bar stands in for it. */
  hidden: boolean;
  children: ComponentChildren;
}

/** When a presentation ends, the focus goes back to the button that starts one. */
function useFocusOnReturn(hidden: boolean): RefObject<HTMLElement | null> {
  const header = useRef<HTMLElement>(null);
  const wasHidden = useRef(hidden);
  useLayoutEffect(() => {
    if (wasHidden.current && !hidden) {
      const buttons = header.current?.querySelectorAll<HTMLElement>('[title=Present], [title=Menu]') ?? [];
      [...buttons].find((button) => button.checkVisibility())?.focus();
    }
    wasHidden.current = hidden;
  }, [hidden]);
  return header;
}

export function Header({ workspace, session, hidden, children }: HeaderProps): JSX.Element {
  const header = useFocusOnReturn(hidden);
  const [open, setOpen] = useState<{ Dialog: ComponentType<DialogProps> } | undefined>(undefined);
  const show = (name: DialogName) => () =>
    import('../dialogs').then((all) => setOpen({ Dialog: all[name] }), reportFailure);
  const save = (name: ExportName) => () =>
    import('../export/commands').then((all) => all[name](workspace)).catch(reportFailure);
  const openFiles = async () => session.openFiles(await chooseFiles({ multiple: true }));
  const disabled = !workspace.running.value;

  const projects: MenuItem[] = [
    { label: 'Examples', run: show('Gallery') },
    { label: 'Lessons', run: show('LessonsDialog') },
    { label: 'Library', run: show('LibraryDialog') },
    { label: 'New', run: () => session.openProject(newProject(TEMPLATES.Image)) },
    { label: 'Open', run: () => openFiles().catch(reportFailure) },
  ];
  const folder = {
    label: 'Open a folder',
    run: () => import('../session/folder').then(({ openFolder }) => openFolder(session)).catch(reportFailure),
  };
  const exports: MenuItem[] = [
    { label: 'Picture', hint: '.png', disabled, run: save('exportPng') },
    { label: 'Video clip…', hint: '.webm', disabled, run: show('ClipDialog') },
    { label: 'Web page', hint: '.html', disabled, run: save('exportHtml') },
    { label: 'WGSL for an engine…', hint: '.wgsl', disabled, run: show('EngineDialog') },
    { label: 'Project file', hint: '.json', run: save('exportProject') },
  ];
  const settings = { label: 'Settings', run: show('SettingsDialog') };
  const present = { label: 'Present', run: () => workspace.look({ presented: [...PANE_NAMES] }) };
  const rename = (title: string) => workspace.edit((project) => ({ ...project, title }));

  return (
    <header class="header" ref={header} hidden={hidden}>
      <h1>
        <img src={logo} alt="" width={24} height={24} />
        <span>Shaderscope</span>
      </h1>
      <div class="narrow-only">
        <Menu
          label="Menu"
          class="icon-button"
          items={[
            ...projects,
            folder,
            present,
            settings,
            { label: 'Help', run: () => window.open(MANUAL) },
            ...exports.map((item) => ({ ...item, label: `Export: ${item.label}` })),
          ]}
        >
          <Icon name="menu" />
        </Menu>
      </div>
      <div class="wide-only">
        {projects.map(({ label, run }) => (
          <button key={label} type="button" class="quiet" onClick={run}>
            {label}
          </button>
        ))}
        <IconButton icon="folder" label={folder.label} onClick={folder.run} />
      </div>
      <input
        class="title"
        aria-label="Title"
        value={workspace.project.value.title}
        onInput={(e) => rename(e.currentTarget.value)}
      />
      {children}
      <div class="wide-only">
        <IconButton icon="present" label={present.label} onClick={present.run} />
        <IconButton icon="settings" label={settings.label} onClick={settings.run} />
        <a
          class="icon-button"
          href={MANUAL}
          target="_blank"
          rel="noopener"
          aria-label="Help"
          title="Help: the manual and the keys"
        >
          <Icon name="help" />
        </a>
        <Menu items={exports}>
          Export <Icon name="down" />
        </Menu>
      </div>
      <button type="button" class="primary" onClick={show('ShareDialog')}>
        Share
      </button>
      {open && <open.Dialog workspace={workspace} session={session} onClose={() => setOpen(undefined)} />}
    </header>
  );
}
