// What the compiler made of the open tab.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { OUTPUT_NAMES, OUTPUTS, type OutputName } from '../../project/outputs';
import { useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { Menu } from '../widgets/Menu';
import { TabPanel, Tabs } from '../widgets/Tabs';
import type { Workspace } from '../workspace/workspace';
import { loadPane, viewOf } from './registry';

const MAIN_OUTPUTS = OUTPUT_NAMES.filter((name) => OUTPUTS[name].isMain);
const MORE_OUTPUTS = OUTPUT_NAMES.filter((name) => !OUTPUTS[name].isMain);

const WHY_STALE = {
  error: 'The source has an error. This is from the last compile that had none.',
  failure: 'The last compile failed. This is from the one before.',
  download: 'The compile waits for a download. This is from the one before.',
  tuning: 'The preview has the number that you are changing. This follows when you pause.',
  edit: 'The source has changed since this was compiled. Alt+Enter compiles it.',
};

interface OutputPaneProps {
  workspace: Workspace;
  /** The only outputs to offer. By default the main ones have tabs, and the rest are under "More". */
  outputs?: OutputName[];
  /** Shown at the end of the tab bar. */
  children?: ComponentChildren;
}

function Output({ workspace, output }: { workspace: Workspace; output: OutputName }): JSX.Element {
  const compiled = workspace.compiled.value;
  const loaded = useLoaded(() => loadPane(output), [output]);
  if (!compiled) {
    return (
      <p class="empty">
        {workspace.progress.value !== 'working' && 'Output appears once the source compiles.'}
      </p>
    );
  }
  const View = viewOf(output);
  if (!View) return <p class="empty">{loaded.error?.message}</p>;
  return <View workspace={workspace} compiled={compiled} />;
}

export function OutputPane({ workspace, outputs, children }: OutputPaneProps): JSX.Element {
  const wanted = workspace.view.value.output;
  const names = outputs ?? [...new Set([...MAIN_OUTPUTS, wanted])];
  const selected = names.includes(wanted) ? wanted : (names[0] ?? 'ir');
  const select = (output: OutputName) => workspace.look({ output });
  useLayoutEffect(() => {
    workspace.inspection.output.value = selected;
    return () => {
      workspace.inspection.output.value = undefined;
    };
  }, [workspace, selected]);
  const staleness = workspace.staleness.value;
  return (
    <section class="pane output-pane" aria-label="Compiler output">
      <div class="bar">
        <Tabs
          name="output"
          label="Outputs"
          tabs={names.map((id) => ({ id, label: OUTPUTS[id].label }))}
          selected={selected}
          onSelect={select}
        />
        {!outputs && (
          <Menu items={MORE_OUTPUTS.map((name) => ({ label: OUTPUTS[name].label, run: () => select(name) }))}>
            More <Icon name="down" />
          </Menu>
        )}
        <span class="spacer" />
        {staleness && (
          <span class="badge" title={WHY_STALE[staleness]}>
            Stale
          </span>
        )}
        {children}
      </div>
      <TabPanel name="output" selected={selected}>
        <Output key={selected} workspace={workspace} output={selected} />
      </TabPanel>
    </section>
  );
}
