// The tabs of a project's passes, the editor and its problems.
import type { Extension } from '@codemirror/state';
import type { ReadonlySignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PassName } from '../../project/model';
import { SourceEditor } from '../editor/source';
import { useLoaded } from '../widgets/hooks';
import { type Tab, TabPanel, Tabs } from '../widgets/Tabs';
import type { Workspace } from '../workspace/workspace';

interface SourcePaneProps {
  workspace: Workspace;
  extensions?: ReadonlySignal<Extension>;
  /** Beside the tabs. */
  tools?: ComponentChildren;
  /** Under the editor. */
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

export function SourcePane({ workspace, extensions, tools, children }: SourcePaneProps): JSX.Element {
  const diagnostics = workspace.build.value?.diagnostics ?? [];
  const hasProblems = diagnostics.length > 0;
  // If the list cannot be downloaded, the first problem is shown without it.
  const problems = useLoaded(() => (hasProblems ? import('./Problems') : undefined), [hasProblems]);
  const tabs = workspace.project.value.passes.map(({ name }): Tab<PassName> => {
    const hasError = diagnostics.some(
      ({ severity, location }) => severity === 'error' && location?.file === name,
    );
    return { id: name, label: name, severity: hasError ? 'error' : undefined };
  });
  const selected = workspace.tab.value;
  const select = (tab: PassName) => workspace.look({ tab, highlight: undefined });
  return (
    <section class="pane source-pane" aria-label="Code">
      <div class="bar">
        <Tabs name="source" label="Tabs of the project" tabs={tabs} selected={selected} onSelect={select} />
        {tools}
      </div>
      <TabPanel name="source" selected={selected}>
        <div class="editor-area">
          <Editor workspace={workspace} extensions={extensions} />
          {problems.value && <problems.value.Problems workspace={workspace} />}
          {problems.error && <p class="empty error">{diagnostics[0]?.message}</p>}
        </div>
        {children}
      </TabPanel>
    </section>
  );
}
