// The tabs of a project's passes and files, the editor and its problems.
import type { Extension } from '@codemirror/state';
import type { ReadonlySignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { hasSeveralEntries } from '../../scene/build';
import { SourceEditor } from '../editor/source';
import { useLoaded } from '../widgets/hooks';
import { type Tab, TabPanel, Tabs } from '../widgets/Tabs';
import type { Workspace } from '../workspace/workspace';

/** With more files of the user's own than this, only the open one has a tab. So it is with fetched files. */
const MOST_FILE_TABS = 6;

interface SourcePaneProps {
  workspace: Workspace;
  extensions?: ReadonlySignal<Extension>;
  /** Beside the tabs. */
  tools?: ComponentChildren;
  /** Under the editor, while the list of problems leaves room for it. */
  legend?: ComponentChildren;
  /** At the foot of the pane. */
  children?: ComponentChildren;
}

function Editor({ workspace, extensions }: SourcePaneProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const editor = parent.current && new SourceEditor(parent.current, workspace, extensions);
    return () => editor?.destroy();
  }, [workspace, extensions]);
  return <div class="code" ref={parent} />;
}

export function SourcePane({ workspace, extensions, tools, legend, children }: SourcePaneProps): JSX.Element {
  const diagnostics = workspace.build.value?.diagnostics ?? [];
  const hasProblems = diagnostics.length > 0;
  // If the list cannot be downloaded, the first problem is shown without it.
  const problems = useLoaded(() => (hasProblems ? import('./Problems') : undefined), [hasProblems]);
  const tab = workspace.outputTab.value;
  const compiled = workspace.build.value?.passes.get(tab);
  const hasEntries = compiled !== undefined && hasSeveralEntries(compiled);
  const entries = useLoaded(() => (hasEntries ? import('./EntryPicker') : undefined), [hasEntries]);
  const selected = workspace.editorTab.value;
  const { passes, files = [] } = workspace.project.value;
  const hasRoom = files.filter(({ address }) => !address).length <= MOST_FILE_TABS;
  const shownFiles = files.filter(({ name, address }) => name === selected || (hasRoom && !address));
  const tabs = [...passes, ...shownFiles].map(({ name }): Tab<string> => {
    const hasError = diagnostics.some(
      ({ severity, location }) => severity === 'error' && location?.file === name,
    );
    return { id: name, label: name.replace(/^https?:.*\//, ''), severity: hasError ? 'error' : undefined };
  });
  const select = (name: string) => workspace.showTab(name);
  return (
    <section class="pane source-pane" aria-label="Code">
      <div class={tools && files.length > 0 ? 'bar with-files' : 'bar'}>
        <Tabs name="source" label="Tabs of the project" tabs={tabs} selected={selected} onSelect={select} />
        {tools}
      </div>
      <TabPanel name="source" selected={selected}>
        <div class="editor-area">
          <Editor workspace={workspace} extensions={extensions} />
          {problems.value && <problems.value.Problems workspace={workspace} />}
          {problems.error && <p class="empty error">{diagnostics[0]?.message}</p>}
          {legend}
        </div>
        {hasEntries && entries.value && (
          <entries.value.EntryPicker workspace={workspace} tab={tab} compiled={compiled} />
        )}
        {entries.error && <p class="empty error">{entries.error.message}</p>}
        {children}
      </TabPanel>
    </section>
  );
}
