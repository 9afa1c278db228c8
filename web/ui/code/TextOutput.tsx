// A pane that shows one text from the compiler, with a toolbar to search, copy and download it.

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { functionNames, narrow } from '../../compiler/listing';
import type { Listing, Request, Summary, Target } from '../../compiler/types';
import type { OutputName } from '../../project/outputs';
import { Select } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import type { Pane, PaneProps } from '../workspace/pane';
import { sourcesOf } from '../workspace/places';
import { forVulkan } from '../workspace/steps';
import { CodeView, type Shown } from './CodeView';
import { FunctionChoice, Toolbar } from './Toolbar';

export interface TextKind {
  /** Chooses the colouring, and the name that a screen reader gives the text. */
  name: OutputName;
  /** The extension of the downloaded file. */
  extension: string;
  /** Where this rejects, the pane shows the error's message. */
  listing(request: Request): Promise<Listing>;
  /** A line above the text, with any code in backticks. */
  caption?(summary: Summary): string;
  /** What to download in place of the text. */
  binary?(request: Request): Promise<Uint32Array<ArrayBuffer>>;
  /** Whether the user can choose Vulkan in place of WebGPU. */
  hasTargets?: boolean;
}

const TARGETS = [
  ['webgpu', 'For WebGPU'],
  ['vulkan', 'For Vulkan 1.3'],
] as const;

function TextOutput({ workspace, compiled, kind }: PaneProps & { kind: TextKind }): JSX.Element {
  const chosenTarget = kind.hasTargets ? workspace.view.value.target : undefined;
  const setTarget = (target: Target) => workspace.look({ target });
  const firstTarget = kind.hasTargets && !compiled.summary.wgsl ? 'vulkan' : 'webgpu';
  const target = chosenTarget ?? firstTarget;
  const request = target === 'webgpu' ? compiled.request : forVulkan(compiled.request);
  const { value: whole, error } = useLoaded(async (): Promise<Shown> => {
    const listing = await kind.listing(request);
    // Receiving a long listing takes a while, and so does showing it, so a key gets its turn between the two.
    await new Promise((resolve) => setTimeout(resolve));
    return { ...listing, language: kind.name, sources: sourcesOf(request) };
  }, [compiled, target]);
  const names = functionNames(whole);
  const only = names.find((name) => name === workspace.view.value.function);
  const shown = useMemo(() => whole && { ...whole, ...narrow(whole, only) }, [whole, only]);
  const download = async () => {
    const content = kind.binary ? await kind.binary(request) : (whole?.text ?? '');
    saveFile(workspace.project.value.title, kind.extension, content);
  };
  return (
    <div class="listing">
      <Toolbar text={whole?.text} onDownload={download}>
        {kind.hasTargets && <Select label="Target" options={TARGETS} value={target} onChange={setTarget} />}
        <FunctionChoice names={names} value={only} onChange={(name) => workspace.look({ function: name })} />
        <span class="caption">
          <Prose text={kind.caption?.(compiled.summary) ?? ''} />
        </span>
      </Toolbar>
      {shown ? (
        <CodeView workspace={workspace} shown={shown} />
      ) : (
        <p class={error ? 'empty' : 'empty late'}>
          <Prose text={error?.message ?? 'Loading…'} />
        </p>
      )}
    </div>
  );
}

export function textPane(kind: TextKind): Pane {
  return { View: (props) => <TextOutput {...props} kind={kind} /> };
}
