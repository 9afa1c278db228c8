// The tokens and the syntax tree, SPIR-V, WGSL, the other shading languages and the reflection.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { CompiledPass } from '../../compiler/build';
import { functionsOf, narrow } from '../../compiler/listing';
import type { GlslStage } from '../../compiler/service';
import { ask } from '../../compiler/shared';
import type { Listing, Request, Summary, Target } from '../../compiler/types';
import type { OutputName } from '../../project/model';
import { Select } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace';
import { CodeView, type Shown } from './CodeView';
import { FunctionChoice, Toolbar } from './Toolbar';

type TextName = Exclude<OutputName, 'ir' | 'debug' | 'calls' | 'flow'>;

const EXTENSIONS: Record<TextName, string> = {
  tokens: 'txt',
  syntax: 'txt',
  spirv: 'spv',
  wgsl: 'wgsl',
  glsl: 'glsl',
  msl: 'metal',
  hlsl: 'hlsl',
  reflection: 'json',
};
const TARGETS = [
  ['webgpu', 'For WebGPU'],
  ['vulkan', 'For Vulkan 1.3'],
] as const;

function refusal({ diagnostics }: Summary): Error {
  return new Error(diagnostics.find(({ severity }) => severity === 'error')?.message);
}

/** GLSL has room for one entry point, so a module with several gives a shader for each stage, one after another. */
async function glslOf(request: Request, { reflection }: Summary): Promise<string> {
  const entries = reflection?.entryPoints ?? [];
  if (entries.length <= 1) return ask('translate', request, 'glsl');
  const parts: string[] = [];
  for (const entry of entries) {
    const { stage, name } = entry;
    const isFirst = entry === entries.find((other) => other.stage === stage);
    const text = isFirst
      ? await ask('translate', request, 'glsl', stage as GlslStage)
      : '// Only the first entry point of each stage is translated.\n';
    parts.push(`// The ${stage} shader, from \`${name}\`\n${text}`);
  }
  return parts.join('\n');
}

async function listingOf(output: TextName, request: Request): Promise<Listing> {
  if (output === 'tokens' || output === 'syntax') {
    const outline = await ask('outline', request, output);
    if (!outline.text)
      throw new Error('Only Shadertoy, GLSL and SkSL go through our preprocessor and parser.');
    return outline;
  }
  const summary = await ask('summary', request);
  if (summary.diagnostics.some(({ severity }) => severity === 'error')) throw refusal(summary);
  if (output === 'spirv') return ask('disassembly', request);
  if (output === 'wgsl') return ask('linkedWgsl', request);
  if (output === 'reflection') return { text: JSON.stringify(summary.reflection, null, 2), links: [] };
  if (output === 'glsl') return { text: await glslOf(request, summary), links: [] };
  return { text: await ask('translate', request, output), links: [] };
}

function captionOf(output: TextName, { reflection }: Summary): string {
  if (output === 'tokens') return 'What the parser reads, once the preprocessor has expanded every macro.';
  if (output === 'syntax') return 'What the parser made of the tokens, before any name has a meaning.';
  if (output === 'reflection') return 'How to bind the WGSL.';
  if (output !== 'wgsl') return output === 'spirv' ? '' : 'Translated by naga from the SPIR-V for WebGPU.';
  const entries = reflection?.entryPoints.map(({ stage, name }) => `\`@${stage} fn ${name}\``) ?? [];
  return entries.length > 0 ? `The code that runs, from ${entries.join(' and ')}.` : '';
}

interface TextOutputProps {
  workspace: Workspace;
  compiled: CompiledPass;
  output: TextName;
}

export function TextOutput({ workspace, compiled, output }: TextOutputProps): JSX.Element {
  const [chosenTarget, setTarget] = useState<Target | undefined>(undefined);
  const target =
    output === 'spirv' ? (chosenTarget ?? (compiled.summary.wgsl ? 'webgpu' : 'vulkan')) : 'webgpu';
  const request =
    target === 'webgpu'
      ? compiled.request
      : { ...compiled.request, options: { ...compiled.request.options, target } };
  const { value: whole, error } = useLoaded(
    async (): Promise<Shown> => ({
      ...(await listingOf(output, request)),
      language: output,
      sources: request.sources,
    }),
    [compiled, output, target],
  );
  const names = useMemo(
    () =>
      output === 'spirv' || output === 'wgsl' ? functionsOf(whole?.text ?? '').map(({ name }) => name) : [],
    [whole],
  );
  const only = names.find((name) => name === workspace.view.value.function);
  const shown = useMemo(() => whole && { ...whole, ...narrow(whole, only) }, [whole, only]);
  const download = async () => {
    const content = output === 'spirv' ? (await ask('spirv', request)).slice() : (whole?.text ?? '');
    saveFile(workspace.project.value.title, EXTENSIONS[output], content);
  };
  return (
    <div class="listing">
      <Toolbar text={whole?.text} onDownload={download}>
        {output === 'spirv' && (
          <Select label="Target" options={TARGETS} value={target} onChange={setTarget} />
        )}
        <FunctionChoice names={names} value={only} onChange={(name) => workspace.look({ function: name })} />
        <span class="caption">
          <Prose text={captionOf(output, compiled.summary)} />
        </span>
      </Toolbar>
      {shown ? (
        <CodeView workspace={workspace} shown={shown} />
      ) : (
        <p class="empty">
          <Prose text={error?.message ?? ''} />
        </p>
      )}
    </div>
  );
}
