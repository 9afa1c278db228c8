// The optimized shader, written as GLSL again.
import type { GlslStage } from '../../compiler/service';
import { ask } from '../../compiler/shared';
import type { Request } from '../../compiler/types';
import { checkedSummary, TRANSLATED_BY_NAGA } from '../code/listings';
import { textPane } from '../code/TextOutput';

/** GLSL has room for one entry point, so a module with several gives a shader for each stage, one after another. */
async function glslOf(request: Request): Promise<string> {
  const { reflection } = await checkedSummary(request);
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

export const pane = textPane({
  name: 'glsl',
  extension: 'glsl',
  listing: async (request) => ({ text: await glslOf(request), links: [] }),
  caption: () => TRANSLATED_BY_NAGA,
});
