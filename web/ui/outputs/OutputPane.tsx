// What the compiler made of the open tab.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { OUTPUT_NAMES, type OutputName } from '../../project/model';
import { OUTPUT_LABELS } from '../labels';
import { useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { Menu } from '../widgets/Menu';
import { TabPanel, Tabs } from '../widgets/Tabs';
import type { Workspace } from '../workspace';
import { IrOutput } from './IrOutput';
import { TextOutput } from './TextOutput';

const MAIN_OUTPUTS: OutputName[] = ['ir', 'spirv', 'wgsl', 'debug'];

interface OutputPaneProps {
  workspace: Workspace;
  /** Just these. By default there are four tabs, and the rest under "More". */
  outputs?: OutputName[];
  /** At the end of the bar. */
  children?: ComponentChildren;
}

function Output({ workspace, output }: { workspace: Workspace; output: OutputName }): JSX.Element {
  const compiled = workspace.compiled.value;
  const isGraph = output === 'calls' || output === 'flow';
  const graphs = useLoaded(() => (isGraph ? import('../explorer/GraphOutput') : undefined), [isGraph]);
  const debug = useLoaded(
    () => (output === 'debug' ? import('../debugger/DebugOutput') : undefined),
    [output],
  );
  if (!compiled)
    return (
      <p class="empty">
        {workspace.progress.value !== 'working' && 'Output appears once the source compiles.'}
      </p>
    );
  if (output === 'ir') return <IrOutput workspace={workspace} compiled={compiled} />;
  if (output === 'debug' || isGraph) {
    const props = { workspace, compiled };
    if (isGraph && graphs.value) return <graphs.value.GraphOutput key={output} output={output} {...props} />;
    if (!isGraph && debug.value) return <debug.value.DebugOutput key={workspace.opened.value} {...props} />;
    return <p class="empty">{(graphs.error ?? debug.error)?.message}</p>;
  }
  return <TextOutput key={output} workspace={workspace} compiled={compiled} output={output} />;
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
  const more = OUTPUT_NAMES.filter((name) => !MAIN_OUTPUTS.includes(name));
  const isStale = workspace.isStale.value && workspace.compiled.value !== undefined;
  return (
    <section class="pane output-pane" aria-label="Compiler output">
      <div class="bar">
        <Tabs
          name="output"
          label="Outputs"
          tabs={names.map((id) => ({ id, label: OUTPUT_LABELS[id] }))}
          selected={selected}
          onSelect={select}
        />
        {!outputs && (
          <Menu items={more.map((name) => ({ label: OUTPUT_LABELS[name], run: () => select(name) }))}>
            More <Icon name="down" />
          </Menu>
        )}
        <span class="spacer" />
        {isStale && (
          <span class="badge" title="The source has an error. This is from the last compile that had none.">
            Stale
          </span>
        )}
        {children}
      </div>
      <TabPanel name="output" selected={selected}>
        <Output workspace={workspace} output={selected} />
      </TabPanel>
    </section>
  );
}
