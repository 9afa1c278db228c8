// The page's commands.
import type { ComponentType, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Language } from '../../compiler/types';
import { newProject, setLevel } from '../../project/edit';
import { LANGUAGES, PANE_NAMES } from '../../project/model';
import { TEMPLATES } from '../../project/templates';
import type { DialogProps, PageProps } from '../session/props';
import { Select } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import { Icon, IconButton } from '../widgets/Icon';
import { LANGUAGE_LABELS } from '../widgets/labels';
import { Menu, type MenuItem } from '../widgets/Menu';
import { reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import logo from './logo.svg';

type DialogName = keyof typeof import('../dialogs');
type ExportName = Extract<keyof typeof import('../export/commands'), `export${string}`>;

const LEVELS = [
  [0, '-O0'],
  [1, '-O1'],
  [2, '-O2'],
] as const;

function CompilerChoices({ workspace }: { workspace: Workspace }): JSX.Element {
  const { language, opt } = workspace.project.value;
  const detected = language ? undefined : workspace.language.value;
  const languages: [Language | undefined, string][] = [
    [undefined, detected ? `Auto: ${LANGUAGE_LABELS[detected]}` : 'Auto'],
    ...LANGUAGES.map((name): [Language, string] => [name, LANGUAGE_LABELS[name]]),
  ];
  return (
    <>
      <Select
        label="Language"
        options={languages}
        value={language}
        onChange={(language) => workspace.edit((old) => ({ ...old, language }))}
      />
      <Select
        label="Optimization"
        options={LEVELS}
        value={opt}
        onChange={(opt) => workspace.edit((old) => setLevel(old, opt))}
      />
    </>
  );
}

export function Header({ workspace, session }: PageProps): JSX.Element {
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
    <header class="header">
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
            present,
            settings,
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
      </div>
      <input
        class="title"
        aria-label="Title"
        value={workspace.project.value.title}
        onInput={(e) => rename(e.currentTarget.value)}
      />
      <CompilerChoices workspace={workspace} />
      <div class="wide-only">
        <IconButton icon="present" label={present.label} onClick={present.run} />
        <IconButton icon="settings" label={settings.label} onClick={settings.run} />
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
