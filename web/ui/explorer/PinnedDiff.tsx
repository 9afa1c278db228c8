// One output of the pinned version, beside the same output of the edited one.
import type { JSX } from 'preact';
import { ask } from '../../compiler/shared';
import type { Listing, Request } from '../../compiler/types';
import type { OutputName } from '../../project/outputs';
import type { Shown } from '../code/CodeView';
import { checkedSummary, glslListing, translatedListing } from '../code/listings';
import { SideBySide } from '../code/SideBySide';
import { useLoaded } from '../widgets/hooks';
import { Prose } from '../widgets/Prose';
import { analyze } from '../workspace/analyze';
import { sourcesOf } from '../workspace/places';
import { forVulkan, lastStepInSsa } from '../workspace/steps';
import type { Workspace } from '../workspace/workspace';

const plain = (text: string): Listing => ({ text, links: [] });

interface Compared {
  label: string;
  /** Chooses the colouring. */
  language: OutputName;
  listing(request: Request): Promise<Listing>;
}

export const COMPARED = {
  source: {
    label: 'Source',
    language: 'pinned',
    async listing(request) {
      const sources = sourcesOf(request);
      const texts = sources.map(({ name, text }) => (sources.length > 1 ? `// ${name}\n${text}` : text));
      return plain(texts.join('\n'));
    },
  },
  ir: {
    label: 'IR',
    language: 'ir',
    listing: async (request) => ask('ir', request, lastStepInSsa((await ask('summary', request)).steps)),
  },
  spirv: { label: 'SPIR-V', language: 'spirv', listing: (request) => ask('disassembly', forVulkan(request)) },
  wgsl: {
    label: 'WGSL',
    language: 'wgsl',
    listing: (request) => checkedSummary(request).then(() => ask('linkedWgsl', request)),
  },
  glsl: { label: 'GLSL', language: 'glsl', listing: glslListing },
  msl: { label: 'MSL', language: 'msl', listing: (request) => translatedListing(request, 'msl') },
  hlsl: { label: 'HLSL', language: 'hlsl', listing: (request) => translatedListing(request, 'hlsl') },
  reflection: {
    label: 'Reflection',
    language: 'reflection',
    listing: async (request) => plain(JSON.stringify((await checkedSummary(request)).reflection, null, 2)),
  },
} satisfies Record<string, Compared>;
export type ComparedName = keyof typeof COMPARED;

interface PinnedDiffProps {
  workspace: Workspace;
  name: ComparedName;
  pinned: Request;
  edited: Request;
}

export function PinnedDiff({ workspace, name, pinned, edited }: PinnedDiffProps): JSX.Element {
  const { value: sides, error } = useLoaded(async () => {
    const { listing, language }: Compared = COMPARED[name];
    // The pinned lines are not in the editor, so nothing links to them.
    const [before, after] = [plain((await listing(pinned)).text), await listing(edited)];
    if (before.text === after.text) return [];
    const look = { language, isDiff: true, sources: sourcesOf(edited) };
    return (await analyze('sides', before, after)).map((side): Shown => ({ ...side, ...look }));
  }, [name, pinned, edited]);
  if (sides?.length) return <SideBySide workspace={workspace} sides={sides} />;
  return (
    <p class="empty">
      {(sides || error) && <Prose text={error?.message ?? 'Both versions give the same text.'} />}
    </p>
  );
}
