// What a lesson's checks look at, taken from the page as it stands.
import { ask } from '../../compiler/shared';
import type { Evidence, Subject } from '../../lessons/check';
import { forVulkan, lastStepInSsa } from '../workspace/steps';
import type { Workspace } from '../workspace/workspace';

async function textOf(
  { build, compiled, isStale, tab }: Workspace,
  subject: Subject,
): Promise<string | undefined> {
  if (subject === 'source') return build.value?.project.passes.find(({ name }) => name === tab.value)?.code;
  if (subject === 'errors') {
    const errors = build.value?.diagnostics.filter(({ severity }) => severity === 'error');
    return errors?.map(({ location, message }) => `line ${location?.start.line}: ${message}`).join('\n');
  }
  if (!compiled.value || isStale.value) return undefined;
  const { request, summary } = compiled.value;
  if (subject === 'wgsl') return summary.wgsl;
  if (subject === 'remarks')
    return summary.steps.flatMap(({ remarks }) => remarks.map(({ message }) => message)).join('\n');
  if (subject === 'ir') return (await ask('ir', request, lastStepInSsa(summary.steps))).text;
  // The pane offers both targets, and only Vulkan's SPIR-V has `OpPhi`.
  const listings = [await ask('disassembly', request), await ask('disassembly', forVulkan(request))];
  return listings.map(({ text }) => text).join('');
}

async function colorOf(
  { player, running }: Workspace,
  pixel?: [number, number],
): Promise<number[] | undefined> {
  const image = player.status.shown === running.value?.scene ? await player.readImage() : undefined;
  if (!image) return undefined;
  const [x, y] = pixel ?? [image.width >> 1, image.height >> 1];
  const at =
    4 * ((running.value?.scene.origin === 'lower-left' ? image.height - 1 - y : y) * image.width + x);
  return [...image.data.subarray(at, at + 3)].map((byte) => byte / 255);
}

export function evidenceOf(workspace: Workspace): Evidence {
  return {
    text: (subject) => textOf(workspace, subject),
    color: (pixel) => colorOf(workspace, pixel),
    debugger: workspace.inspection.stop.value,
  };
}
