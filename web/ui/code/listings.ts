// Questions for the compiler that several text panes ask.
import type { GlslStage } from '../../compiler/service';
import { ask } from '../../compiler/shared';
import type { Listing, Request, Summary } from '../../compiler/types';

export const TRANSLATED_BY_NAGA = 'Translated by naga from the SPIR-V for WebGPU.';

/** Rejects with the first error, where the request has any. */
export async function checkedSummary(request: Request): Promise<Summary> {
  const summary = await ask('summary', request);
  const error = summary.diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
  return summary;
}

export async function outlineOf(request: Request, kind: 'tokens' | 'syntax'): Promise<Listing> {
  const outline = await ask('outline', request, kind);
  if (!outline.text)
    throw new Error('SPIR-V and IR text are read straight into the IR, with no syntax tree.');
  return outline;
}

export async function translatedListing(request: Request, to: 'msl' | 'hlsl'): Promise<Listing> {
  await checkedSummary(request);
  return { text: await ask('translate', request, to), links: [] };
}

/** GLSL has room for one entry point, so a module with several gives a shader for each stage, one after another. */
export async function glslListing(request: Request): Promise<Listing> {
  const { reflection } = await checkedSummary(request);
  const entries = reflection?.entryPoints ?? [];
  if (entries.length <= 1) return { text: await ask('translate', request, 'glsl'), links: [] };
  const parts: string[] = [];
  for (const entry of entries) {
    const { stage, name } = entry;
    const isFirst = entry === entries.find((other) => other.stage === stage);
    const text = isFirst
      ? await ask('translate', request, 'glsl', stage as GlslStage)
      : '// Only the first entry point of each stage is translated.\n';
    parts.push(`// The ${stage} shader, from \`${name}\`\n${text}`);
  }
  return { text: parts.join('\n'), links: [] };
}
